#include "harness.h"

#include <math.h>
#include <string.h>

ascsim_tensor operand(const trial *t, int area) {
    ascsim_dtype dtype = t->types[area] ? t->types[area] : ASCSIM_UINT8;
    return ascsim_local_tensor(HERE, ASCSIM_UB, (uint64_t)area * AREA_BYTES, dtype,
                               AREA_BYTES * 8 / ascsim_dtype_bits(dtype));
}

static ascsim_value any_number(test_rng *rng, ascsim_dtype dtype) {
    static const double edges[] = {0,     -0.0,   1,     -1,       0.5,  -2.5,  INFINITY, -INFINITY, NAN,
                                   65504, -65520, 127.5, -32768.5, 6e-8, 1e-40, 0x1p31,   -0x1p63,   3e38};
    uint64_t bits = test_next(rng);
    if (bits % 4 == 0 || dtype >= ASCSIM_COMPLEX32)
        return (ascsim_value){dtype, test_next(rng) >> (64 - ascsim_dtype_bits(dtype))};
    if (bits % 8 == 1)
        return ascsim_value_of(dtype, edges[(bits >> 8) % (sizeof edges / sizeof *edges)]);
    return ascsim_value_of(dtype, (double)test_between(rng, -4000, 4000) / (bits & 256 ? 128 : 7));
}

/* Making numbers is slow, so each type has one pool that the areas take stretches of. */
static void fill_area(uint8_t *area, ascsim_dtype dtype, test_rng *rng) {
    static uint8_t pools[ASCSIM_DTYPE_COUNT][3 * AREA_BYTES];
    static bool made[ASCSIM_DTYPE_COUNT];
    test_rng own = test_seed(dtype);
    for (size_t i = 0; !made[dtype] && i < sizeof *pools * 8 / ascsim_dtype_bits(dtype); i++)
        ascsim_array_set(pools[dtype], i, any_number(&own, dtype));
    made[dtype] = true;
    memcpy(area, pools[dtype] + 8 * test_between(rng, 0, 2 * AREA_BYTES / 8), AREA_BYTES);
}

void fill_areas(trial *t, test_rng *rng) {
    for (int area = 0; area < AREAS; area++)
        fill_area(t->memory[area], t->types[area] ? t->types[area] : ASCSIM_UINT8, rng);
    memcpy(t->expected, t->memory, sizeof t->memory);
    t->scalar = any_number(rng, t->types[1] ? t->types[1] : t->types[0]);
}

uint32_t elements_per_repeat(const trial *t) {
    unsigned dst = ascsim_dtype_bits(t->types[0]), src = ascsim_dtype_bits(t->types[1]);
    unsigned widest = dst > src ? dst : src;
    return 2048 / (widest < 8 ? 8 : widest);
}

void choose_walk(trial *t, test_rng *rng, bool count_only) {
    uint32_t per_repeat = elements_per_repeat(t);
    uint64_t pairs = ascsim_dtype_bits(t->types[0]) == 4;
    ascsim_walk *walk = &t->walk;
    *walk = (ascsim_walk){count_only ? ASCSIM_WALK_COUNT : test_between(rng, 0, ASCSIM_WALK_REGISTER),
                          .repeats = test_between(rng, 0, 5)};
    t->counter_mode = walk->form >= ASCSIM_WALK_BITS && test_next(rng) % 3 == 0;
    if (walk->form == ASCSIM_WALK_COUNT || t->counter_mode)
        walk->mask[0] = (uint64_t)(test_next(rng) % 3 ? test_between(rng, 0, 5 * per_repeat)
                                                      : 16 * test_between(rng, 1, 10)) &
                        ~pairs;
    else if (walk->form == ASCSIM_WALK_FIRST)
        walk->mask[0] = (test_next(rng) % 2 ? test_between(rng, 0, per_repeat)
                                            : (int64_t)per_repeat >> test_next(rng) % 4) &
                        ~pairs;
    else
        for (uint32_t word = 0; word < 2 && word * 64 < per_repeat; word++) {
            uint64_t bits = test_next(rng) >> test_between(rng, 0, 40);
            walk->mask[word] = pairs ? (bits & 0x5555555555555555) * 3 : bits;
        }
    for (int i = 0; i < 3; i++) {
        int64_t block = test_next(rng) % 2 ? 1 : test_between(rng, i ? 0 : 1, 3);
        int64_t dense = per_repeat * ascsim_dtype_bits(t->types[i]) / 256;
        walk->strides[i] = (ascsim_strides){block, test_next(rng) % 2 && block == 1 && dense
                                                       ? dense
                                                       : test_between(rng, i ? 0 : 8 * block, 26)};
    }
}

