/* Transpose and TransDataTo5HD. */
#include "uop/kinds/transpose.h"
#include "isa/reorder/operands.h"
#include "uop/kinds/copy.h"

#include <string.h>

enum {
    TILE_BYTES = TILE_ROWS * BLOCK_BYTES,
    MAX_EXTENT = 4095
};

static void require_tile_type(const instruction *in, ascsim_tensor src, uint32_t narrowest, uint32_t widest) {
    if (tensor_bits(src) < narrowest || tensor_bits(src) > widest)
        isa_fault(in, RULE_UNSUPPORTED_DTYPE, "%s cannot take %s: it needs %u-bit to %u-bit elements",
                  in->name, ascsim_dtype_name((ascsim_dtype)src.dtype), narrowest, widest);
}

static void transpose_square(const instruction *in, ascsim_tensor dst, ascsim_tensor src) {
    require_operands(in, dst, src);
    require_tile_type(in, src, 16, 16);
    uop_transpose op = {UOP_HEAD(transpose), .tiles = 1, .size = 2};
    for (int row = 0; row < TILE_ROWS; row++)
        op.dst.offset[row] = op.src.offset[row] = row * BLOCK_BYTES;
    if (dst.data != src.data && tensors_overlap(dst, TILE_BYTES, src, TILE_BYTES))
        report_shared_memory(in);
    ISSUE(in, &op, dst, src);
}

void ascsim_transpose(ascsim_site at, ascsim_tensor dst, ascsim_tensor src) {
    instruction in;
    if (reorder_begin(&in, at, "Transpose", API_Transpose))
        transpose_square(&in, dst, src);
}

static void use_scratch(const instruction *in, ascsim_tensor scratch, ascsim_tensor dst, uint64_t dst_bytes,
                        ascsim_transpose_params params) {
    uint64_t tile = (element_bytes(dst) == 1 ? 2 : 1) * (uint64_t)TILE_BYTES;
    uint64_t bytes = tile * (params.type == ASCSIM_TRANSPOSE_NCHW_TO_NHWC ? params.c + 2 : 2 * params.c + 1);
    require_blocks(in, "sharedTmpBuffer", scratch);
    if (bytes > scratch.bytes)
        finding_help(report(in->core, RULE_OUT_OF_BOUNDS, in->site,
                            "Transpose needs %" PRIu64 " bytes of sharedTmpBuffer for %" PRId64
                            " channels, but it has %u",
                            bytes, params.c, scratch.bytes),
                     "enlarge it, or transpose fewer channels at a time");
    spoil_scratch(in, scratch, MIN(bytes, scratch.bytes), dst, dst_bytes);
}

static void transpose_planes(const instruction *in, ascsim_tensor dst, ascsim_tensor src,
                             ascsim_tensor scratch, ascsim_transpose_params params) {
    require_operands(in, dst, src);
    isa_require_range(in, "nSize", params.n, 0, UINT16_MAX);
    isa_require_range(in, "cSize", params.c, 0, MAX_EXTENT);
    isa_require_range(in, "hSize", params.h, 0, UINT16_MAX);
    isa_require_range(in, "wSize", params.w, 0, UINT16_MAX);
    int64_t size = element_bytes(src), plane = params.h * params.w, image = params.c * plane * size;
    isa_require_range(in, "hSize * wSize", plane, 0, MAX_EXTENT);
    if (!image || !params.n)
        return;
    if (plane * size % BLOCK_BYTES)
        isa_fault(in, RULE_MISALIGNED,
                  "Transpose: a plane of hSize * wSize elements has %" PRId64
                  " bytes, which is no multiple of 32",
                  plane * size);
    int64_t rows = params.type == ASCSIM_TRANSPOSE_NCHW_TO_NHWC ? params.c : plane,
            columns = image / size / rows;
    uop_copy op = {UOP_HEAD(copy), .run = size};
    copy_repeat(&op, rows, size, columns * size);
    copy_repeat(&op, columns, rows * size, size);
    copy_repeat(&op, params.n, image, image);
    if (tensors_overlap(dst, params.n * image, src, params.n * image)) {
        report_shared_memory(in);
        op.head.flags = UOP_SERIAL;
    }
    ISSUE(in, &op, dst, src);
    if (in->core->profile->transpose_needs_scratch)
        use_scratch(in, scratch, dst, params.n * image, params);
}

