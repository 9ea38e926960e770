/* However the backend renames and reorders, a program must give what it gives in sequence. */
#include "opencl/twin.h"

#include "uop/kinds/copy.h"
#include "uop/kinds/fill.h"

enum {
    SLOT = 1024,
    SLOTS = 8,
    PLACE = SLOT * SLOTS,
    SHARE = 4 * PLACE /* of global memory, for each block */
};

/* Most accesses take whole slots, as tiles do, so that there is much to rename. The rest lie anywhere. */
static void random_transfer(test_rng *rng, const ascsim_tensor *places) {
    int64_t to = test_between(rng, 0, 2), from = test_between(rng, 0, 2);
    uop_copy op = {UOP_HEAD(copy), .run = SLOT};
    for (int i = 0; i < 2; i++)
        op.head.address[i] = SLOT * test_between(rng, 0, SLOTS - 3);
    if (test_between(rng, 0, 5) == 0) {
        op.run = test_between(rng, 1, 12) << test_between(rng, 0, 1);
        op.head.address[0] += test_between(rng, 0, SLOT);
        copy_repeat(&op, test_between(rng, 1, 70), (int64_t)op.run + test_between(rng, 0, 4),
                    test_between(rng, 0, 40));
    }
    if (test_between(rng, 0, 7) == 0) {
        uop_fill fill = {UOP_HEAD(fill), .run = op.run, .pattern = test_next(rng), .loops = op.loops};
        fill.head.address[0] = op.head.address[0];
        fill.stride[0] = op.dst_stride[0];
        SUBMIT(&fill, places[to]);
    } else if (to != from || op.head.address[0] >= op.head.address[1] + 3 * SLOT) {
        SUBMIT(&op, places[to], places[from]);
    }
}

/* A tile that arrives row by row, with or without gaps, and of which some rows are then used. */
static void random_rows(test_rng *rng, const ascsim_tensor *places) {
    int64_t to = test_between(rng, 1, 2), rows = test_between(rng, 2, 4),
            pitch = 256 << test_between(rng, 0, 1);
    uint64_t tile = SLOT * test_between(rng, 0, SLOTS - 3), source = SLOT * test_between(rng, 0, SLOTS - 3);
    uop_copy load = {UOP_HEAD(copy), .run = 64}, use = {UOP_HEAD(copy), .run = 64 * test_between(rng, 1, 5)};
    copy_repeat(&load, 4, 64, 256);
    ascsim_tensor from = places[test_between(rng, 0, 2)];
    for (int64_t row = 0; row < rows && (from.data != places[to].data || source >= tile + 2 * SLOT); row++) {
        load.head.address[0] = tile + row * pitch;
        load.head.address[1] = source + 64 * (row + !test_between(rng, 0, 9));
        SUBMIT(&load, places[to], from);
    }
    copy_repeat(&use, rows, 384, pitch);
    use.head.address[0] = source;
    use.head.address[1] = tile;
    SUBMIT(&use, places[test_between(rng, 0, 1) ? 0 : 3 - to], places[to]);
}

static void random_scalar_step(test_rng *rng, const ascsim_tensor *places) {
    ascsim_tensor from = places[test_between(rng, 0, 1)], to = places[test_between(rng, 0, 1)];
    int64_t source = test_between(rng, 0, PLACE - 1), target = test_between(rng, 0, PLACE - 1);
    int64_t how = test_between(rng, 0, 2);
    uint8_t byte = how == 0 ? from.data[source] : how == 1 ? ascsim_get_value(HERE, from, source).bits : 7u;
    if (test_between(rng, 0, 1))
        to.data[target] = byte;
    else
        ascsim_set_value(HERE, to, target, (ascsim_value){ASCSIM_UINT8, byte});
}

static void random_program(const twin_launch *twin, int steps, int scalar_one_in) {
    test_rng rng = test_seed(twin->seed * 100 + ascsim_block_index);
    ascsim_tensor global = global_bytes(twin->global + ascsim_block_index * SHARE);
    ascsim_tensor places[] = {global, local_bytes(ASCSIM_UB, PLACE), local_bytes(ASCSIM_L1, PLACE)};
    for (int step = 0; step < steps; step++) {
        if (test_between(&rng, 1, scalar_one_in) == 1)
            random_scalar_step(&rng, places);
        (test_between(&rng, 0, 7) ? random_transfer : random_rows)(&rng, places);
        /* Values soon die, so keep a sample of them. */
        if (step % 16 == 0)
            copy_bytes(ascsim_tensor_skip(global, 3 * PLACE + step / 16 * 8 % PLACE),
                       ascsim_tensor_skip(places[step % 3], test_between(&rng, 0, PLACE - 8)), 8);
        if (step % 8 == 0)
            copy_bytes(ascsim_tensor_skip(places[step % 3], SLOT * test_between(&rng, 0, SLOTS - 1)),
                       ascsim_tensor_skip(global, PLACE + test_between(&rng, 0, PLACE)), SLOT);
    }
    copy_bytes(ascsim_tensor_skip(global, PLACE), places[1], PLACE);
    copy_bytes(ascsim_tensor_skip(global, 2 * PLACE), places[2], PLACE);
}

static void mostly_transfers(void *twin) {
    random_program(twin, 6000, 2000);
}

static void much_scalar_code(void *twin) {
    random_program(twin, 200, 8);
}

Test(order, long_programs_that_reuse_their_buffers) {
    expect_same_as_plain((twin_launch){mostly_transfers, 3, 3 * SHARE, 1});
}

Test(order, scalar_code_and_raw_pointers_between_operations_on_shared_pages) {
    expect_same_as_plain((twin_launch){much_scalar_code, 5, 5 * SHARE, 2});
}

/* Enough work for renaming to apply, each step of which waits for the last. */
static void keep_overwriting(ascsim_tensor place, ascsim_tensor source) {
    for (int step = 0; step < 20; step++)
        copy_bytes(place, ascsim_tensor_skip(source, step), SLOT);
}

static void half_old_half_new(void *argument) {
    ascsim_tensor global = global_bytes(((twin_launch *)argument)->global),
                  ub = local_bytes(ASCSIM_UB, PLACE);
    copy_bytes(ub, global, SLOT);
    ascsim_get_value(HERE, ub, 0);
    keep_overwriting(ascsim_tensor_skip(ub, SLOT), global);
    copy_bytes(ascsim_tensor_skip(global, PLACE), ub, 2 * SLOT);
}

Test(order, a_read_may_span_bytes_from_before_and_after_a_flush) {
    expect_same_as_plain((twin_launch){half_old_half_new, 1, SHARE, 3});
}

static void update_after_a_late_read(void *argument) {
    ascsim_tensor global = global_bytes(((twin_launch *)argument)->global),
                  ub = local_bytes(ASCSIM_UB, PLACE);
    ascsim_tensor busy = ascsim_tensor_skip(global, 2 * PLACE);
    uop_fill update = {UOP_HEAD(fill), .run = 8};
    update.head.flags = UOP_SERIAL;
    copy_bytes(ub, global, SLOT);
    keep_overwriting(busy, global_bytes(global.data + SLOT));
    copy_bytes(busy, ub, SLOT);
    copy_bytes(ascsim_tensor_skip(ub, SLOT), global, SLOT);
    SUBMIT(&update, ub);
    copy_bytes(ascsim_tensor_skip(global, PLACE), ub, 2 * SLOT);
}

Test(order, an_update_of_part_of_a_tile_waits_for_its_readers) {
    expect_same_as_plain((twin_launch){update_after_a_late_read, 1, SHARE, 4});
}
