#include "harness.h"

static void copy_bursts(ascsim_tensor dst, ascsim_tensor src, const void *bursts) {
    ascsim_data_copy_bursts(HERE, dst, src, *(const ascsim_bursts *)bursts);
}

static void copy_count(ascsim_tensor dst, ascsim_tensor src, const void *count) {
    ascsim_data_copy(HERE, dst, src, *(const uint32_t *)count);
}

static void check_bursts(move_case *t, ascsim_bursts b, size_t unit) {
    for (size_t i = 0; i < b.count; i++)
        memcpy(t->expected + i * (b.length + b.dst_gap) * unit,
               t->source + i * (b.length * unit + b.src_gap * 32), b.length * unit);
    move_check(t, copy_bursts, &b);
}

Test(data_copy, bursts_and_counts_match_a_reference_on_every_path) {
    static const ascsim_space paths[][2] = {{ASCSIM_GM, ASCSIM_UB}, {ASCSIM_UB, ASCSIM_GM},
                                            {ASCSIM_UB, ASCSIM_UB}, {ASCSIM_GM, ASCSIM_L1},
                                            {ASCSIM_UB, ASCSIM_L1}, {ASCSIM_L1, ASCSIM_GM}};
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        move_case *t = move_open(device, 1);
        for (int round = 0; round < 48; round++) {
            move_prepare(t, paths[round % 6][0], paths[round % 6][1], pick_type(t));
            uint32_t count = pick(t, 0, 40) * 32 / (uint32_t)t->size;
            if (round >= 12) {
                check_bursts(t, (ascsim_bursts){pick(t, 0, 9), pick(t, 0, 20), pick(t, 0, 3), pick(t, 0, 3)},
                             32);
                continue;
            }
            memcpy(t->expected, t->source, count * t->size);
            move_check(t, copy_count, &count);
        }
    }
}

typedef struct far_copy {
    uint8_t *memory;
    uint32_t to, bytes;
} far_copy;

static void copy_through_ub(void *argument) {
    const far_copy *job = argument;
    ascsim_tensor global = ascsim_global_tensor(job->memory, ASCSIM_UINT8);
    ascsim_tensor local = ascsim_local_tensor(HERE, ASCSIM_UB, 32, ASCSIM_UINT8, job->bytes);
    ascsim_data_copy(HERE, local, ascsim_tensor_at(global, 3), job->bytes);
    ascsim_data_copy(HERE, ascsim_tensor_at(global, job->to), local, job->bytes);
}

Test(data_copy, an_allocation_larger_than_the_caches_gets_the_same_bytes) {
    static uint8_t expected[16384], found[sizeof expected];
    FOR_EACH_TARGET (device, "atlas-a2", "off") {
        far_copy job = {ascsim_malloc(HERE, device, 32 << 20)};
        for (uint32_t round = 0; round < 8; round++) {
            for (size_t i = 0; i < sizeof expected; i++)
                expected[i] = (uint8_t)(i * 7 + i / 251);
            job.to = 8192 + round * 11;
            job.bytes = 4064 + round * 32;
            cr_assert(ascsim_upload(HERE, device, job.memory, expected, sizeof expected));
            cr_assert(ascsim_launch(HERE, device,
                                    &(ascsim_kernel){"far", copy_through_ub, ASCSIM_KERNEL_VECTOR}, 1, &job));
            cr_assert(ascsim_download(HERE, device, found, job.memory, sizeof found));
            memcpy(expected + job.to, expected + 3, job.bytes);
            cr_assert_arr_eq(found, expected, sizeof expected);
        }
    }
}

Test(data_copy, the_small_buffers_have_their_own_units) {
    static const struct {
        const char *product;
        size_t bias_unit;
    } products[] = {{"atlas-a2", 64}, {"ascend-950", 32}};
    for (int i = 0; i < 2; i++) {
        move_case *t = move_open(test_device(products[i].product), 2);
        move_prepare(t, ASCSIM_L1, ASCSIM_BIAS, ASCSIM_FLOAT);
        check_bursts(t, (ascsim_bursts){3, 2, 1, 2}, products[i].bias_unit);
        move_prepare(t, ASCSIM_L1, ASCSIM_FIXPIPE, ASCSIM_UINT64);
        check_bursts(t, (ascsim_bursts){1, 3, 0, 0}, 128);
        ascsim_device_close(t->device);
    }
}

static void widen_bias(ascsim_tensor dst, ascsim_tensor src, const void *bursts) {
    copy_bursts(ascsim_tensor_as(dst, ASCSIM_FLOAT), src, bursts);
}

Test(data_copy, a_16_bit_bias_becomes_float) {
    FOR_EACH_TARGET (device, "ascend-950", "on") {
        move_case *t = move_open(device, 7);
        for (size_t i = 0; i < MOVE_BYTES; i += 2)
            t->source[i + 1] &= 0xBF; /* finite in both types */
        for (int round = 0; round < 8; round++) {
            move_prepare(t, ASCSIM_L1, ASCSIM_BIAS, round % 2 ? ASCSIM_HALF : ASCSIM_BFLOAT16);
            ascsim_bursts b = {pick(t, 1, 3), pick(t, 1, 3), pick(t, 0, 2), 2 * pick(t, 0, 1)};
            for (size_t burst = 0; burst < b.count; burst++)
                for (size_t i = 0; i < (size_t)b.length * 16; i++) {
                    ascsim_value bias =
                        ascsim_array_get(t->source, t->dtype, burst * (b.length + b.src_gap) * 16 + i);
                    ascsim_array_set(t->expected, burst * (b.length * 16 + b.dst_gap * 8) + i,
                                     ascsim_value_of(ASCSIM_FLOAT, ascsim_value_number(bias)));
                }
            move_check(t, widen_bias, &b);
        }
    }
    expect_finding("atlas-a2", ASCSIM_L1, ASCSIM_BIAS, ASCSIM_HALF, copy_count, &(uint32_t){32},
                   "unsupported-dtype", "needs a destination of float");
}

