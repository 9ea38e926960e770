/* The setters of the cube's registers. */
#include "isa/cube/cube.h"
#include "numeric/convert.h"

static void block_begin(core *c) {
    c->isa.cube = (cube_state){0};
}

const isa_hooks cube_hooks = {.block_begin = block_begin};

/* A vector core has no cube to configure, but kernels commonly run the setters on every core. */
static cube_state *begin_setter(instruction *in, ascsim_site at, const char *name, api_id api) {
    isa_begin(in, at, name, api, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    return &in->core->isa.cube;
}

static cube_state *begin_fixpipe_setter(instruction *in, ascsim_site at, const char *name, api_id api,
                                        fixpipe_register written) {
    cube_state *state = begin_setter(in, at, name, api);
    state->written |= 1u << written;
    return state;
}

void ascsim_set_hf32(ascsim_site at, bool on) {
    instruction in;
    begin_setter(&in, at, "SetHF32Mode", API_SetHF32Mode)->hf32 = on;
}

void ascsim_set_hf32_rounding(ascsim_site at, bool ties_to_zero) {
    instruction in;
    begin_setter(&in, at, "SetHF32TransMode", API_SetHF32TransMode)->hf32_ties_to_zero = ties_to_zero;
}

void ascsim_set_hifloat8_mode(ascsim_site at, bool on) {
    instruction in;
    begin_setter(&in, at, on ? "asc_enable_hif8" : "asc_enable_fp8", API_asc_enable_hif8)->hifloat8 = on;
}

void ascsim_set_mmad_order(ascsim_site at, bool row_major) {
    instruction in;
    begin_setter(&in, at, row_major ? "SetMMRowMajor" : "SetMMColumnMajor",
                 row_major ? API_SetMMRowMajor : API_SetMMColumnMajor);
}

void ascsim_set_fixpipe_matrices(ascsim_site at, uint64_t count, uint64_t src_stride, uint64_t dst_stride) {
    instruction in;
    cube_state *state =
        begin_fixpipe_setter(&in, at, "SetFixpipeNz2ndFlag", API_SetFixpipeNz2ndFlag, FIXPIPE_MATRICES);
    isa_require_range(&in, "ndNum", (int64_t)count, 0, UINT16_MAX);
    state->matrices = (uint32_t)count;
    state->src_matrix_stride = (uint32_t)MIN(src_stride, UINT32_MAX);
    state->dst_matrix_stride = (uint32_t)MIN(dst_stride, UINT32_MAX);
}

void ascsim_set_fixpipe_row_stride(ascsim_site at, uint32_t rows) {
    instruction in;
    begin_fixpipe_setter(&in, at, "asc_set_l0c2gm_channel_para", API_Fixpipe_nz2dn, FIXPIPE_ROW_STRIDE)
        ->src_row_stride = rows;
}

void ascsim_set_fixpipe_scale(ascsim_site at, uint64_t parameter) {
    instruction in;
    begin_fixpipe_setter(&in, at, "SetFixpipePreQuantFlag", API_SetFixpipePreQuantFlag, FIXPIPE_SCALE)
        ->scale = parameter;
}

void ascsim_set_fixpipe_slope(ascsim_site at, ascsim_value slope) {
    instruction in;
    begin_fixpipe_setter(&in, at, "asc_set_l0c2gm_lrelu_alpha", API_SetFixPipeConfig, FIXPIPE_SLOPE)->slope =
        (float)ascsim_value_number(slope);
}

/* A kernel may have divided a pointer into the fixpipe buffer, rather than an offset. */
static uint64_t offset_in_units(const instruction *in, const char *what, uint64_t place, uint32_t unit) {
    uint64_t base = (uintptr_t)cube_buffer(in->core, ASCSIM_FIXPIPE, 0, ASCSIM_UINT8).data / unit;
    place -= place >= base ? base : 0;
    isa_require_range(in, what, (int64_t)place, 0, UINT8_MAX);
    return place;
}

void ascsim_set_fixpipe_config(ascsim_site at, ascsim_fixpipe_config config) {
    instruction in;
    cube_state *state =
        begin_fixpipe_setter(&in, at, "SetFixPipeConfig", API_SetFixPipeConfig, FIXPIPE_CONFIG);
    if (in.core->kind & ASCSIM_CORE_CUBE)
        state->config = (ascsim_fixpipe_config){
            offset_in_units(&in, "the place of reluPre, in units of 64 bytes,", config.slopes, 64),
            offset_in_units(&in, "the place of quantPre, in units of 128 bytes,", config.scales, 128),
            config.clear_unit_flags};
}

ascsim_fixpipe_config ascsim_get_fixpipe_config(ascsim_site at) {
    return this_core(at)->isa.cube.config;
}

static uint64_t place_in_units(const instruction *in, const char *role, ascsim_tensor tensor, uint32_t unit) {
    if (!tensor.data || tensor.space == ASCSIM_L0C)
        return 0;
    isa_require_place(in, role, tensor, ASCSIM_FIXPIPE, unit);
    return cube_offset(in->core, tensor) / unit;
}

void ascsim_set_fixpipe_tensors(ascsim_site at, ascsim_tensor slopes, ascsim_tensor scales,
                                bool clear_unit_flags) {
    instruction in;
    if (!(this_core(at)->kind & ASCSIM_CORE_CUBE))
        return;
    begin_setter(&in, at, "SetFixPipeConfig", API_SetFixPipeConfig);
    ascsim_set_fixpipe_config(at, (ascsim_fixpipe_config){place_in_units(&in, "reluPre", slopes, 64),
                                                          place_in_units(&in, "quantPre", scales, 128),
                                                          clear_unit_flags});
}

void ascsim_set_fixpipe_clip(ascsim_site at, uint64_t ceiling) {
    instruction in;
    cube_state *state =
        begin_fixpipe_setter(&in, at, "SetFixPipeClipRelu", API_SetFixPipeClipRelu, FIXPIPE_CLIP);
    state->ceiling = (uint16_t)ceiling;
    isa_require_range(&in, "clipReluMaxVal", state->ceiling, 1, (int64_t)format_of(ASCSIM_HALF).largest);
}

void ascsim_set_fixpipe_addend(ascsim_site at, ascsim_tensor addend, uint32_t group_stride) {
    instruction in;
    cube_state *state = begin_fixpipe_setter(&in, at, "SetFixPipeAddr", API_SetFixPipeAddr, FIXPIPE_ADDEND);
    isa_require_types(&in, addend.dtype);
    isa_require_place(&in, "eleWiseData", addend, ASCSIM_L1, BLOCK_BYTES);
    isa_require_range(&in, "c0ChStride", group_stride, 0, UINT16_MAX);
    state->addend = addend;
    state->addend_stride = group_stride * BLOCK_BYTES;
}
