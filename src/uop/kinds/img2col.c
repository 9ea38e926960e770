#include "uop/kinds/img2col.h"

#include "base/base.h"
#include "uop/region.h"

typedef struct range {
    int64_t first, last;
} range;

static range axis_range(const img2col_axis *axis) {
    return (range){axis->start, MIN(img2col_place(axis, axis->extent - 1), axis->size - 1)};
}

/* The coordinates that outputs `out` reach through taps `tap`, within the map. */
static range reach(range out, range tap, uint32_t stride, uint32_t dilation, uint32_t pad, uint32_t size) {
    return (range){MAX(out.first * stride + tap.first * dilation - pad, 0),
                   MIN(out.last * stride + tap.last * dilation - pad, (int64_t)size - 1)};
}

/* Widens `pixels` by those that a rectangle of outputs reads. */
static void add_outputs(range *pixels, const uop_img2col *op, range rows, range columns, range taps) {
    range tap_rows = {taps.first / op->filter_w, taps.last / op->filter_w};
    range tap_columns = tap_rows.first == tap_rows.last ? (range){taps.first % op->filter_w, taps.last % op->filter_w}
                                                        : (range){0, op->filter_w - 1};
    range y = reach(rows, tap_rows, op->stride_h, op->dilation_h, op->top, op->height);
    range x = reach(columns, tap_columns, op->stride_w, op->dilation_w, op->left, op->width);
    if (rows.first <= rows.last && y.first <= y.last && x.first <= x.last) {
        pixels->first = MIN(pixels->first, y.first * op->width + x.first);
        pixels->last = MAX(pixels->last, y.last * op->width + x.last);
    }
}

/* From the first pixel of a plane that these taps read to the last. */
static range pixels_read(const uop_img2col *op, range taps) {
    range m = axis_range(&op->m), pixels = {INT64_MAX, -1};
    int64_t width = op->out_width, first = m.first / width, last = m.last / width;
    add_outputs(&pixels, op, (range){first, first}, (range){m.first % width, first == last ? m.last % width : width - 1}, taps);
    if (last > first) {
        add_outputs(&pixels, op, (range){first + 1, last - 1}, (range){0, width - 1}, taps);
        add_outputs(&pixels, op, (range){last, last}, (range){0, m.last % width}, taps);
    }
    return pixels;
}

/* `columns` counts from the start of each of `planes`, which are all of one depth. */
static int add_planes(const uop_img2col *op, range planes, range columns, region *r) {
    int64_t depth = planes.first < op->planes ? 256 / op->bits : op->remainder;
    if (planes.first > planes.last)
        return 0;
    range pixels = pixels_read(op, (range){columns.first / depth, columns.last / depth});
    if (pixels.last < 0)
        return 0;
    int64_t pixel_bytes = depth * op->bits / 8, plane_bytes = (int64_t)op->height * op->width * 32;
    region_start(r, &op->head, 1, ACCESS_READ, planes.first * plane_bytes + pixels.first * pixel_bytes,
                 (pixels.last - pixels.first + 1) * pixel_bytes);
    if (planes.last > planes.first)
        region_repeat(r, planes.last - planes.first + 1, plane_bytes);
    r->approximate = op->m.step > op->m.piece || op->k.step > op->k.piece;
    return 1;
}

static int source_regions(const uop_img2col *op, region *regions) {
    if (op->m.start >= op->m.size || op->k.start >= op->k.size)
        return 0;
    range k = axis_range(&op->k);
    int64_t columns = (int64_t)op->filter_h * op->filter_w * (256 / op->bits);
    int64_t first = k.first / columns, last = k.last / columns;
    int count = add_planes(op, (range){first, first}, (range){k.first % columns, first == last ? k.last % columns : columns - 1}, regions);
    if (last > first) {
        count += add_planes(op, (range){first + 1, last - 1}, (range){0, columns - 1}, regions + count);
        count += add_planes(op, (range){last, last}, (range){0, k.last % columns}, regions + count);
    }
    for (int i = 0; op->wrap && i < count; i++)
        if (regions[i].address - op->head.address[1] + op->wrap_offset + region_span(&regions[i]).end > op->wrap) {
            region_start(regions, &op->head, 1, ACCESS_READ, -(int64_t)op->wrap_offset, op->wrap)->approximate = true;
            return 1;
        }
    return count;
}

int img2col_footprint(const uop_img2col *op, region *regions) {
    uint32_t rows = op->transposed ? op->k.stored : op->m.stored;
    uint32_t across = (op->transposed ? op->m.stored : op->k.stored) * op->bits / 256;
    region *r = regions;
    if (rows >= 16)
        region_repeat(region_repeat(region_start(r++, &op->head, 0, ACCESS_WRITE, 0, 512), rows / 16, op->row_stride),
                      across, op->column_stride);
    if (rows % 16)
        region_repeat(region_start(r++, &op->head, 0, ACCESS_WRITE, (int64_t)(rows / 16) * op->row_stride, (uint64_t)(rows % 16) * 32),
                      across, op->column_stride);
    return (int)(r - regions) + source_regions(op, r);
}
