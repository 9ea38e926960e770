#include "reorder/model.h"

#include <string.h>

/* Element `n` of the result, in its order of storage, is row n % 16 and column n / 16 of the source. */
static void transpose_tile(model *m, const int64_t *dst, const int64_t *src, int size) {
    int per_row = size == 1 ? 16 : 32 / size;
    uint64_t tile[256];
    for (int n = 0; n < 16 * per_row; n++)
        tile[n] = model_get(m, src[n % 16] + n / 16 * size, size);
    for (int n = 0; n < 16 * per_row; n++)
        model_put(m, dst[n / per_row] + n % per_row * size, size, tile[n]);
}

/* Rows that are evenly spaced, in pairs, or anywhere, repeated ones included. */
static void choose_rows(model *m, int64_t *rows, int area) {
    int style = model_between(m, 0, 3), step = model_between(m, 1, 12);
    for (int i = 0; i < 16; i++)
        rows[i] = area + 32 * (style == 0   ? i * step
                               : style == 1 ? i / 2 * step + i % 2
                               : style == 2 ? (15 - i) * step
                                            : model_between(m, 0, 99));
}

static void rows_round(model *m) {
    ascsim_dtype dtype = MODEL_PICK(m, ASCSIM_UINT8, ASCSIM_HALF, ASCSIM_FLOAT);
    int size = size_of(dtype), form = model_between(m, 0, 3);
    ascsim_rows_params p = {model_between(m, 0, 1), model_between(m, 0, 1), model_between(m, 0, 12),
                            MODEL_PICK(m, 0, 1, 2, 16), MODEL_PICK(m, 0, 1, 16)};
    int64_t rows[2][16];
    ascsim_tensor tensors[2][16];
    uint64_t addresses[2][16];
    for (int side = 0; side < 2; side++) {
        choose_rows(m, rows[side], side ? AT_SRC : AT_DST);
        for (int i = 0; i < 16; i++) {
            tensors[side][i] = ub_at(rows[side][i], dtype);
            addresses[side][i] = (uintptr_t)tensors[side][i].data;
        }
    }
    memcpy(m->bytes + AT_THIRD, addresses, sizeof addresses);
    model_start(m);
    for (int i = 0; i < 4; i++)
        ascsim_set_address_register(HERE, i, &addresses[i / 2][i % 2 * 8]);
    if (form == 0)
        ascsim_transpose_rows(HERE, tensors[0], tensors[1], p);
    else if (form == 1)
        ascsim_transpose_addresses(HERE, dtype, addresses[0], addresses[1], p);
    else if (form == 2)
        ascsim_transpose_listed(HERE, dtype, ub_at(AT_THIRD, ASCSIM_UINT64),
                                ub_at(AT_THIRD + 128, ASCSIM_UINT64), p);
    else
        ascsim_transpose_registers(HERE, dtype, 0, 2, p);
    for (int repeat = p.repeats == 1; repeat < p.repeats + (p.repeats == 1); repeat++) {
        int64_t dst[16], src[16];
        for (int i = 0; i < 16; i++) {
            dst[i] = rows[0][i] + repeat * p.dst_stride * 32 + (size == 1 && p.dst_high_half ? 16 : 0);
            src[i] = rows[1][i] + repeat * p.src_stride * 32 + (size == 1 && p.src_high_half ? 16 : 0);
        }
        transpose_tile(m, dst, src, size);
    }
}

Test(transpose, trans_data_matches_a_plain_reference) {
    model_check("atlas-a2", 200, rows_round);
}

static void square_round(model *m) {
    int64_t to = MODEL_PICK(m, AT_DST, AT_SRC), dst[16], src[16];
    for (int i = 0; i < 16; i++) {
        dst[i] = to + 32 * i;
        src[i] = AT_SRC + 32 * i;
    }
    model_start(m);
    if (model_between(m, 0, 1))
        ascsim_transpose(HERE, ub_at(to, ASCSIM_HALF), ub_at(AT_SRC, ASCSIM_HALF));
    else
        ascsim_transpose_layout(HERE, ub_at(to, ASCSIM_UINT16), ub_at(AT_SRC, ASCSIM_UINT16),
                                (ascsim_tensor){0},
                                (ascsim_transpose_params){.h = 16, .w = 16, .type = ASCSIM_TRANSPOSE_16X16});
    transpose_tile(m, dst, src, 2);
}

