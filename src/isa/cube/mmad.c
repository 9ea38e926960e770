/* Mmad in all its forms. */
#include "uop/kinds/mmad.h"
#include "isa/cube/cube.h"

enum {
    LARGEST_SIZE = 4095,
    /* From this many fractals of C, the hardware orders one Mmad with the next. */
    SELF_ORDERING_FRACTALS = 10
};

_Static_assert((int)ASCSIM_FROM_BIAS == MMAD_FROM_BIAS && (int)ASCSIM_MMAD_MX == MMAD_SCALED &&
                   (int)ASCSIM_MMAD_SPARSE == MMAD_SPARSE,
               "the record takes the public values as they are");

static api_id form_api(ascsim_mmad_params p, bool has_bias) {
    static const api_id apis[2][2][2] = {
        {{API_Mmad, API_Mmad_bias}, {API_MmadMx, API_MmadMx_bias}},
        {{API_MmadBitMode, API_MmadBitMode_bias}, {API_MmadBitMode_mx, API_MmadBitMode_mx_bias}}};
    return p.form == ASCSIM_MMAD_SPARSE ? API_MmadWithSparse
                                        : apis[p.bit_mode][p.form == ASCSIM_MMAD_MX][has_bias];
}

static uint32_t signature(ascsim_mmad_params p, const ascsim_tensor *operands, const ascsim_tensor *bias) {
    uint8_t a = operands[MMAD_A].dtype, b = operands[MMAD_B].dtype, c = operands[MMAD_C].dtype;
    if (p.form == ASCSIM_MMAD_MX)
        return bias ? SIGNATURE(a, b, ASCSIM_FP8_E8M0, bias->dtype, c) : SIGNATURE(a, b, ASCSIM_FP8_E8M0, c);
    return bias && p.form == ASCSIM_MMAD_PLAIN ? SIGNATURE(a, b, bias->dtype, c) : SIGNATURE(a, b, c);
}

/* Whether the record can hold these types. A profile of the user's own may list any. */
static bool is_computable(ascsim_dtype a, ascsim_dtype b, ascsim_dtype c, ascsim_mmad_form form) {
    unsigned bits = ascsim_dtype_bits(a);
    if (!bits || bits != ascsim_dtype_bits(b) || ascsim_dtype_is_integer(a) != ascsim_dtype_is_integer(b))
        return false;
    if (ascsim_dtype_is_integer(a))
        return form != ASCSIM_MMAD_MX && bits <= 8 && (form != ASCSIM_MMAD_SPARSE || bits == 8) &&
               (c == ASCSIM_INT32 || (c == ASCSIM_UINT32 && a == ASCSIM_UINT8 && b == ASCSIM_UINT8));
    return form != ASCSIM_MMAD_SPARSE && bits <= 32 && a != ASCSIM_COMPLEX32 && b != ASCSIM_COMPLEX32 &&
           (c == ASCSIM_FLOAT || c == ASCSIM_HALF);
}

static void check_operands(instruction *in, const ascsim_tensor *operands, ascsim_mmad_params p) {
    ascsim_tensor c = operands[MMAD_C], a = operands[MMAD_A], b = operands[MMAD_B];
    if (UNLIKELY(!is_computable(a.dtype, b.dtype, c.dtype, p.form)))
        ascsim_not_implemented(in->site, "Mmad with these types");
    uint32_t input_alignment =
        p.form == ASCSIM_MMAD_MX && tensor_bits(a) == 8 ? 2 * FRACTAL_BYTES : FRACTAL_BYTES;
    isa_require_place(in, "the result", c, ASCSIM_L0C, FRACTAL_ROWS * FRACTAL_ROWS * tensor_bits(c) / 8);
    isa_require_place(in, "the left matrix", a, ASCSIM_L0A, input_alignment);
    isa_require_place(in, "the right matrix", b, ASCSIM_L0B, input_alignment);
    isa_require_range(in, "m", p.m, 0, LARGEST_SIZE);
    isa_require_range(in, "n", p.n, 0, LARGEST_SIZE);
    isa_require_range(in, "k", p.k, 0, LARGEST_SIZE);
    isa_require_range(in, "the start", p.start, ASCSIM_FROM_ZERO, ASCSIM_FROM_BIAS);
    if (p.form != ASCSIM_MMAD_PLAIN || tensor_bits(a) == 4)
        cube_require_multiple(in, "k", p.k,
                              p.form == ASCSIM_MMAD_MX       ? 64
                              : p.form == ASCSIM_MMAD_SPARSE ? 4
                                                             : 2);
    cube_take_unit_flag(in, p.unit_flag);
    in->self_ordering = ceil_div(p.m, FRACTAL_ROWS) * ceil_div(p.n, FRACTAL_ROWS) >= SELF_ORDERING_FRACTALS;
}

