/* Undefined bytes through Load3D, matrix products and the way out of L0C. */
#include "check/undefined/undefined.h"
#include "uop/kinds/drain.h"
#include "uop/kinds/img2col.h"
#include "uop/kinds/mmad.h"

#include <stdlib.h>
#include <string.h>

typedef struct index_range {
    uint32_t first, end;
} index_range;

/* Sets the tags of a rectangle of the destination, whose rows are those of its fractals. */
static void mark_tile(const flow *f, const uop_img2col *op, index_range rows, index_range columns,
                      tag value) {
    uint32_t first = (columns.first * op->bits + 7) / 8, end = columns.end * op->bits / 8;
    for (uint32_t byte = first, bytes; byte < end; byte += bytes) {
        bytes = MIN(end - byte, BLOCK_BYTES - byte % BLOCK_BYTES);
        uint64_t top =
            op->head.address[0] + (uint64_t)(byte / BLOCK_BYTES) * op->column_stride + byte % BLOCK_BYTES;
        for (uint32_t row = rows.first, count; row < rows.end; row += count) {
            count = bytes < BLOCK_BYTES ? 1 : MIN(rows.end - row, FRACTAL_ROWS - row % FRACTAL_ROWS);
            shadow_set(&f->checker->chip,
                       top + (uint64_t)(row / FRACTAL_ROWS) * op->row_stride +
                           row % FRACTAL_ROWS * BLOCK_BYTES,
                       (uint64_t)count * bytes, value);
        }
    }
}

static void mark_past_places(const flow *f, const uop_img2col *op, const img2col_axis *axis,
                             origin_kind kind) {
    bool along_rows = (axis == &op->m) != (op->transposed != 0);
    index_range all = {0, axis == &op->m ? op->k.stored : op->m.stored};
    for (index_range past = {0, 0}; past.end < axis->stored;) {
        past.first = past.end;
        while (past.first < axis->stored && img2col_place(axis, past.first) != axis->size)
            past.first++;
        past.end = past.first;
        while (past.end < axis->stored && img2col_place(axis, past.end) == axis->size)
            past.end++;
        if (past.first < past.end)
            mark_tile(f, op, along_rows ? past : all, along_rows ? all : past, tag_of_call(f, kind));
    }
}

static bool axis_overruns(const img2col_axis *axis) {
    return axis->step < axis->piece || img2col_place(axis, axis->stored - 1) == axis->size;
}

bool img2col_overruns(const uop_img2col *op) {
    return axis_overruns(&op->m) || axis_overruns(&op->k);
}

void follow_img2col(flow *f, const uop_img2col *op) {
    if (f->tainted) {
        uop_img2col on_tags = *op;
        on_tags.pad = TAG_DEFINED;
        flow_move(f, &on_tags.head);
    } else {
        flow_set_result(f, TAG_DEFINED);
    }
    if (axis_overruns(&op->m))
        mark_past_places(f, op, &op->m, ORIGIN_PAST_ROWS);
    if (axis_overruns(&op->k))
        mark_past_places(f, op, &op->k, ORIGIN_PAST_COLUMNS);
}

/* The rows of A or the columns of B, or their scales. */
typedef struct line_set {
    int operand;
    mmad_lines layout;
    uint32_t piece, lines, bytes;
    const bool *ignored; /* if not NULL, which bytes of a line do not matter */
} line_set;

static uint64_t line_address(const uop_mmad *op, const line_set *set, uint32_t line, uint32_t byte) {
    return op->head.address[set->operand] + mmad_offset(set->layout, set->piece, line, byte);
}

static tag piece_tag(const flow *f, const uop_mmad *op, const line_set *set, uint32_t line, uint32_t byte) {
    uint32_t bytes = MIN(set->piece, set->bytes - byte);
    tag tags[BLOCK_BYTES];
    if (shadow_is_plain(&f->checker->chip, line_address(op, set, line, byte), bytes))
        return TAG_DEFINED;
    flow_read(f, false, line_address(op, set, line, byte), bytes, tags);
    for (uint32_t i = 0; i < bytes; i++)
        if (tags[i] && !(set->ignored && set->ignored[byte + i]))
            return tags[i];
    return TAG_DEFINED;
}

/* Gives each line that has no tag yet that of its first undefined byte. */
static void tag_lines(const flow *f, const uop_mmad *op, const line_set *set, tag *tags) {
    if (!(f->tainted >> set->operand & 1))
        return;
    for (uint32_t group = 0; group < set->lines; group += FRACTAL_ROWS) {
        uint32_t lines = MIN(set->lines - group, FRACTAL_ROWS);
        for (uint32_t byte = 0; byte < set->bytes; byte += set->piece) {
            if (shadow_is_plain(&f->checker->chip, line_address(op, set, group, byte),
                                (uint64_t)lines * set->piece))
                continue;
            for (uint32_t line = group; line < group + lines; line++)
                tags[line] = tags[line] ? tags[line] : piece_tag(f, op, set, line, byte);
        }
    }
}

