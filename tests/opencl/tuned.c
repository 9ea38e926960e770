/* Each tuned routine against its kind's plain definition, on seeded records. */
#include "opencl/twin.h"

#include "uop_kind_headers.h"

enum {
    BUFFER = 64 << 10,
    ROUNDS = 24
};

/* Global memory is one buffer of noise, then one for each round's result. */
static void keep(const twin_launch *twin, int round, ascsim_tensor result) {
    copy_bytes(global_bytes(twin->global + (round + 1) * BUFFER), result, BUFFER);
}

static void expect_rounds_same(void (*kernel)(void *), uint64_t seed) {
    expect_same_as_plain((twin_launch){kernel, 1, (ROUNDS + 1) * BUFFER, seed});
}

static void strided_moves(void *argument) {
    const twin_launch *twin = argument;
    test_rng rng = test_seed(twin->seed);
    ascsim_tensor ub = local_bytes(ASCSIM_UB, BUFFER);
    for (int round = 0; round < ROUNDS; round++) {
        int64_t word = 1 << round % 6;
        uop_copy copy = {UOP_HEAD(copy), .run = word * test_between(&rng, 1, 5)};
        uop_fill fill = {UOP_HEAD(fill), .run = copy.run, .pattern = test_next(&rng)};
        copy.head.address[0] = word * test_between(&rng, 0, 3);
        copy.head.address[1] = BUFFER / 2 + word * test_between(&rng, 0, 3);
        fill.head.address[0] = BUFFER / 2 + copy.head.address[0];
        for (int64_t span = (int64_t)copy.run, dims = round % (UOP_DIMS + 1); dims-- && span < BUFFER / 16;) {
            uint32_t count = test_between(&rng, 1, 6);
            span += word * test_between(&rng, 0, 1);
            copy_repeat(&copy, count, span, word * test_between(&rng, -20, 20));
            fill_repeat(&fill, count, span);
            span *= count;
        }
        SUBMIT(&copy, ub, global_bytes(twin->global));
        SUBMIT(&fill, ub);
        keep(twin, round, ub);
    }
}

Test(tuned, copy_and_fill_in_every_word_size) {
    expect_rounds_same(strided_moves, 1);
}

static uop_img2col random_img2col(test_rng *rng, uint32_t bits) {
    uop_img2col op = {UOP_HEAD(img2col), .bits = bits, .pad = (uint32_t)test_next(rng), .planes = 3};
    uint32_t depth = 256 / bits, *small[] = {&op.filter_h,   &op.filter_w,   &op.stride_h, &op.stride_w,
                                             &op.dilation_h, &op.dilation_w, &op.top,      &op.left};
    for (size_t i = 0; i < COUNT_OF(small); i++)
        *small[i] = test_between(rng, 1, 3);
    op.height = test_between(rng, 3, 12);
    op.width = test_between(rng, 3, 12);
    op.out_width = test_between(rng, 1, 9);
    op.transposed = bits > 4 && test_between(rng, 0, 1);
    uint32_t rows = test_between(rng, 1, 90), columns = depth * test_between(rng, 1, 7);
    op.m = (img2col_axis){test_between(rng, 0, 5), rows, rows, rows, op.out_width * 7, round_up(rows, 32)};
    op.k = (img2col_axis){depth * test_between(rng, 0, 2),
                          columns,
                          depth,
                          depth * test_between(rng, 1, 2),
                          op.planes * op.filter_h * op.filter_w * depth,
                          round_up(columns, 16)};
    op.column_stride = 512;
    op.row_stride = (op.transposed ? op.m.stored : op.k.stored) / depth * 512;
    return op;
}

