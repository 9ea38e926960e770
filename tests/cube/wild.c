/* Any parameters at all either work or draw a diagnostic, with checks off as well. */
#include "cube/fixture.h"

static uint32_t wild(test_rng *rng) {
    static const uint32_t edges[] = {16, 32, 64, 255, 256, 4095, 4096, 65535, 65536, INT32_MAX, UINT32_MAX};
    return test_chance(rng, 8) ? edges[test_between(rng, 0, sizeof edges / sizeof *edges - 1)]
                               : test_between(rng, 0, 4);
}

static bool flip(test_rng *rng) {
    return test_chance(rng, 2);
}

static ascsim_tensor operand(test_rng *rng, ascsim_space space, ascsim_dtype dtype) {
    if (test_chance(rng, 60))
        return (ascsim_tensor){.dtype = dtype, .space = space};
    space = test_chance(rng, 40) ? (ascsim_space)test_between(rng, ASCSIM_GM, ASCSIM_L0C) : space;
    dtype = test_chance(rng, 40) ? (ascsim_dtype)test_between(rng, 0, ASCSIM_DTYPE_COUNT - 1) : dtype;
    ascsim_tensor start = space == ASCSIM_GM ? mirrored(space, dtype)
                                             : ascsim_local_tensor(HERE, space, 0, ASCSIM_UINT8, 16384);
    return ascsim_tensor_as(test_chance(rng, 10) ? ascsim_tensor_skip(start, wild(rng)) : start, dtype);
}

static void call_a_load(test_rng *r, const uint32_t *w, ascsim_dtype dtype) {
    ascsim_tensor dst = operand(r, ASCSIM_L0A + flip(r), dtype), src = operand(r, ASCSIM_L1, dtype);
    switch (test_between(r, 0, 5)) {
    case 0:
        ascsim_load2d(HERE, dst, src, (ascsim_load2d_params){w[0], w[1], w[2], w[3], w[4] % 2, w[5] % 2});
        break;
    case 1:
        ascsim_load2d_v2(HERE, dst, src,
                         (ascsim_load2d_v2_params){w[0], w[1], w[2], w[3], (int32_t)w[4], w[5], w[6] % 2});
        break;
    case 2:
        ascsim_load_transposed_native(HERE, dst, src, w[0], w[1], w[2], w[3], w[4], w[5]);
        break;
    case 3:
        ascsim_load_sparse(HERE, dst, src, operand(r, ASCSIM_L1, ASCSIM_UINT8), w[0], w[1]);
        break;
    case 4:
        ascsim_load_mx_scales(HERE, dst, src, (ascsim_mx_scale_params){w[0], w[1], w[2], w[3], w[4], w[5]});
        break;
    default:
        dst = operand(r, ASCSIM_L0C, dtype);
        ascsim_broadcast_to_l0c(HERE, dst, operand(r, ASCSIM_UB, dtype), w[0], w[1], w[2], w[3]);
    }
}

static void call_a_store(test_rng *r, const uint32_t *w, ascsim_dtype sum) {
    ascsim_dtype result = flip(r) ? sum : flip(r) ? ASCSIM_HALF : ASCSIM_INT8;
    ascsim_tensor dst = operand(r, test_between(r, ASCSIM_GM, ASCSIM_L1), result),
                  src = operand(r, ASCSIM_L0C, sum);
    uint32_t quant = result == sum           ? ASCSIM_QUANT_NoQuant
                     : result == ASCSIM_HALF ? ASCSIM_QUANT_F322F16
                                             : ASCSIM_QUANT_VQF322B8_PRE;
    if (flip(r))
        ascsim_data_copy_enhanced(HERE, dst, src, (ascsim_bursts){w[0], w[1], w[2], w[3]},
                                  &(ascsim_copy_enhanced){w[4], w[5], w[6], .deq_tensor_address = w[7]});
    else
        ascsim_fixpipe(HERE, dst, src,
                       (ascsim_store_params){w[0] * 16, w[1], w[2], w[3] * 16, w[4] % 3, quant, w[5] % 3,
                                             .dual_dst = w[6] / 3},
                       (ascsim_fixpipe_setup){w[7], w[8], w[9], w[10]});
}

static void call_anything(void *argument) {
    static const ascsim_dtype inputs[] = {ASCSIM_HALF, ASCSIM_INT8, ASCSIM_FLOAT, ASCSIM_INT4,
                                          ASCSIM_FP4_E2M1};
    test_rng *r = argument;
    uint32_t w[11];
    for (size_t i = 0; i < 11; i++)
        w[i] = wild(r);
    ascsim_dtype dtype = inputs[test_between(r, 0, 4)],
                 sum = ascsim_dtype_is_integer(dtype) ? ASCSIM_INT32 : ASCSIM_FLOAT;
    if (test_chance(r, 3)) {
        call_a_load(r, w, dtype);
    } else if (flip(r)) {
        call_a_store(r, w, sum);
    } else {
        ascsim_tensor c = operand(r, ASCSIM_L0C, sum), a = operand(r, ASCSIM_L0A, dtype),
                      b = operand(r, ASCSIM_L0B, dtype);
        ascsim_mmad(HERE, c, a, b,
                    (ascsim_mmad_params){w[0], w[1], w[2] * 32, w[3], w[4] / 2, 0, w[5] % 2, w[6] % 2});
    }
}

Test(cube_parameters, none_can_crash_or_hang_a_launch, .timeout = 120) {
    static const char *const products[] = {"ascend-950", "atlas-a2", "atlas-infer-aicore", "kirin-x90"};
    for (int i = 0; i < 8; i++) {
        ascsim_device *device =
            test_device_with((ascsim_options){.product = products[i / 2], .checks = i % 2 ? "on" : "off"});
        test_rng rng = test_seed(i);
        mirror_start(device);
        int accepted = 0;
        for (int round = 0; round < 600; round++) {
            bool worked = test_run(device, call_anything, &rng);
            cr_assert(worked || ascsim_diagnostic_count(device, ASCSIM_ERROR));
            accepted += worked;
            ascsim_diagnostics_clear(device);
        }
        cr_assert(accepted > 5 && accepted < 570, "%s accepted %d calls", products[i / 2], accepted);
        ascsim_device_close(device);
    }
}