/* For each byte of a line, whether it is a defined 0 in every line. The caller frees the result. */
static bool *zero_depths(const flow *f, const uop_mmad *op, const line_set *set) {
    bool *zero = NEW(bool, set->bytes);
    for (uint32_t byte = 0; byte < set->bytes; byte++) {
        zero[byte] = true;
        for (uint32_t line = 0; zero[byte] && line < set->lines; line++) {
            uint64_t address = line_address(op, set, line, byte);
            zero[byte] =
                !f->checker->device->memory[address] && shadow_defined_bytes(&f->checker->chip, address, 1);
        }
    }
    return zero;
}

/* An integer times 0 is 0; a float may be NaN. Padding along k shows in every line, so also in the first. */
static void tag_factor(const flow *f, const uop_mmad *op, line_set set, const line_set *other, tag *tags) {
    tag_lines(f, op, &set, tags);
    if (!ascsim_dtype_is_integer((ascsim_dtype)op->c_type) || op->form != MMAD_PLAIN || !tags[0])
        return;
    bool *zero = zero_depths(f, op, other);
    set.ignored = zero;
    memset(tags, TAG_DEFINED, set.lines);
    tag_lines(f, op, &set, tags);
    free(zero);
}

static void tag_factors(const flow *f, const uop_mmad *op, tag *rows, tag *columns) {
    uint32_t bytes = (op->k * ascsim_dtype_bits((ascsim_dtype)op->a_type) + 7) / 8;
    line_set a = {MMAD_A, op->a, BLOCK_BYTES, op->m, bytes};
    line_set b = {MMAD_B, op->b, BLOCK_BYTES, op->n, op->form == MMAD_SPARSE ? bytes / 2 : bytes};
    tag_factor(f, op, a, &b, rows);
    tag_factor(f, op, b, &a, columns);
    if (op->form == MMAD_SCALED) {
        tag_lines(f, op, &(line_set){MMAD_A_SCALES, op->a_scales, 2, op->m, op->k / 32}, rows);
        tag_lines(f, op, &(line_set){MMAD_B_SCALES, op->b_scales, 2, op->n, op->k / 32}, columns);
    } else if (op->form == MMAD_SPARSE) {
        mmad_lines indexes = {op->b.group_stride / 4, op->b.piece_stride / 4};
        tag_lines(f, op, &(line_set){MMAD_B_INDEXES, indexes, 8, op->n, (op->k + 7) / 8}, columns);
    }
}

/* Marks the undefined rows and columns of one group of 16 columns of C. */
static void mark_group(const flow *f, const uop_mmad *op, uint32_t first, const tag *rows,
                       const tag *columns) {
    const shadow *s = &f->checker->chip;
    uint64_t size = ascsim_dtype_bits((ascsim_dtype)op->c_type) / 8, pitch = FRACTAL_ROWS * size;
    uint64_t top = op->head.address[MMAD_C] + (uint64_t)(first / FRACTAL_ROWS) * op->c_stride;
    uint32_t width = MIN(op->n - first, FRACTAL_ROWS);
    for (uint32_t row = 0; row < op->m; row++)
        if (rows[row])
            shadow_set(s, top + row * pitch, width * size, rows[row]);
    for (uint32_t column = 0, count; column < width; column += count) {
        tag value = columns[first + column];
        count = (uint32_t)same_tags(columns + first + column, width - column);
        for (uint32_t row = 0; value && row < op->m; row++)
            shadow_set(s, top + row * pitch + column * size, count * size, value);
    }
}

void follow_mmad(flow *f, const uop_mmad *op) {
    if (f->tainted == 1u << MMAD_C)
        return;
    uint64_t size = ascsim_dtype_bits((ascsim_dtype)op->c_type) / 8;
    tag *rows = NEW(tag, op->m + op->n), *columns = rows + op->m;
    tag_factors(f, op, rows, columns);
    for (uint32_t column = 0; (f->tainted >> MMAD_BIAS & 1) && column < op->n; column++)
        if (!columns[column])
            columns[column] = flow_first(f, false, op->head.address[MMAD_BIAS] + column * size, size);
    if (op->start != MMAD_FROM_C)
        flow_set_result(f, TAG_DEFINED);
    for (uint32_t first = 0; first < op->n; first += FRACTAL_ROWS)
        mark_group(f, op, first, rows, columns);
    free(rows);
}

/* Elements of one row that lie in one group of columns on both sides. */
typedef struct segment {
    uint32_t matrix, row, column, count;
} segment;

static uint32_t element_size(const drain_layout *layout) {
    return ascsim_dtype_bits((ascsim_dtype)layout->dtype) / 8;
}

