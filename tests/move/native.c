#include "harness.h"

static void copy_bursts(ascsim_tensor dst, ascsim_tensor src, const void *parameters) {
    const uint32_t *p = parameters;
    ascsim_native_copy_bursts(HERE, dst, src, p[0], p[1], p[2], p[3]);
}

static void expect_rows(move_case *t, size_t count, size_t length, size_t dst_pitch, size_t src_pitch) {
    for (size_t i = 0; i < count; i++)
        memcpy(t->expected + i * dst_pitch, t->source + i * src_pitch, length);
}

Test(native, one_name_takes_gaps_or_pitches_by_product) {
    move_case *t = move_open(test_device("atlas-a2"), 70);
    move_prepare(t, ASCSIM_UB, ASCSIM_GM, ASCSIM_UINT8);
    expect_rows(t, 3, 64, 64 + 96, 64 + 32);
    move_check(t, copy_bursts, (uint32_t[]){3, 2, 1, 3});
    ascsim_device_close(t->device);

    t = move_open(test_device("ascend-950"), 70);
    move_prepare(t, ASCSIM_UB, ASCSIM_GM, ASCSIM_UINT8);
    expect_rows(t, 3, 40, 45, 64);
    move_check(t, copy_bursts, (uint32_t[]){3, 40, 45, 64});
    move_prepare(t, ASCSIM_GM, ASCSIM_UB, ASCSIM_UINT8);
    expect_rows(t, 3, 40, 40, 45);
    expect_repeated(t, 120, 8, t->source, 1);
    move_check(t, copy_bursts, (uint32_t[]){3, 40, 45, 40});
    move_run(t, copy_bursts, (uint32_t[]){3, 40, 45, 48});
    expect_rule(t->device, "misaligned", "dst_stride is 48 bytes");
    ascsim_device_close(t->device);
}

static void copy_pitches(ascsim_tensor dst, ascsim_tensor src, const void *bursts) {
    ascsim_native_set_pad_bits(HERE, (ascsim_space)dst.space, 0x1234);
    ascsim_native_copy_pitches(HERE, dst, src, bursts);
}

Test(native, pitched_loads_pad_from_the_register) {
    ascsim_pitched_bursts bursts = {2, 20, 22, 64, 1, 2, true};
    move_case *t = move_open(test_device("ascend-950"), 71);
    move_prepare(t, ASCSIM_GM, ASCSIM_L1, ASCSIM_HALF);
    for (size_t i = 0; i < 2; i++) {
        expect_repeated(t, i * 64, 32, &(uint16_t){0x1234}, 2);
        memcpy(t->expected + i * 64 + 2, t->source + i * 22, 20);
    }
    move_check(t, copy_pitches, &bursts);
    ascsim_device_close(t->device);
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_UB, ASCSIM_HALF, copy_pitches, &bursts, "unsupported-api",
                   "takes gaps");
}

static void copy_channels(ascsim_tensor dst, ascsim_tensor src, const void *parameters) {
    uint32_t mode = *(const uint32_t *)parameters;
    ascsim_native_copy_channels(HERE, dst, src, (ascsim_bursts){5, mode < 6 ? 1 : 2, 1, 2}, mode, false);
}

Test(native, channel_modes_spread_or_gather_part_of_each_block) {
    static const size_t kept[] = {0, 1, 2, 4, 8, 16, 4, 8, 16};
    move_case *t = move_open(test_device("atlas-a2"), 72);
    for (uint32_t mode = 1; mode <= 8; mode++) {
        move_prepare(t, ASCSIM_GM, ASCSIM_L1, ASCSIM_UINT8);
        for (size_t i = 0; mode < 6 && i < 5; i++) {
            memset(t->expected + i * 96, UNDEFINED_BYTE, 32);
            memcpy(t->expected + i * 96, t->source + i * kept[mode], kept[mode]);
        }
        for (size_t i = 0; mode >= 6 && i < 10; i++)
            memcpy(t->expected + i * kept[mode], t->source + i / 2 * 96 + i % 2 * 32, kept[mode]);
        move_check(t, copy_channels, &mode);
    }
    ascsim_device_close(t->device);
}

static void copy_to_nz(ascsim_tensor dst, ascsim_tensor src, const void *bits) {
    if (bits)
        ascsim_native_set_nz_register(HERE, *(const uint64_t *)bits);
    ascsim_native_copy_to_nz(HERE, dst, src, (ascsim_nz_source){3, 32, 70, 1000, false, false});
}

Test(native, the_nz_register_describes_the_destination) {
    move_case *t = move_open(test_device("ascend-950"), 73);
    move_prepare(t, ASCSIM_GM, ASCSIM_L1, ASCSIM_HALF);
    move_run(t, copy_to_nz, NULL);
    expect_rule(t->device, "stale-state", "asc_set_gm2l1_nz_para");
    for (size_t matrix = 0; matrix < 2; matrix++)
        for (size_t i = 0; i < 6; i++)
            memcpy(t->expected + (matrix * 20 + i / 2 * 2 + i % 2 * 7) * 32,
                   t->source + matrix * 1000 + i / 2 * 70 + i % 2 * 32, 32);
    move_check(t, copy_to_nz, &(uint64_t){0x0014000700020002});
    ascsim_device_close(t->device);
}