Test(transpose, a_square_can_be_transposed_in_place) {
    model_check("atlas-a2", 12, square_round);
}

static void planes_round(model *m) {
    ascsim_dtype dtype = MODEL_PICK(m, ASCSIM_UINT8, ASCSIM_HALF, ASCSIM_FLOAT);
    int size = size_of(dtype);
    ascsim_transpose_params p = {model_between(m, 0, 3), model_between(m, 1, 14 + size),
                                 model_between(m, 1, 5), 32 / size,
                                 MODEL_PICK(m, ASCSIM_TRANSPOSE_NCHW_TO_NHWC, ASCSIM_TRANSPOSE_NHWC_TO_NCHW)};
    model_start(m);
    ascsim_transpose_layout(HERE, ub_at(AT_DST, dtype), ub_at(AT_SRC, dtype), ub_at(AT_THIRD, ASCSIM_UINT8),
                            p);
    int64_t plane = p.h * p.w;
    for (int64_t nchw = 0; nchw < p.n * p.c * plane; nchw++) {
        int64_t nhwc = (nchw / (p.c * plane) * plane + nchw % plane) * p.c + nchw / plane % p.c;
        bool forward = p.type == ASCSIM_TRANSPOSE_NCHW_TO_NHWC;
        model_move(m, AT_DST + (forward ? nhwc : nchw) * size, AT_SRC + (forward ? nchw : nhwc) * size, size);
    }
    model_ignore(m, AT_THIRD, 2 * AREA);
}

Test(transpose, layouts_match_a_plain_reference) {
    model_check("atlas-a2", 60, planes_round);
}

enum {
    SMALL_SCRATCH,
    RAGGED_PLANE,
    STRIDE_OF_ONE_REPEAT,
    WILD_ADDRESS
};

static void misuse(void *argument) {
    ascsim_tensor dst = ub_at(AT_DST, ASCSIM_HALF),
                  src = ascsim_local_tensor(HERE, ASCSIM_UB, AT_SRC, ASCSIM_HALF, 256);
    ascsim_tensor to[16], from[16];
    uint64_t addresses[16] = {[9] = 1 << 30};
    for (int i = 0; i < 16; i++) {
        to[i] = ascsim_tensor_at(dst, 16 * i);
        from[i] = ascsim_tensor_at(src, 16 * i);
    }
    int which = *(int *)argument;
    if (which == STRIDE_OF_ONE_REPEAT)
        ascsim_transpose_rows(HERE, to, from, (ascsim_rows_params){.repeats = 1, .src_stride = 1});
    else if (which == WILD_ADDRESS)
        ascsim_transpose_addresses(HERE, ASCSIM_HALF, addresses, addresses,
                                   (ascsim_rows_params){.repeats = 1});
    else
        ascsim_transpose_layout(
            HERE, dst, src, ascsim_local_tensor(HERE, ASCSIM_UB, AT_THIRD, ASCSIM_UINT8, 512),
            (ascsim_transpose_params){1, 3, 4, which == RAGGED_PLANE ? 3 : 4, ASCSIM_TRANSPOSE_NCHW_TO_NHWC});
}

Test(transpose, misuse_is_named_and_its_twins_are_silent) {
    expect_from("atlas-a2", misuse, SMALL_SCRATCH, "out-of-bounds", "needs 2560 bytes of sharedTmpBuffer");
    expect_from("atlas-infer-aicore", misuse, SMALL_SCRATCH, NULL, NULL);
    expect_from("atlas-a2", misuse, RAGGED_PLANE, "misaligned", "24 bytes");
    expect_from("atlas-a2", misuse, STRIDE_OF_ONE_REPEAT, "out-of-bounds", "reads bytes 32..63");
    expect_from("atlas-a2", misuse, WILD_ADDRESS, "out-of-bounds", "entry 9");
}
