/* A Load3D as a picture: one channel of its feature map, and its tile. */
#include "check/journal/picture.h"

#include <stdlib.h>

enum {
    MAX_SIDE = 512
};

static uint32_t read_element(core *c, uint64_t address, uint32_t bits, uint64_t index) {
    uint8_t bytes[8] = {0};
    c->device->backend->read(c->device->backend, c, address + index * bits / 8, bytes, ceil_div(bits, 8));
    return (uint32_t)load_element(bytes, bits, bits == 4 ? index % 2 : 0);
}

/* For 8-bit data and narrower, the second channel: it shows the pad register's other lane. */
static uint32_t shown_channel(const uop_img2col *op) {
    return op->bits <= 8;
}

/* A map may be declared larger than L1, as long as the tile stays inside. */
static journal_cell map_cell(core *c, const uop_img2col *op, uint32_t plane, int64_t y, int64_t x) {
    if (y < 0 || x < 0 || y >= op->height || x >= op->width)
        return (journal_cell){op->pad >> shown_channel(op) * op->bits & (uint32_t)low_bits(op->bits),
                              CELL_PADDED};
    uint64_t pixel_bytes = plane < op->planes ? BLOCK_BYTES : op->remainder * op->bits / 8;
    uint64_t offset = op->head.address[1] - c->base[ASCSIM_L1] +
                      (uint64_t)plane * op->height * op->width * BLOCK_BYTES +
                      (uint64_t)(y * op->width + x) * pixel_bytes;
    offset = op->wrap ? offset % op->wrap : offset;
    if (offset >= c->profile->buffer_bytes[ASCSIM_L1])
        return (journal_cell){0, CELL_UNDEFINED};
    return (journal_cell){read_element(c, c->base[ASCSIM_L1] + offset, op->bits, shown_channel(op)),
                          CELL_REAL};
}

/* The padded extent that windows reach along one axis, and at least the whole map. */
static uint32_t reached(uint32_t outputs, uint32_t stride, uint32_t filter, uint32_t dilation, uint32_t pad,
                        uint32_t size) {
    return MAX((outputs - 1) * stride + (filter - 1) * dilation + 1, pad + size);
}

journal_cell *picture_take(core *c, const uop_img2col *op, journal_picture *p, size_t *cell_count) {
    uint32_t c0 = 256 / op->bits,
             plane = MIN(op->k.start / (op->filter_h * op->filter_w * c0), op->planes - !op->remainder);
    uint32_t rows =
        reached(op->m.size / op->out_width, op->stride_h, op->filter_h, op->dilation_h, op->top, op->height);
    uint32_t columns =
        reached(op->out_width, op->stride_w, op->filter_w, op->dilation_w, op->left, op->width);
    p->block = c->block;
    p->channel = plane * c0 + shown_channel(op);
    p->height = op->height;
    p->width = op->width;
    p->filter_h = op->filter_h;
    p->filter_w = op->filter_w;
    p->map_rows = MIN(rows, MAX_SIDE);
    p->map_columns = MIN(columns, MAX_SIDE);
    p->map_top = (int32_t)(MIN(op->m.start / op->out_width * op->stride_h, rows - p->map_rows) - op->top);
    p->map_left =
        (int32_t)(MIN(op->m.start % op->out_width * op->stride_w, columns - p->map_columns) - op->left);
    p->m_start = op->m.start;
    p->k_start = op->k.start;
    p->rows = op->m.stored;
    p->columns = op->k.stored;
    *cell_count = (size_t)p->map_rows * p->map_columns + (size_t)p->rows * p->columns;
    journal_cell *cells = NEW(journal_cell, *cell_count), *cell = cells;
    for (int64_t y = 0; y < p->map_rows; y++)
        for (int64_t x = 0; x < p->map_columns; x++)
            *cell++ = map_cell(c, op, plane, p->map_top + y, p->map_left + x);
    for (uint32_t i = 0; i < p->rows; i++)
        for (uint32_t j = 0; j < p->columns; j++) {
            int64_t source = img2col_source(op, i, j);
            *cell++ = (journal_cell){read_element(c, op->head.address[0], op->bits, img2col_target(op, i, j)),
                                     source >= 0             ? CELL_REAL
                                     : source == IMG2COL_PAD ? CELL_PADDED
                                                             : CELL_UNDEFINED};
        }
    return cells;
}
