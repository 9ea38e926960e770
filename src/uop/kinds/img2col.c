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

/* A range of a row-major grid, as the coordinates of its ends. */
typedef struct stretch {
    range rows, columns;
} stretch;

static stretch stretch_of(range indexes, uint32_t width) {
    uint32_t first = (uint32_t)indexes.first, last = (uint32_t)indexes.last;
    return (stretch){{first / width, last / width}, {first % width, last % width}};
}

/* Widens `pixels` by those that a rectangle of outputs reads through a rectangle of taps. */
static inline void add_outputs(range *pixels, const uop_img2col *op, range rows, range columns,
                               stretch taps) {
    range y = reach(rows, taps.rows, op->stride_h, op->dilation_h, op->top, op->height);
    range x = reach(columns, taps.columns, op->stride_w, op->dilation_w, op->left, op->width);
    if (rows.first <= rows.last && y.first <= y.last && x.first <= x.last) {
        pixels->first = MIN(pixels->first, y.first * op->width + x.first);
        pixels->last = MAX(pixels->last, y.last * op->width + x.last);
    }
}

/* From the first pixel of a plane that these taps read to the last. */
static range pixels_read(const uop_img2col *op, stretch m, range tap_indexes) {
    stretch taps = stretch_of(tap_indexes, op->filter_w);
    if (taps.rows.first != taps.rows.last)
        taps.columns = (range){0, op->filter_w - 1};
    range pixels = {INT64_MAX, -1};
    int64_t first = m.rows.first, last = m.rows.last, edge = op->out_width - 1;
    add_outputs(&pixels, op, (range){first, first},
                (range){m.columns.first, first == last ? m.columns.last : edge}, taps);
    if (last > first) {
        add_outputs(&pixels, op, (range){first + 1, last - 1}, (range){0, edge}, taps);
        add_outputs(&pixels, op, (range){last, last}, (range){0, m.columns.last}, taps);
    }
    return pixels;
}

/* `columns` counts from the start of each of `planes`, which are all of one depth. */
static int add_planes(const uop_img2col *op, stretch m, range planes, range columns, region *r) {
    if (planes.first > planes.last)
        return 0;
    int64_t pixel_bytes = planes.first < op->planes ? 32 : op->remainder * op->bits / 8;
    int shift = __builtin_ctzll(pixel_bytes * 8) - __builtin_ctz(op->bits); /* from columns to taps */
    range pixels = pixels_read(op, m, (range){columns.first >> shift, columns.last >> shift});
    if (pixels.last < 0)
        return 0;
    int64_t plane_bytes = (int64_t)op->height * op->width * 32;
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
    uint32_t columns = op->filter_h * op->filter_w * (256 / op->bits);
    stretch m = stretch_of(axis_range(&op->m), op->out_width), k = stretch_of(axis_range(&op->k), columns);
    /* Planes that the tile covers in part come apart from those between them. */
    range whole = {k.rows.first + (k.columns.first > 0), k.rows.last - (k.columns.last < columns - 1)};
    int count = 0;
    if (k.rows.first == k.rows.last) {
        count = add_planes(op, m, k.rows, k.columns, regions);
    } else {
        count += add_planes(op, m, (range){k.rows.first, whole.first - 1},
                            (range){k.columns.first, columns - 1}, regions);
        count += add_planes(op, m, whole, (range){0, columns - 1}, regions + count);
        count += add_planes(op, m, (range){whole.last + 1, k.rows.last}, (range){0, k.columns.last},
                            regions + count);
    }
    for (int i = 0; op->wrap && i < count; i++)
        if (regions[i].address - op->head.address[1] + op->wrap_offset + region_span(&regions[i]).end >
            op->wrap) {
            region_start(regions, &op->head, 1, ACCESS_READ, -(int64_t)op->wrap_offset, op->wrap)
                ->approximate = true;
            return 1;
        }
    return count;
}

int img2col_footprint(const uop_img2col *op, region *regions) {
    uint32_t rows = op->transposed ? op->k.stored : op->m.stored;
    uint32_t across = (op->transposed ? op->m.stored : op->k.stored) * op->bits / 256;
    region *r = regions;
    if (rows >= 16)
        region_repeat(
            region_repeat(region_start(r++, &op->head, 0, ACCESS_WRITE, 0, 512), rows / 16, op->row_stride),
            across, op->column_stride);
    if (rows % 16)
        region_repeat(region_start(r++, &op->head, 0, ACCESS_WRITE, (int64_t)(rows / 16) * op->row_stride,
                                   (uint64_t)(rows % 16) * 32),
                      across, op->column_stride);
    return (int)(r - regions) + source_regions(op, r);
}