void ascsim_transpose_layout(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_tensor scratch,
                             ascsim_transpose_params params) {
    bool planes =
        params.type == ASCSIM_TRANSPOSE_NCHW_TO_NHWC || params.type == ASCSIM_TRANSPOSE_NHWC_TO_NCHW;
    instruction in;
    if (params.type == ASCSIM_TRANSPOSE_NONE ||
        !reorder_begin(&in, at, "Transpose", planes ? API_Transpose_nchw_nhwc : API_Transpose_nd2nd_b16))
        return;
    if (planes) {
        transpose_planes(&in, dst, src, scratch, params);
        return;
    }
    if (params.type != ASCSIM_TRANSPOSE_16X16)
        isa_fault(&in, RULE_UNSUPPORTED_API,
                  "Transpose: transposeType must be TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC or "
                  "TRANSPOSE_NHWC2NCHW");
    isa_require_range(&in, "hSize", params.h, TILE_ROWS, TILE_ROWS);
    isa_require_range(&in, "wSize", params.w, TILE_ROWS, TILE_ROWS);
    transpose_square(&in, dst, src);
}

/* The rows of one side, as one operand. */
typedef struct row_list {
    ascsim_tensor origin;
    int64_t first, end; /* the span of one tile, from the origin */
} row_list;

/* Checks each row against its own tensor, and places it relative to the first. */
static row_list place_rows(const instruction *in, tile_rows *placed, const ascsim_tensor *rows,
                           unsigned access, bool high_half, int64_t stride, uint32_t tiles) {
    const char *role = access == ACCESS_WRITE ? "a row of the destination" : "a row of the source";
    isa_require_range(in, access == ACCESS_WRITE ? "dstRepStride" : "srcRepStride", stride, 0, UINT16_MAX);
    const core *c = in->core;
    uint32_t size = element_bytes(rows[0]), width = transpose_row_bytes(size);
    placed->step = (uint32_t)stride * BLOCK_BYTES;
    int64_t start = (tiles == 1 ? placed->step : 0) + (size == 1 && high_half ? width : 0);
    byte_span span = {start, start + (int64_t)(tiles - 1) * placed->step + width};
    row_list list = {rows[0], INT64_MAX, INT64_MIN};
    for (int row = 0; row < TILE_ROWS; row++) {
        require_blocks(in, role, rows[row]);
        uint64_t address = device_address(c->device, rows[row].data);
        if (UNLIKELY(span.end > rows[row].bytes ||
                     address - c->base[ASCSIM_UB] >= c->profile->buffer_bytes[ASCSIM_UB]))
            isa_check_bounds(in, &rows[row], address, span, access);
        int32_t offset = placed->offset[row] = (int32_t)(distance(rows[0], rows[row]) + start);
        list.first = MIN(list.first, offset);
        list.end = MAX(list.end, offset + (int64_t)width);
    }
    list.origin.bytes = INT32_MAX;
    return list;
}

/* Whether no two tiles write the same row. */
static bool tiles_lie_apart(const uop_transpose *op, row_list dst) {
    bool rising = op->dst.step != 0;
    for (int row = 1; row < TILE_ROWS; row++)
        rising &= op->dst.offset[row] - op->dst.offset[row - 1] >= (int64_t)op->tiles * op->dst.step;
    return rising || dst.end - dst.first <= op->dst.step;
}

static bool feeds_back(const uop_transpose *op, int64_t dst_offset) {
    for (int to = 0; to < TILE_ROWS; to++)
        for (int from = 0; from < TILE_ROWS; from++) {
            int64_t gap = dst_offset + op->dst.offset[to] - op->src.offset[from];
            for (uint32_t tile = 0; tile + 1 < op->tiles; tile++, gap += op->dst.step) {
                int64_t reader = op->src.step ? gap / op->src.step : tile + 1;
                if (reader > tile && reader < op->tiles && gap == reader * op->src.step)
                    return true;
            }
        }
    return false;
}

static void transpose_rows(const instruction *in, const ascsim_tensor *dst, const ascsim_tensor *src,
                           ascsim_rows_params params) {
    isa_require_types(in, src[0].dtype);
    require_type(in, "the destination", dst[0], (ascsim_dtype)src[0].dtype);
    require_tile_type(in, src[0], 8, 32);
    isa_require_range(in, "repeatTimes", params.repeats, 0, MAX_REPEATS);
    uop_transpose op = {UOP_HEAD(transpose), .tiles = (uint32_t)params.repeats,
                        .size = element_bytes(src[0])};
    if (!op.tiles)
        return;
    row_list to =
        place_rows(in, &op.dst, dst, ACCESS_WRITE, params.dst_high_half, params.dst_stride, op.tiles);
    row_list from =
        place_rows(in, &op.src, src, ACCESS_READ, params.src_high_half, params.src_stride, op.tiles);
    uint64_t later = op.tiles - 1;
    bool in_place =
        tensors_overlap(ascsim_tensor_skip(dst[0], to.first), to.end - to.first + later * op.dst.step,
                        ascsim_tensor_skip(src[0], from.first), from.end - from.first + later * op.src.step);
    op.head.flags = in_place || !tiles_lie_apart(&op, to) ? UOP_SERIAL : 0;
    ISSUE(in, &op, to.origin, from.origin);
    if (in_place && in->core->device->checks && feeds_back(&op, distance(src[0], dst[0])))
        report_feedback(in);
}