static void shift(ascsim_tensor dst, ascsim_tensor src, const void *up) {
    (void)src;
    ascsim_tensor higher = ascsim_tensor_skip(dst, 32);
    ascsim_data_copy(HERE, *(const bool *)up ? higher : dst, *(const bool *)up ? dst : higher, 256);
}

Test(data_copy, within_ub_data_may_move_down_but_not_up) {
    move_case *t = move_open(test_device("atlas-a2"), 3);
    move_prepare(t, ASCSIM_UB, ASCSIM_UB, ASCSIM_UINT8);
    memmove(t->expected, t->expected + 32, 256);
    move_check(t, shift, &(bool){false});
    move_run(t, shift, &(bool){true});
    expect_rule(t->device, "operand-overlap", "32 bytes into the source");
    ascsim_device_close(t->device);
}

Test(data_copy, a_ragged_count_is_rounded_down_and_reported) {
    move_case *t = move_open(test_device("atlas-a2"), 4);
    move_prepare(t, ASCSIM_GM, ASCSIM_UB, ASCSIM_HALF);
    memcpy(t->expected, t->source, 32);
    move_run(t, copy_count, &(uint32_t){23});
    expect_rule(t->device, "copy-truncated", "only 32 of the 46 bytes");
    cr_assert_arr_eq(t->result, t->expected, MOVE_BYTES);
    ascsim_device_close(t->device);
}

static void copy_to_second_element(ascsim_tensor dst, ascsim_tensor src, const void *unused) {
    (void)unused;
    ascsim_data_copy(HERE, ascsim_tensor_at(dst, 1), src, 16);
}

Test(data_copy, bad_calls_are_named) {
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_UB, ASCSIM_HALF, copy_bursts,
                   &(ascsim_bursts){4096, 1, 0, 0}, "param-range", "blockCount is 4096");
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_UB, ASCSIM_HALF, copy_bursts,
                   &(ascsim_bursts){2, 1, 65536, 0}, "param-range", "srcStride is 65536");
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_UB, ASCSIM_HALF, copy_to_second_element, NULL, "misaligned",
                   "2 bytes past");
    expect_finding("ascend-950", ASCSIM_L1, ASCSIM_GM, ASCSIM_HALF, copy_count, &(uint32_t){16},
                   "unsupported-api", "l1-to-gm");
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_L0A, ASCSIM_HALF, copy_count, &(uint32_t){16},
                   "unsupported-api", "no path from GM to L0A");
    expect_finding("atlas-train", ASCSIM_GM, ASCSIM_UB, ASCSIM_BFLOAT16, copy_count, &(uint32_t){16},
                   "unsupported-dtype", "bfloat16");
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_UB, ASCSIM_BOOL, copy_count, &(uint32_t){32}, "unlisted-api",
                   "bool");
}

Test(data_copy, leaving_an_allocation_is_an_error_with_checks_off) {
    move_case *t = move_open(test_device_with((ascsim_options){.checks = "off"}), 5);
    move_prepare(t, ASCSIM_GM, ASCSIM_UB, ASCSIM_UINT8);
    cr_assert_not(move_run(t, copy_bursts, &(ascsim_bursts){2, 1, 511, 0}));
    expect_rule(t->device, "out-of-bounds", "reads bytes 0..16415 of a GM allocation of 16384 bytes");
    ascsim_device_close(t->device);
}

/* The cube core sends each vector core its own half of the input, and each stores what it got. */
static void share_from_l1(void *argument) {
    move_case *t = argument;
    ascsim_tensor ub = ascsim_local_tensor(HERE, ASCSIM_UB, 64, ASCSIM_UINT8, 96);
    if (ascsim_this_core_kind() == ASCSIM_CORE_VECTOR) {
        test_peek(t->result + (size_t)ascsim_sub_block_index() * 96, ub, 96);
        return;
    }
    ascsim_tensor l1 = ascsim_local_tensor(HERE, ASCSIM_L1, 0, ASCSIM_UINT8, 192);
    test_poke(l1, t->source, 192);
    ascsim_l1_to_ub_bursts(HERE, ub, ascsim_tensor_at(l1, 96), (ascsim_bursts){3, 1, 0, 0}, 1);
    ascsim_l1_to_ub(HERE, ub, l1, 96, 0);
}

Test(data_copy, l1_reaches_the_ub_of_either_vector_core) {
    move_case *t = move_open(test_device_with((ascsim_options){.product = "ascend-950", .checks = "off"}), 6);
    cr_assert(ascsim_launch(HERE, t->device, &(ascsim_kernel){"share", share_from_l1, ASCSIM_KERNEL_MIX_1_2},
                            1, t));
    cr_assert_arr_eq(t->result, t->source, 192);
    ascsim_launch(HERE, t->device, &(ascsim_kernel){"share", share_from_l1, ASCSIM_KERNEL_MIX_1_1}, 1, t);
    expect_rule(t->device, "param-range", "subBlockId is 1");
    ascsim_device_close(t->device);
}