static void lay_out(uop_mmad *op, const ascsim_profile *profile, ascsim_mmad_params p) {
    uint32_t high = ceil_div(p.m, FRACTAL_ROWS), wide = ceil_div(p.n, FRACTAL_ROWS);
    uint32_t deep = ceil_div((uint64_t)p.k * ascsim_dtype_bits(op->a_type), BLOCK_BYTES * 8);
    if (p.k_direction_align && profile->k_direction_align && op->a_type == ASCSIM_FLOAT)
        deep = round_up(deep, 2);
    op->c_stride = high * FRACTAL_ROWS * FRACTAL_ROWS * ascsim_dtype_bits(op->c_type) / 8;
    op->b = (mmad_lines){FRACTAL_BYTES, wide * FRACTAL_BYTES};
    op->a_scales = op->b_scales = (mmad_lines){p.k / 64 * BLOCK_BYTES, BLOCK_BYTES};
    if (p.m == 1 && p.form != ASCSIM_MMAD_SPARSE && !(p.disable_gemv && profile->gemv_can_be_disabled)) {
        op->a.piece_stride = BLOCK_BYTES;
        op->a_scales.piece_stride = 2;
    } else if (profile->l0a_is_nz) {
        op->a = (mmad_lines){FRACTAL_BYTES, high * FRACTAL_BYTES};
    } else {
        op->a = (mmad_lines){deep * FRACTAL_BYTES, FRACTAL_BYTES};
    }
}

static void apply_modes(uop_mmad *op, const core *c) {
    const cube_state *state = &c->isa.cube;
    op->saturate = c->isa.saturate;
    if (state->hf32 && op->a_type == ASCSIM_FLOAT && c->profile->hf32_mantissa_bits) {
        op->dropped_bits = 23 - c->profile->hf32_mantissa_bits;
        op->ties_to_zero = state->hf32_ties_to_zero;
    }
    if (state->hifloat8 && op->form == MMAD_PLAIN &&
        (op->a_type == ASCSIM_FP8_E4M3FN || op->a_type == ASCSIM_FP8_E5M2))
        op->a_type = op->b_type = ASCSIM_HIFLOAT8;
}

/* The bias operand, or the start of the bias table. May change what the sum starts from. */
static ascsim_tensor find_bias(const instruction *in, uop_mmad *op, const ascsim_tensor *bias) {
    const core *c = in->core;
    if (bias && op->start == MMAD_FROM_ZERO)
        finding_help(report(in->core, RULE_UNDOCUMENTED, in->site,
                            "%s starts from zero and ignores its bias, because cmatrixInitVal is true",
                            in->name),
                     "set cmatrixInitVal to false");
    if (bias && op->start != MMAD_FROM_ZERO)
        op->start = bias->space == ASCSIM_L0C ? MMAD_FROM_C : MMAD_FROM_BIAS;
    if (op->start != MMAD_FROM_BIAS)
        return (ascsim_tensor){0};
    if (!c->profile->buffer_bytes[ASCSIM_BIAS])
        isa_fault(in, RULE_UNSUPPORTED_API, "%s: %s has no bias table, so cmatrixSource must be false",
                  in->name, c->profile->id);
    if (!bias)
        return cube_buffer(c, ASCSIM_BIAS, 0, op->c_type);
    isa_require_place(in, "the bias", *bias, ASCSIM_BIAS, 64);
    return *bias;
}

static void multiply(ascsim_site at, ascsim_tensor c, ascsim_tensor a, ascsim_tensor b,
                     const ascsim_tensor *bias, ascsim_mmad_params p) {
    const char *name = p.form == ASCSIM_MMAD_MX       ? "MmadMx"
                       : p.form == ASCSIM_MMAD_SPARSE ? "MmadWithSparse"
                                                      : "Mmad";
    instruction in;
    if (!isa_begin(&in, at, name, form_api(p, bias), ASCSIM_CORE_CUBE, ASCSIM_PIPE_M))
        return;
    ascsim_tensor operands[UOP_OPERANDS] = {c, a, b};
    isa_require_range(&in, "the form", p.form, ASCSIM_MMAD_PLAIN, ASCSIM_MMAD_SPARSE);
    isa_require_types(&in, signature(p, operands, bias));
    check_operands(&in, operands, p);
    uop_mmad op = {UOP_HEAD(mmad),    .m = p.m,          .n = p.n,         .k = p.k,      .a_type = a.dtype,
                   .b_type = b.dtype, .c_type = c.dtype, .start = p.start, .form = p.form};
    lay_out(&op, in.core->profile, p);
    apply_modes(&op, in.core);
    operands[MMAD_BIAS] = find_bias(&in, &op, bias);
    int count = op.start == MMAD_FROM_BIAS ? MMAD_BIAS + 1 : MMAD_BIAS;
    if (p.form != ASCSIM_MMAD_PLAIN) {
        operands[MMAD_A_SCALES] = cube_scales_of(in.core, a);
        operands[MMAD_B_SCALES] =
            p.form == ASCSIM_MMAD_MX ? cube_scales_of(in.core, b) : cube_indexes_of(in.core, b);
        operands[MMAD_BIAS] = op.start == MMAD_FROM_BIAS ? operands[MMAD_BIAS] : c;
        count = UOP_OPERANDS;
    }
    isa_issue(&in, &op.head, operands, count);
}

void ascsim_mmad(ascsim_site at, ascsim_tensor c, ascsim_tensor a, ascsim_tensor b,
                 ascsim_mmad_params params) {
    multiply(at, c, a, b, NULL, params);
}

void ascsim_mmad_bias(ascsim_site at, ascsim_tensor c, ascsim_tensor a, ascsim_tensor b, ascsim_tensor bias,
                      ascsim_mmad_params params) {
    multiply(at, c, a, b, &bias, params);
}