static bool begin_rows(instruction *in, ascsim_site at) {
    return reorder_begin(in, at, "TransDataTo5HD", API_TransDataTo5HD);
}

void ascsim_transpose_rows(ascsim_site at, const ascsim_tensor dst[ASCSIM_TRANSPOSE_ROWS],
                           const ascsim_tensor src[ASCSIM_TRANSPOSE_ROWS], ascsim_rows_params params) {
    instruction in;
    if (begin_rows(&in, at))
        transpose_rows(&in, dst, src, params);
}

/* An address is a pointer into UB or, as on the device, an offset in it. */
static void rows_at(const instruction *in, ascsim_tensor *rows, const uint64_t *addresses, ascsim_dtype dtype,
                    uint16_t buffer) {
    const core *c = in->core;
    uint8_t *ub = c->device->memory + c->base[ASCSIM_UB];
    uint32_t size = c->profile->buffer_bytes[ASCSIM_UB];
    for (int row = 0; row < TILE_ROWS; row++) {
        uint64_t offset = addresses[row] < size ? addresses[row] : addresses[row] - (uintptr_t)ub;
        if (offset >= size)
            isa_fault(in, RULE_OUT_OF_BOUNDS, "TransDataTo5HD: entry %d of a list is no address in UB", row);
        rows[row] = (ascsim_tensor){ub + offset, {size - (uint32_t)offset}, dtype, ASCSIM_UB, buffer};
    }
}

static void transpose_addresses(const instruction *in, ascsim_dtype dtype, const uint64_t *dst,
                                const uint64_t *src, uint16_t buffer, ascsim_rows_params params) {
    ascsim_tensor to[TILE_ROWS], from[TILE_ROWS];
    rows_at(in, to, dst, dtype, buffer);
    rows_at(in, from, src, dtype, buffer);
    transpose_rows(in, to, from, params);
}

void ascsim_transpose_addresses(ascsim_site at, ascsim_dtype dtype, const uint64_t dst[ASCSIM_TRANSPOSE_ROWS],
                                const uint64_t src[ASCSIM_TRANSPOSE_ROWS], ascsim_rows_params params) {
    instruction in;
    if (begin_rows(&in, at))
        transpose_addresses(&in, dtype, dst, src, 0, params);
}

static void read_list(const instruction *in, ascsim_tensor list, uint64_t addresses[TILE_ROWS]) {
    instruction load = *in;
    load.pipe = ASCSIM_PIPE_S;
    require_blocks(in, "a list of addresses", list);
    isa_scalar_access(&load, list, addresses, TILE_ROWS * sizeof *addresses, ACCESS_READ);
}

void ascsim_transpose_listed(ascsim_site at, ascsim_dtype dtype, ascsim_tensor dst_list,
                             ascsim_tensor src_list, ascsim_rows_params params) {
    instruction in;
    if (!begin_rows(&in, at))
        return;
    uint64_t dst[TILE_ROWS], src[TILE_ROWS];
    read_list(&in, dst_list, dst);
    read_list(&in, src_list, src);
    transpose_addresses(&in, dtype, dst, src, 0, params);
}

static const uint64_t *register_pair(const instruction *in, int number) {
    const reorder_state *state = &in->core->isa.reorder;
    isa_require_range(in, "the address register", number, 0, ASCSIM_ADDRESS_REGISTERS - 2);
    require_fresh(in, state->address_origins[number], "asc_set_va_reg");
    require_fresh(in, state->address_origins[number + 1], "asc_set_va_reg for the next register too");
    return state->addresses + number * ASCSIM_ADDRESSES_PER_REGISTER;
}

void ascsim_transpose_registers(ascsim_site at, ascsim_dtype dtype, int dst_register, int src_register,
                                ascsim_rows_params params) {
    instruction in;
    if (!begin_rows(&in, at))
        return;
    const uint64_t *dst = register_pair(&in, dst_register);
    transpose_addresses(&in, dtype, dst, register_pair(&in, src_register), ASCSIM_BARE_POINTER, params);
}

void ascsim_set_address_register(ascsim_site at, int number, const void *pointers) {
    instruction in;
    if (!reorder_begin_register(&in, at, "asc_set_va_reg", API_TransDataTo5HD))
        return;
    isa_require_range(&in, "the address register", number, 0, ASCSIM_ADDRESS_REGISTERS - 1);
    if (!pointers)
        isa_fault(&in, RULE_OUT_OF_BOUNDS, "asc_set_va_reg reads its addresses through a null pointer");
    reorder_state *state = &in.core->isa.reorder;
    memcpy(state->addresses + number * ASCSIM_ADDRESSES_PER_REGISTER, pointers,
           ASCSIM_ADDRESSES_PER_REGISTER * sizeof(uint64_t));
    state->address_origins[number] = written_by(&in);
}