static bool is_counted(const trial *t) {
    return t->walk.form == ASCSIM_WALK_COUNT || t->counter_mode;
}

uint32_t element_limit(const trial *t) {
    return is_counted(t) ? t->walk.mask[0] : (uint64_t)t->walk.repeats * elements_per_repeat(t);
}

bool takes_part(const trial *t, uint32_t i) {
    uint32_t lane = i % elements_per_repeat(t);
    if (is_counted(t))
        return true;
    return t->walk.form == ASCSIM_WALK_FIRST ? lane < t->walk.mask[0]
                                             : t->walk.mask[lane / 64] >> lane % 64 & 1;
}

size_t index_in(const trial *t, int area, uint32_t i) {
    if (t->walk.form == ASCSIM_WALK_COUNT)
        return i;
    size_t per_block = 256 / ascsim_dtype_bits(t->types[area]), per_repeat = elements_per_repeat(t);
    ascsim_strides strides = t->walk.strides[area];
    return (i / per_repeat * strides.repeat + i % per_repeat / per_block * strides.block) * per_block +
           i % per_repeat % per_block;
}

ascsim_value element(const trial *t, int area, uint32_t i) {
    return ascsim_array_get(t->memory[area], t->types[area], index_in(t, area, i));
}

void expect_element(trial *t, uint32_t i, ascsim_value value) {
    ascsim_array_set(t->expected[0], index_in(t, 0, i), (ascsim_value){t->types[0], value.bits});
}

static void kernel(void *argument) {
    trial *t = argument;
    ascsim_tensor all = ascsim_local_tensor(HERE, ASCSIM_UB, 0, ASCSIM_UINT8, sizeof t->memory);
    test_poke(all, t->memory, sizeof t->memory);
    for (ascsim_saturation which = 0; which <= ASCSIM_SATURATE_CAST; which++)
        if (t->saturation >> which & 1)
            ascsim_set_saturation(HERE, which, !ascsim_get_saturation(HERE, which));
    if (t->counter_mode)
        ascsim_set_mask_count(HERE);
    if (t->walk.form == ASCSIM_WALK_REGISTER)
        ascsim_set_vector_mask(HERE, t->walk.mask[1], t->walk.mask[0]);
    t->issue(t);
    ascsim_init_soc_state(HERE);
    test_peek(t->memory, all, sizeof t->memory);
}

bool run_trial(ascsim_device *device, trial *t) {
    return test_run(device, kernel, t);
}

void check_trial(ascsim_device *device, trial *t) {
    run_trial(device, t);
    if (ascsim_diagnostic_count(device, ASCSIM_WARNING))
        expect_clean(device);
    if (memcmp(t->memory, t->expected, sizeof t->memory) == 0)
        return;
    size_t i = 0;
    while (ascsim_array_get(t->memory, t->types[0], i).bits ==
           ascsim_array_get(t->expected, t->types[0], i).bits)
        i++;
    cr_assert_fail(
        "variant %d, %s to %s, form %d, saturation %u, on %s: element %zu is 0x%llx, not 0x%llx (x 0x%llx)",
        t->variant, ascsim_dtype_name(t->types[1]), ascsim_dtype_name(t->types[0]), t->walk.form,
        t->saturation, ascsim_device_backend(device), i,
        (unsigned long long)ascsim_array_get(t->memory, t->types[0], i).bits,
        (unsigned long long)ascsim_array_get(t->expected, t->types[0], i).bits,
        (unsigned long long)(t->types[1] ? ascsim_array_get(t->memory[1], t->types[1], i % 1024).bits : 0));
}