static void fractal_loads(void *argument) {
    const twin_launch *twin = argument;
    test_rng rng = test_seed(twin->seed);
    ascsim_tensor l1 = local_bytes(ASCSIM_L1, BUFFER), l0a = local_bytes(ASCSIM_L0A, BUFFER);
    copy_bytes(l1, global_bytes(twin->global), BUFFER);
    for (int round = 0; round < ROUNDS; round++) {
        uop_img2col pixels = random_img2col(&rng, 4 << round % 4);
        uop_fractal_transpose squares = {UOP_HEAD(fractal_transpose), .bits = 16,
                                         .count = {test_between(&rng, 1, 5), test_between(&rng, 1, 5)},
                                         .dst_stride = {1024, 6144}, .src_stride = {2560, -512}};
        squares.head.address[0] = BUFFER / 2;
        squares.head.address[1] = 4096 + 32 * round;
        SUBMIT(&pixels, l0a, l1);
        SUBMIT(&squares, l0a, l1);
        keep(twin, round, l0a);
    }
}

Test(tuned, img2col_and_transposition) {
    expect_rounds_same(fractal_loads, 2);
}

/* Numbers of mixed sizes, so that the order of a sum shows. One in `rare` is any pattern at all. */
static void poke_numbers(test_rng *rng, ascsim_tensor tensor, ascsim_dtype dtype, int rare) {
    static uint8_t bytes[BUFFER];
    uint32_t bits = ascsim_dtype_bits(dtype);
    test_random_bytes(rng, bytes, BUFFER);
    for (uint32_t i = 0; !ascsim_dtype_is_integer(dtype) && i < BUFFER * 8 / bits; i++) {
        uint64_t noise = load_element(bytes, bits, i), top = (uint64_t)1 << (bits - 1);
        if (test_next(rng) % rare)
            store_element(bytes, bits, i, noise & ~(top >> 1));
    }
    test_poke(tensor, bytes, BUFFER);
}

static void products(void *argument) {
    static const uint8_t types[][3] = {
        {ASCSIM_HALF, ASCSIM_HALF, ASCSIM_FLOAT},   {ASCSIM_BFLOAT16, ASCSIM_BFLOAT16, ASCSIM_FLOAT},
        {ASCSIM_FLOAT, ASCSIM_FLOAT, ASCSIM_FLOAT}, {ASCSIM_HALF, ASCSIM_HALF, ASCSIM_HALF},
        {ASCSIM_INT8, ASCSIM_INT8, ASCSIM_INT32},   {ASCSIM_UINT8, ASCSIM_INT8, ASCSIM_INT32}};
    const twin_launch *twin = argument;
    test_rng rng = test_seed(twin->seed);
    ascsim_tensor a = local_bytes(ASCSIM_L0A, BUFFER), b = local_bytes(ASCSIM_L0B, BUFFER);
    ascsim_tensor c = local_bytes(ASCSIM_L0C, BUFFER), bias = local_bytes(ASCSIM_L1, BUFFER);
    for (int round = 0; round < ROUNDS; round++) {
        const uint8_t *type = types[round % COUNT_OF(types)];
        poke_numbers(&rng, a, type[0], 300);
        poke_numbers(&rng, b, type[1], 300);
        poke_numbers(&rng, c, type[2], 30);
        poke_numbers(&rng, bias, type[2], 30);
        uop_mmad op = {UOP_HEAD(mmad),
                       .m = test_between(&rng, 1, round / 6 % 2 ? 60 : 160),
                       .n = round / 6 % 2 ? test_between(&rng, 65, 250) : test_between(&rng, 1, 80),
                       .a_type = type[0],
                       .b_type = type[1],
                       .c_type = type[2],
                       .saturate = round / 6 == 1,
                       .dropped_bits = type[0] == ASCSIM_FLOAT && round > 12 ? 13 : 0,
                       .ties_to_zero = round > 18};
        op.c_stride = round_up(op.m, 16) * 2 * ascsim_dtype_bits(op.c_type);
        op.a = (mmad_lines){5 * 512, 512};
        op.b = (mmad_lines){512, 16 * 512};
        for (int link = 0; link < 3; link++) {
            op.k = test_between(&rng, 1, 40);
            op.start = link ? MMAD_FROM_C : test_between(&rng, MMAD_FROM_ZERO, MMAD_FROM_BIAS);
            op.head.address[MMAD_A] = op.head.address[MMAD_B] = (uint64_t)link * 8192;
            SUBMIT(&op, c, a, b, bias);
        }
        keep(twin, round, c);
    }
}

