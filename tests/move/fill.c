#include "harness.h"

typedef struct fill_call {
    ascsim_fill_runs runs;
    ascsim_value value;
} fill_call;

static void fill(ascsim_tensor dst, ascsim_tensor src, const void *parameters) {
    const fill_call *p = parameters;
    (void)src;
    if (dst.space == ASCSIM_GM)
        ascsim_fill_global(HERE, ascsim_tensor_at(dst, 1), p->runs.blocks, p->value);
    else
        ascsim_fill(HERE, dst, p->runs, p->value);
}

static void check_fill(move_case *t, ascsim_space space, ascsim_dtype dtype, bool whole_fractals) {
    move_prepare(t, ASCSIM_GM, space, dtype);
    fill_call p = {{pick(t, 0, 4), pick(t, 0, space == ASCSIM_GM ? 999 : 4), pick(t, 0, 3)},
                   {dtype, test_next(&t->rng)}};
    size_t block = space == ASCSIM_L1 ? 32 : 512;
    size_t run = whole_fractals ? 512 : p.runs.blocks * block, gap = whole_fractals ? 0 : p.runs.gap * block;
    if (space == ASCSIM_GM)
        expect_repeated(t, t->size, p.runs.blocks * t->size, &p.value.bits, t->size);
    for (size_t i = 0; space != ASCSIM_GM && i < p.runs.repeats; i++)
        expect_repeated(t, i * (run + gap), run, &p.value.bits, t->size);
    move_check(t, fill, &p);
}

Test(fill, each_buffer_has_its_own_block) {
    static const ascsim_space spaces[] = {ASCSIM_L1, ASCSIM_L0A, ASCSIM_L0B, ASCSIM_GM};
    move_case *t = move_open(test_device("atlas-a2"), 30);
    for (int round = 0; round < 48; round++)
        check_fill(t, spaces[round % 4], round % 3 ? ASCSIM_HALF : ASCSIM_FLOAT, false);
    ascsim_device_close(t->device);
}

Test(fill, older_products_write_whole_fractals) {
    move_case *t = move_open(test_device("atlas-infer-aicore"), 31);
    for (int round = 0; round < 12; round++)
        check_fill(t, round % 2 ? ASCSIM_L1 : ASCSIM_L0B, ASCSIM_HALF, true);
    ascsim_device_close(t->device);
}

Test(fill, bad_calls_are_named) {
    fill_call one = {{1, 1, 0}, {ASCSIM_HALF, 0}}, many = {{32768, 1, 0}, {ASCSIM_HALF, 0}};
    expect_finding("ascend-950", ASCSIM_GM, ASCSIM_L0A, ASCSIM_HALF, fill, &one, "unsupported-api",
                   "cannot write L0A");
    expect_finding("atlas-train", ASCSIM_GM, ASCSIM_L1, ASCSIM_HALF, fill, &one, "unsupported-api",
                   "cannot write L1");
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_L1, ASCSIM_INT8, fill, &one, "unsupported-dtype", "int8");
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_L1, ASCSIM_HALF, fill, &many, "param-range",
                   "repeatTimes is 32768");
}
