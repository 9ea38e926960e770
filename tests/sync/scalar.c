#include "sync/harness.h"

static ascsim_value update(ascsim_scalar_atomic op, void *memory, ascsim_value value) {
    return ascsim_atomic_update(HERE, op, memory, value, (ascsim_value){value.dtype, 0});
}

static void draw_tickets(void *memory) {
    for (int round = 0; round < 3; round++) {
        uint64_t ticket = update(ASCSIM_SCALAR_ADD, memory, int32_value(1)).bits;
        store_block(memory, 64 + (int64_t)ticket * 8, ascsim_block_index);
        update(ASCSIM_SCALAR_ADD, (int32_t *)memory + 1,
               ascsim_value_of(ASCSIM_FLOAT, 1.0 / (double)(ticket + 3)));
    }
}

Test(atomics, cores_take_turns_in_block_order) {
    const int32_t *result = PLAY(draw_tickets, .blocks = 20, .product = "ascend-950");
    cr_assert_eq(result[0], 60);
    for (int ticket = 0; ticket < 60; ticket++)
        cr_assert_eq(result[64 + ticket * 8], ticket % 20);
    PLAY(draw_tickets, "unsupported-api", "AtomicAdd");
}

static void every_operation(void *memory) {
    static const struct {
        ascsim_scalar_atomic op;
        ascsim_dtype dtype;
        int32_t value, after;
    } steps[] = {{ASCSIM_SCALAR_CAS, ASCSIM_UINT32, 9, 9},  {ASCSIM_SCALAR_CAS, ASCSIM_UINT32, 5, 9},
                 {ASCSIM_SCALAR_MAX, ASCSIM_INT32, -1, 9},  {ASCSIM_SCALAR_MIN, ASCSIM_UINT32, -1, 9},
                 {ASCSIM_SCALAR_MIN, ASCSIM_INT32, -2, -2}, {ASCSIM_SCALAR_SUB, ASCSIM_INT32, -14, 12},
                 {ASCSIM_SCALAR_AND, ASCSIM_INT32, 6, 4},   {ASCSIM_SCALAR_OR, ASCSIM_INT32, 5, 5},
                 {ASCSIM_SCALAR_XOR, ASCSIM_INT32, 3, 6},   {ASCSIM_SCALAR_INC, ASCSIM_UINT32, 7, 7},
                 {ASCSIM_SCALAR_INC, ASCSIM_UINT32, 7, 0},  {ASCSIM_SCALAR_DEC, ASCSIM_UINT32, 3, 3},
                 {ASCSIM_SCALAR_DEC, ASCSIM_UINT32, 3, 2},  {ASCSIM_SCALAR_EXCHANGE, ASCSIM_UINT32, 1, 1}};
    int32_t before = 0;
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        ascsim_value old =
            update(steps[i].op, memory, (ascsim_value){steps[i].dtype, (uint32_t)steps[i].value});
        cr_assert_eq((int32_t)old.bits, before, "step %zu", i);
        before = steps[i].after;
    }
}

Test(atomics, each_operation_returns_the_old_value) {
    cr_assert_eq(PLAY(every_operation, .product = "ascend-950")[0], 1);
}

static bool releases_lock = true;

static void count_under_a_lock(void *memory) {
    const ascsim_site at = HERE;
    const ascsim_value open = {ASCSIM_UINT32, 0}, taken = {ASCSIM_UINT32, 1};
    while (ascsim_atomic_update(at, ASCSIM_SCALAR_CAS, memory, taken, open).bits)
        continue;
    int32_t *counter = (int32_t *)memory + LINE;
    ascsim_write_uncached(HERE, counter,
                          int32_value((int64_t)ascsim_read_uncached(HERE, counter, ASCSIM_INT32).bits + 1));
    if (releases_lock)
        update(ASCSIM_SCALAR_EXCHANGE, memory, open);
}

Test(atomics, a_spin_lock_works_and_a_lost_one_is_a_deadlock) {
    cr_assert_eq(PLAY(count_under_a_lock, .blocks = 6, .product = "ascend-950")[LINE], 6);
    releases_lock = false;
    PLAY(count_under_a_lock, "deadlock", "spins for ever", 3, .product = "ascend-950");
}

static void lend(void *memory) {
    (void)memory;
    ascsim_loan loan;
    for (int32_t value = 0; value < 2; value++) {
        *(int32_t *)ascsim_loan_begin(HERE, &loan, ascsim_tensor_at(ub_at(0), value), 4) = value;
        ascsim_loan_end(&loan);
        cr_assert_eq(ascsim_get_value(HERE, ub_at(0), value).bits, (uint64_t)value);
    }
    ascsim_loan_begin(HERE, &loan, global_at(memory, WORDS), 4);
}

Test(scalar, a_reference_defines_its_element_and_is_bounds_checked) {
    PLAY(lend, "out-of-bounds", "operator()");
}

static void read_list(void *memory) {
    const uint64_t words[] = {56, 2, 3, 4, (uint64_t)1 << 32 | 2, 5, 6, 1000, 2000};
    uint64_t shape[2];
    ascsim_probe_write(HERE, global_at(memory, 0), words, sizeof words);
    ascsim_tensor_list list = ascsim_list_open(HERE, memory);
    cr_assert_eq(list.count, 2);
    cr_assert_eq(ascsim_list_shape(HERE, &list, 1, shape), 30);
    cr_assert_eq(shape[1], 6);
    cr_assert_eq((uintptr_t)ascsim_list_data(HERE, &list, 1), 2000);
    ascsim_list_data(HERE, &list, 2);
}

Test(scalar, a_list_gives_shapes_and_pointers) {
    PLAY(read_list, "param-range", "index is 2");
}

static void use_workspace(void *memory) {
    cr_assert(ascsim_system_workspace());
    ascsim_set_value(HERE, global_at(ascsim_user_workspace(memory), 0), 0, int32_value(1));
    cr_assert_eq(ascsim_system_workspace(), memory);
}

Test(scalar, the_user_workspace_follows_the_system_one) {
    cr_assert_eq(PLAY(use_workspace, .product = "kirin-x90", .checks = "off")[0], 1);
    PLAY(use_workspace, "out-of-bounds", "bytes 65536..65539 of a GM allocation of 65536");
}