Test(tuned, chains_of_ragged_matrix_products) {
    expect_rounds_same(products, 3);
}

/* Every operation on floats, on arbitrary bits. */
static void maps(void *argument) {
    const twin_launch *twin = argument;
    test_rng rng = test_seed(twin->seed);
    ascsim_tensor ub = local_bytes(ASCSIM_UB, 2 * BUFFER), noise = ascsim_tensor_skip(ub, BUFFER);
    copy_bytes(noise, global_bytes(twin->global), BUFFER);
    for (int round = 0; round < ROUNDS; round++) {
        uint8_t narrow = round / 4 % 2 ? ASCSIM_BFLOAT16 : ASCSIM_HALF;
        uint8_t type = round % 2 ? ASCSIM_FLOAT : narrow, result = round / 2 % 2 ? ASCSIM_FLOAT : narrow;
        for (int operation = ELEMENT_CONVERT; operation <= ELEMENT_RSQRT; operation++) {
            if (operation == ELEMENT_SCALE || operation == ELEMENT_QUANTIZE)
                continue;
            uop_map op = {
                UOP_HEAD(map),
                .active = {64, test_between(&rng, 1, 7), 4 * test_between(&rng, 0, 15), true, {UINT64_MAX}},
                .rule = {operation, type, result, test_between(&rng, 0, ASCSIM_ROUND_ODD),
                         test_between(&rng, 0, 31)},
                .scalar = {test_next(&rng) & low_bits(ascsim_dtype_bits(type))}};
            for (int i = 0; i < MAP_OPERANDS; i++) {
                uint16_t bits = ascsim_dtype_bits(i == 1 || i == 2 ? type : result);
                op.operand[i] =
                    (map_operand){{32, 8 * bits}, i == 2 && round > 15 ? MAP_SCALAR : MAP_VECTOR, bits};
                op.head.address[i] = 2048 * (i ? test_between(&rng, 0, 30) : operation);
            }
            SUBMIT(&op, ub, noise, noise, noise);
        }
        keep(twin, round, ub);
    }
}

Test(tuned, maps_of_half_and_float) {
    expect_rounds_same(maps, 4);
}

static void totals(void *argument) {
    static const uint8_t types[] = {ASCSIM_HALF, ASCSIM_FLOAT, ASCSIM_INT16, ASCSIM_INT32};
    const twin_launch *twin = argument;
    test_rng rng = test_seed(twin->seed);
    ascsim_tensor ub = local_bytes(ASCSIM_UB, 2 * BUFFER), source = ascsim_tensor_skip(ub, BUFFER);
    for (int round = 0; round < ROUNDS; round++) {
        uint8_t dtype = types[round % COUNT_OF(types)];
        uint32_t per_repeat = REPEAT_BYTES * 8 / ascsim_dtype_bits(dtype);
        poke_numbers(&rng, source, dtype, 3000);
        for (uint8_t i = 0; i < 9; i++) {
            bool full = test_between(&rng, 0, 1);
            uop_reduce op = {UOP_HEAD(reduce),
                             .active = {per_repeat,
                                        test_between(&rng, 2, 40),
                                        full * test_between(&rng, 0, 63),
                                        full,
                                        {full ? UINT64_MAX : test_next(&rng) | 1,
                                         per_repeat > 64 && full ? UINT64_MAX : 0}},
                             .steps = {32, 32 * test_between(&rng, 8, 10)},
                             .dst_step = 8,
                             .group = per_repeat,
                             .operation = i % 3,
                             .dtype = dtype,
                             .join = i / 3,
                             .saturate = round > 15,
                             .layout = i % 3 == REDUCE_SUM ? RESULT_VALUE : RESULT_VALUE_INDEX,
                             .sets_register = true};
            op.head.address[0] = (uint64_t)i * 1024;
            op.head.address[2] = op.head.address[0] + 512;
            SUBMIT(&op, ub, source, ub);
        }
        keep(twin, round, ub);
    }
}

Test(tuned, sums_and_extrema_over_many_repeats) {
    expect_rounds_same(totals, 5);
}