static tag source_tag(const flow *f, const uop_drain *op, uint32_t matrix, uint32_t row, uint32_t column) {
    return flow_first(f, false,
                      op->head.address[DRAIN_SRC] + (uint64_t)drain_offset(&op->src, matrix, row, column),
                      element_size(&op->src));
}

static tag parameter_tag(const flow *f, const uop_drain *op, uint32_t row, uint32_t column) {
    uint64_t scale_bytes = op->scaling == DRAIN_WORD_BY_COLUMN ? 8 : 2;
    tag found = TAG_DEFINED;
    if (f->tainted >> DRAIN_SCALES & 1)
        found = flow_first(f, false, op->head.address[DRAIN_SCALES] + column * scale_bytes, scale_bytes);
    if (!found && (f->tainted >> DRAIN_ADDEND & 1))
        found = flow_first(f, false,
                           op->head.address[DRAIN_ADDEND] + (uint64_t)(column / 16) * op->addend_stride +
                               ((uint64_t)row * 16 + column % 16) * 2,
                           2);
    return found;
}

static void segment_tags(const flow *f, const uop_drain *op, segment at, tag *elements) {
    uint32_t size = element_size(&op->src);
    uint64_t src =
        op->head.address[DRAIN_SRC] + (uint64_t)drain_offset(&op->src, at.matrix, at.row, at.column);
    tag bytes[FRACTAL_ROWS * sizeof(uint32_t)];
    bool together = op->src.column == size;
    if (together)
        flow_read(f, false, src, (uint64_t)at.count * size, bytes);
    for (uint32_t i = 0; i < at.count; i++) {
        elements[i] = together ? first_undefined(bytes + i * size, size)
                               : source_tag(f, op, at.matrix, at.row, at.column + i);
        if (!elements[i] && f->tainted >> DRAIN_SCALES)
            elements[i] = parameter_tag(f, op, at.row, at.column + i);
    }
}

/* The tails of a fractal that starts with data are its last rows or columns, in a size rounded up to it. */
static bool is_tail(const flow *f, const uop_drain *op, segment at, const tag *elements) {
    uint32_t top = at.row - at.row % FRACTAL_ROWS, left = at.column - at.column % FRACTAL_ROWS;
    return elements[at.count - 1] && !source_tag(f, op, at.matrix, top, left) &&
           !parameter_tag(f, op, top, left) &&
           (source_tag(f, op, at.matrix, at.row, left) ? op->rows : op->columns) % FRACTAL_ROWS == 0;
}

static void drain_segment(flow *f, const uop_drain *op, segment at) {
    uint32_t size = element_size(&op->dst), piece = op->dst.column == size ? at.count : 1;
    tag elements[FRACTAL_ROWS], tags[FRACTAL_ROWS * sizeof(uint32_t)];
    tail_kind tails[sizeof tags];
    segment_tags(f, op, at, elements);
    if (!op->atomic && all_defined(elements, at.count))
        return;
    for (uint32_t i = 0; i < at.count * size; i++)
        tags[i] = elements[i / size];
    memset(tails, is_global(f, DRAIN_DST) && is_tail(f, op, at, elements) ? TAIL_OF_DATA : TAIL_NONE,
           sizeof tails);
    for (uint32_t i = 0; i < at.count; i += piece) {
        uint64_t dst =
            op->head.address[DRAIN_DST] + (uint64_t)drain_offset(&op->dst, at.matrix, at.row, at.column + i);
        if (op->atomic)
            flow_combine(f, dst, (uint64_t)piece * size, size, tags + i * size, tails);
        else
            flow_write(f, dst, (uint64_t)piece * size, tags + i * size, tails);
    }
}

static bool is_plain(const flow *f, const uop_drain *op, segment at) {
    uint64_t src =
        op->head.address[DRAIN_SRC] + (uint64_t)drain_offset(&op->src, at.matrix, at.row, at.column);
    return f->tainted == 1u << DRAIN_SRC && op->src.column == element_size(&op->src) &&
           shadow_is_plain(&f->checker->chip, src, (uint64_t)(at.count * op->src.column));
}

void follow_drain(flow *f, const uop_drain *op) {
    if (!op->atomic)
        flow_set_result(f, TAG_DEFINED);
    for (segment at = {0}; at.matrix < op->matrices; at.matrix++)
        for (at.column = 0; at.column < op->columns; at.column += at.count) {
            at.count = MIN(op->columns - at.column, FRACTAL_ROWS - at.column % FRACTAL_ROWS);
            at.count = MIN(at.count, op->src.width - at.column % op->src.width);
            at.count = MIN(at.count, op->dst.width - at.column % op->dst.width);
            for (at.row = 0; at.row < op->rows; at.row++)
                if (!is_plain(f, op, at))
                    drain_segment(f, op, at);
        }
}
