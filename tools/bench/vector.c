/* Each element-wise instruction on 8 KiB of its widest operand, beside Add of half on the same bytes. */
#include "bench.h"

#include <stdio.h>
#include <string.h>

#define HERE ASCSIM_HERE

enum {
    BYTES = 8192,
    AREA = 3 * BYTES + 64 /* room for the strided forms */
};

typedef enum family {
    UNARY,
    BINARY,
    SCALAR,
    CAST,
    DEQUANT,
    COMPARE,
    COMPARE_SCALAR,
    SELECT,
    DUPLICATE,
    INDEX
} family;

typedef enum form {
    DENSE,
    ONE_REPEAT,
    RAGGED,
    ROWS,
    BIT_MASK,
    STRIDED,
    BROADCAST,
    IN_PLACE
} form;

typedef struct row {
    const char *name;
    family family;
    int variant; /* an operation or a mode */
    ascsim_dtype from, to;
    form form;
} row;

#define ROW(name, family, variant, from, to, ...)                                                            \
    { name, family, variant, ASCSIM_##from, ASCSIM_##to, __VA_ARGS__ }
#define OP(name, family, op, type) ROW(name, family, ASCSIM_##op, type, type, DENSE)
#define REAL(name, family, op) OP(name, family, op, HALF), OP(name, family, op, FLOAT)
#define CASTS(from, to, mode) ROW("Cast " #mode, CAST, ASCSIM_ROUND_##mode, from, to, DENSE)
#define ADD(name, form)                                                                                      \
    ROW("Add, " name, BINARY, ASCSIM_ADD, HALF, HALF, form),                                                 \
        ROW("Add, " name, BINARY, ASCSIM_ADD, FLOAT, FLOAT, form)

/* The first is the ceiling of the others. */
// clang-format off
static const row rows[] = {
    REAL("Add", BINARY, ADD), OP("Add", BINARY, ADD, BFLOAT16), OP("Add", BINARY, ADD, INT8),
    OP("Add", BINARY, ADD, INT16), OP("Add", BINARY, ADD, INT32), OP("Add", BINARY, ADD, INT64),
    ADD("256 B", ONE_REPEAT), ADD("ragged count", RAGGED), ADD("rows with a mask", ROWS), ADD("bit mask", BIT_MASK),
    ADD("block stride 2", STRIDED), ADD("broadcast blocks", BROADCAST),
    REAL("Sub", BINARY, SUB), REAL("Mul", BINARY, MUL), OP("Mul", BINARY, MUL, INT32), REAL("Div", BINARY, DIV),
    OP("Div", BINARY, DIV, INT32), OP("Mul", BINARY, MUL, COMPLEX64),
    REAL("Max", BINARY, MAX), REAL("Min", BINARY, MIN), REAL("Adds", SCALAR, ADD), REAL("Muls", SCALAR, MUL),
    REAL("Maxs", SCALAR, MAX), REAL("LeakyRelu", SCALAR, LEAKY_RELU), REAL("Axpy", SCALAR, MUL_ADD_DST),
    REAL("Abs", UNARY, ABS), REAL("Neg", UNARY, NEG), REAL("Relu", UNARY, RELU), REAL("Exp", UNARY, EXP),
    REAL("Ln", UNARY, LN), REAL("Sqrt", UNARY, SQRT), REAL("Rsqrt", UNARY, RSQRT),
    REAL("Reciprocal", UNARY, RECIPROCAL), REAL("ExpSub", BINARY, EXP_SUB), REAL("AbsSub", BINARY, ABS_SUB),
    REAL("MulAddDst", BINARY, MUL_ADD_DST), REAL("FusedMulAdd", BINARY, FUSED_MUL_ADD),
    REAL("MulAddRelu", BINARY, MUL_ADD_RELU), REAL("AddRelu", BINARY, ADD_RELU),
    OP("And", BINARY, AND, UINT16), OP("Not", UNARY, NOT, UINT16), OP("ShiftLeft", SCALAR, SHIFT_LEFT, INT16),
    OP("ShiftRight", SCALAR, SHIFT_RIGHT, INT32),
    ROW("AddReluCast", BINARY, ASCSIM_ADD_RELU_CAST, FLOAT, HALF, DENSE),
    ROW("MulCast", BINARY, ASCSIM_MUL_CAST, HALF, INT8, DENSE),
    ROW("AddDeqRelu", BINARY, ASCSIM_ADD_DEQ_RELU, INT32, HALF, DENSE), ROW("CastDequant", DEQUANT, 0, INT16, INT8, DENSE),
    CASTS(HALF, FLOAT, NONE), CASTS(FLOAT, HALF, RINT), CASTS(FLOAT, HALF, AWAY), CASTS(BFLOAT16, FLOAT, NONE),
    CASTS(FLOAT, BFLOAT16, RINT), CASTS(FLOAT, INT32, FLOOR), CASTS(INT32, FLOAT, AWAY), CASTS(FLOAT, FLOAT, CEIL),
    CASTS(HALF, INT8, RINT), CASTS(INT8, HALF, NONE), CASTS(HALF, INT4, RINT), CASTS(INT4, HALF, NONE),
    CASTS(INT32, INT16, NONE), CASTS(INT32, HALF, NONE), CASTS(INT64, INT32, NONE), CASTS(INT32, INT64, NONE),
    CASTS(FLOAT, INT64, RINT), CASTS(INT64, FLOAT, AWAY), CASTS(FLOAT, FP8_E4M3FN, RINT), CASTS(FP8_E5M2, FLOAT, NONE),
    CASTS(BFLOAT16, FP4_E2M1, RINT), CASTS(FLOAT, HIFLOAT8, AWAY), CASTS(HIFLOAT8, FLOAT, NONE),
    CASTS(INT64, DOUBLE, RINT), CASTS(DOUBLE, FLOAT, RINT), CASTS(DOUBLE, INT32, TRUNC), CASTS(FLOAT, HIFLOAT8, HYBRID),
    ROW("Cast in place", CAST, ASCSIM_ROUND_RINT, FLOAT, HALF, IN_PLACE),
    REAL("Compare", COMPARE, LT), REAL("Compares", COMPARE_SCALAR, NE), REAL("Select", SELECT, SELECT_TENSORS),
    ROW("Duplicate", DUPLICATE, 0, HALF, HALF, DENSE), ROW("CreateVecIndex", INDEX, 0, INT32, INT32, DENSE),
};
// clang-format on

typedef struct job {
    const row *row;
    ascsim_walk walk;
    ascsim_tensor dst, a, b;
    ascsim_scalar scalar;
    bool timed;
    double seconds;
    void *global; /* the source's bytes on entry, and the destination's on return */
} job;

static void issue(void *context) {
    const job *j = context;
    int variant = j->row->variant;
    switch (j->row->family) {
    case UNARY:
        ascsim_unary(HERE, variant, j->dst, j->a, &j->walk);
        break;
    case BINARY:
        ascsim_binary(HERE, variant, j->dst, j->a, j->b, &j->walk);
        break;
    case SCALAR:
        ascsim_binary_flexible(HERE, variant, j->dst, j->a, &j->scalar, &j->walk);
        break;
    case CAST:
        ascsim_cast(HERE, j->dst, j->a, variant, &j->walk);
        break;
    case DEQUANT:
        ascsim_cast_dequant(HERE, j->dst, j->a, false, false, &j->walk);
        break;
    case COMPARE:
        ascsim_compare(HERE, j->dst, j->a, j->b, variant, &j->walk);
        break;
    case COMPARE_SCALAR:
        ascsim_compare_scalar(HERE, j->dst, j->a, &j->scalar, variant, &j->walk);
        break;
    case SELECT:
        ascsim_select(HERE, j->dst, j->b, j->a, j->b, variant, &j->walk);
        break;
    case DUPLICATE:
        ascsim_duplicate(HERE, j->dst, j->scalar.value, &j->walk);
        break;
    case INDEX:
        ascsim_create_index(HERE, j->dst, j->scalar.value, &j->walk);
    }
}

static ascsim_walk walk_of(const row *r) {
    unsigned from = ascsim_dtype_bits(r->from), to = ascsim_dtype_bits(r->to);
    uint64_t per_repeat = 2048 / (from > to ? from : to), repeats = BYTES / 256;
    ascsim_walk walk = {ASCSIM_WALK_FIRST, {per_repeat}, (int64_t)repeats, {{1, 8}, {1, 8}, {1, 8}}};
    if (r->form == ROWS)
        walk.mask[0] -= 3;
    else if (r->form == BIT_MASK)
        walk = (ascsim_walk){ASCSIM_WALK_BITS,
                             {0x5555555555555555, 0x5555555555555555},
                             walk.repeats,
                             {{1, 8}, {1, 8}, {1, 8}}};
    else if (r->form == STRIDED)
        walk.strides[0] = walk.strides[1] = walk.strides[2] = (ascsim_strides){2, 16};
    else if (r->form == BROADCAST)
        walk.strides[2] = (ascsim_strides){0, 1};
    else
        walk = *ASCSIM_COUNT(r->form == ONE_REPEAT ? per_repeat
                                                   : repeats * per_repeat - (r->form == RAGGED ? 3 : 0));
    return walk;
}

static void kernel(void *argument) {
    job *j = argument;
    ascsim_tensor areas[3], global = ascsim_global_tensor(j->global, ASCSIM_UINT8);
    for (int i = 0; i < 3; i++) {
        areas[i] = ascsim_local_tensor(HERE, ASCSIM_UB, (uint64_t)i * AREA, ASCSIM_UINT8, AREA);
        ascsim_data_copy(HERE, areas[i], ascsim_tensor_at(global, 32 * i), AREA - 64);
    }
    j->a = ascsim_tensor_as(areas[j->row->form != IN_PLACE], j->row->from);
    j->b = ascsim_tensor_as(areas[2], j->row->from);
    j->dst = ascsim_tensor_as(areas[0], j->row->to);
    if (j->row->family == DEQUANT)
        ascsim_set_deq_scale(HERE, 0.5f, 1, true);
    else
        ascsim_set_deq_scale_half(HERE, ascsim_value_of(ASCSIM_HALF, 0.5));
    issue(j);
    ascsim_data_copy(HERE, global, areas[0], AREA - 64);
    if (j->timed)
        j->seconds = bench_best(issue, j);
}

/* Runs the row once into `result`, and then times it if asked. */
static double run(ascsim_device *device, const row *r, bool timed, uint8_t *result) {
    job j = {r, walk_of(r), .scalar = {ascsim_value_of(r->from, 3)}, .timed = timed,
             .global = ascsim_malloc(HERE, device, AREA)};
    ascsim_dtype numbers = r->from == ASCSIM_COMPLEX64 ? ASCSIM_FLOAT : r->from;
    bench_fill(result, numbers, AREA * 8 / ascsim_dtype_bits(numbers), 1);
    bool ran = ascsim_upload(HERE, device, j.global, result, AREA) &&
               ascsim_launch(HERE, device, &(ascsim_kernel){r->name, kernel, ASCSIM_KERNEL_ANY}, 1, &j) &&
               ascsim_download(HERE, device, result, j.global, AREA);
    ascsim_free(HERE, device, j.global);
    return ran ? j.seconds : -1;
}

/* Exp and its kin are held to numpy's time instead, which this program cannot take. */
static bool is_function(const row *r) {
    return (r->family == UNARY && r->variant >= ASCSIM_EXP && r->variant <= ASCSIM_RECIPROCAL) ||
           (r->family == BINARY && r->variant == ASCSIM_EXP_SUB);
}

/* Each result is checked against the plain definition. */
BENCH_SUITE(vector) {
    const char *product = "ascend-950";
    static uint8_t result[AREA], expected[AREA];
    ascsim_device *device = bench_device(product, NULL, false);
    ascsim_options options = {.product = product, .backend = "cpu", .simd = "plain", .checks = "off"};
    ascsim_device *plain = ascsim_device_open(&options, NULL);
    double add_seconds = 0;
    for (const row *r = rows; r < rows + sizeof rows / sizeof *rows; r++) {
        double seconds = run(device, r, true, result);
        bool right = seconds >= 0 && plain && run(plain, r, false, expected) >= 0 &&
                     memcmp(result, expected, AREA) == 0;
        add_seconds = r == rows ? seconds : add_seconds;
        char name[96];
        snprintf(name, sizeof name, "%s, %s%s%s", r->name, ascsim_dtype_name(r->from),
                 r->from == r->to ? "" : " to ", r->from == r->to ? "" : ascsim_dtype_name(r->to));
        if (r->form == ONE_REPEAT)
            bench_row(name, seconds, "memcpy", bench_memcpy(256), 0.1, right);
        else if (r == rows)
            bench_row(name, seconds, "memcpy", bench_memcpy(BYTES), 0, right);
        else
            bench_row(name, seconds, "Add", add_seconds, is_function(r) ? 0 : 0.25, right);
    }
    ascsim_device_close(plain);
    ascsim_device_close(device);
}
