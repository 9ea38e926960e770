/* Loads that must be refused or questioned. */
#include "base/base.h"
#include "support/support.h"

typedef struct call {
    const char *rule, *fragment;
    ascsim_dtype dtype;
    ascsim_space space;
    uint32_t src_at, dst_at;
    ascsim_fmatrix map;
    ascsim_load3d_tile tile;
} call;

static void load(void *argument) {
    const call *c = argument;
    ascsim_load3d_setup setup = {true, true, c->map};
    ascsim_load3d_v2(HERE, ascsim_local_tensor(HERE, c->space, c->dst_at, c->dtype, 4096),
                     ascsim_local_tensor(HERE, ASCSIM_L1, c->src_at, c->dtype, 1024), &setup, &c->tile);
}

#define UNIT                                                                                                 \
    { 1, 1, 1, 1, 1, 1 }

static const call calls[] = {
    {NULL, NULL, ASCSIM_HALF, ASCSIM_L0A, 0, 0, {8, 8}, {UNIT, 16, 0, 64, 0, 16}},
    /* Only the rows that the tile needs are read, however large the map is said to be. */
    {NULL, NULL, ASCSIM_HALF, ASCSIM_L0A, 0, 0, {1, 32000}, {UNIT, 16, 48, 16, 0, 16}},
    {"out-of-bounds-spare",
     "ends after 2048 bytes",
     ASCSIM_HALF,
     ASCSIM_L0A,
     0,
     0,
     {9, 8},
     {UNIT, 16, 0, 80, 0, 16}},
    {"buffer-overflow",
     "of L1, which has 524288",
     ASCSIM_HALF,
     ASCSIM_L0A,
     523264,
     0,
     {8, 8},
     {UNIT, 16, 0, 64, 0, 16}},
    {"buffer-overflow", "of L0A", ASCSIM_HALF, ASCSIM_L0A, 0, 65024, {8, 8}, {UNIT, 16, 0, 64, 0, 16}},
    {"out-of-bounds",
     "of L0A",
     ASCSIM_HALF,
     ASCSIM_L0A,
     0,
     0,
     {32767, 32767},
     {UNIT, 65520, 0, 65520, 0, 65520}},
    {"misaligned", "512-byte", ASCSIM_HALF, ASCSIM_L0A, 0, 32, {8, 8}, {UNIT, 16, 0, 16, 0, 16}},
    {"unsupported-api", "must be in L0A", ASCSIM_HALF, ASCSIM_UB, 0, 0, {8, 8}, {UNIT, 16, 0, 16, 0, 16}},
    {"unsupported-dtype",
     "it takes half bfloat16",
     ASCSIM_INT8,
     ASCSIM_L0B,
     0,
     0,
     {4, 4},
     {UNIT, 32, 0, 16, 0, 32}},
    {"unsupported-dtype",
     "transposed",
     ASCSIM_INT8,
     ASCSIM_L0A,
     0,
     0,
     {4, 4},
     {UNIT, 32, 0, 16, 0, 32, true}},
    {"param-range",
     "strideW is 0",
     ASCSIM_HALF,
     ASCSIM_L0A,
     0,
     0,
     {8, 8},
     {{1, 1, 0, 1, 1, 1}, 16, 0, 16, 0, 16}},
    {"param-range",
     "dilated filter",
     ASCSIM_HALF,
     ASCSIM_L0A,
     0,
     0,
     {8, 8},
     {{3, 3, 1, 1, 4, 1}, 16, 0, 16, 0, 16}},
    {"param-range", "channelSize 19", ASCSIM_HALF, ASCSIM_L0A, 0, 0, {4, 4}, {UNIT, 19, 0, 16, 0, 16}},
    {"param-range", "kStartPt 8", ASCSIM_HALF, ASCSIM_L0A, 0, 0, {4, 4}, {UNIT, 32, 0, 16, 8, 16}},
    {"undocumented", "mStartPt", ASCSIM_HALF, ASCSIM_L0A, 0, 0, {8, 8}, {UNIT, 16, 3, 16, 0, 16}},
};

Test(faults, name_their_cause) {
    ascsim_device *device = test_device("atlas-a2");
    for (const call *c = calls; c < calls + COUNT_OF(calls); c++) {
        test_run(device, load, (void *)c);
        if (c->rule)
            expect_rule(device, c->rule, c->fragment);
        expect_clean(device);
    }
    ascsim_device_close(device);
}
