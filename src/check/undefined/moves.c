/* Undefined bytes through copies, fills, transpositions and image loads. */
#include "check/undefined/undefined.h"
#include "uop/kinds/accumulate.h"
#include "uop/kinds/copy.h"
#include "uop/kinds/fill.h"
#include "uop/kinds/fractal_transpose.h"
#include "uop/kinds/image.h"
#include "uop/kinds/transpose.h"

#include <string.h>

enum {
    RESULT_BYTES = 8 /* at most: a value and its index */
};

/* A tail is the undefined end of a whole block of the source that starts with data. */
static void find_tails(uint64_t source, const tag *tags, uint64_t bytes, tail_kind *tails) {
    memset(tails, TAIL_NONE, bytes);
    for (uint64_t block = -source % BLOCK_BYTES; block + BLOCK_BYTES <= bytes; block += BLOCK_BYTES)
        for (uint64_t i = block + BLOCK_BYTES - 1; !tags[block] && tags[i]; i--)
            tails[i] = TAIL_OF_DATA;
}

static void copy_tags(flow *f, const uop_copy *op, uint64_t dst, uint64_t src, uint64_t bytes) {
    tag tags[TAG_CHUNK];
    tail_kind tails[TAG_CHUNK];
    flow_read(f, is_global(f, 1), src, bytes, tags);
    if (is_global(f, 0))
        find_tails(src, tags, bytes, tails);
    if (is_global(f, 0) && op->run == BLOCK_BYTES && !op->loops.dims && tails[RESULT_BYTES])
        memset(tails, TAIL_OF_RESULT, BLOCK_BYTES);
    flow_write(f, dst, bytes, tags, tails);
}

void follow_copy(flow *f, const uop_copy *op) {
    if (!is_global(f, 0) && !is_global(f, 1)) {
        flow_move(f, &op->head);
        return;
    }
    const shadow *target = is_global(f, 0) ? &f->checker->global : &f->checker->chip;
    for (uint64_t step = 0, steps = loops_total(&op->loops); step < steps; step++) {
        uint64_t dst = op->head.address[0] + (uint64_t)loops_offset(&op->loops, op->dst_stride, step);
        uint64_t src = op->head.address[1] + (uint64_t)loops_offset(&op->loops, op->src_stride, step);
        for (uint64_t done = 0, bytes; done < op->run; done += bytes) {
            bytes = shadow_defined_bytes(target, src + done, op->run - done);
            bytes -= done + bytes < op->run ? bytes % BLOCK_BYTES : 0;
            if (bytes)
                shadow_set(target, dst + done, bytes, TAG_DEFINED);
            else
                copy_tags(f, op, dst + done, src + done, bytes = MIN(op->run - done, TAG_CHUNK));
        }
    }
}

/* Elements that were undefined before keep the store that made them so. */
void flow_combine(flow *f, uint64_t address, uint64_t bytes, uint32_t size, const tag *tags,
                  const tail_kind *tails) {
    tag before[TAG_CHUNK], held[TAG_CHUNK], joined[sizeof(uint64_t)];
    pthread_mutex_lock(&f->checker->atomics_lock);
    shadow_read(&f->checker->global, address, bytes, before);
    global_read(f, address, bytes, held);
    for (uint64_t i = 0; i < bytes; i += size) {
        tag added = first_undefined(tags + i, size);
        if (first_undefined(before + i, size) >= TAG_NAMED || (!added && !first_undefined(before + i, size)))
            continue;
        memset(joined, added ? added : first_undefined(held + i, size), size);
        global_write(f, address + i, size, joined, tails + i);
    }
    pthread_mutex_unlock(&f->checker->atomics_lock);
}

void follow_accumulate(flow *f, const uop_accumulate *op) {
    uint32_t size = ascsim_dtype_bits((ascsim_dtype)op->dtype) / 8;
    tag tags[TAG_CHUNK];
    tail_kind tails[TAG_CHUNK];
    for (uint64_t step = 0, steps = loops_total(&op->loops); step < steps; step++) {
        uint64_t dst = op->head.address[0] + (uint64_t)loops_offset(&op->loops, op->dst_stride, step);
        uint64_t src = op->head.address[1] + (uint64_t)loops_offset(&op->loops, op->src_stride, step);
        for (uint64_t done = 0; done < op->run; done += TAG_CHUNK) {
            uint64_t bytes = MIN(op->run - done, TAG_CHUNK);
            flow_read(f, is_global(f, 1), src + done, bytes, tags);
            find_tails(src + done, tags, bytes, tails);
            flow_combine(f, dst + done, bytes, size, tags, tails);
        }
    }
}

/* No instruction leaves filler in global memory. */
void follow_fill(flow *f, const uop_fill *op) {
    origin_kind kind = f->e->pipe == ASCSIM_PIPE_V ? ORIGIN_SCRATCH : ORIGIN_FILLER;
    flow_set_result(f, op->undefined && !is_global(f, 0) ? tag_of_call(f, kind) : TAG_DEFINED);
}

void follow_transpose(flow *f, const uop_transpose *op) {
    flow_move(f, &op->head);
}

/* A byte of the result takes its halves from two rows. */
static void transpose_nibbles(const tag *src, tag *dst, const uop_fractal_transpose *op) {
    for (uint32_t row = 0; row < 4 * FRACTAL_ROWS; row++)
        for (uint32_t byte = 0; byte < BLOCK_BYTES; byte++) {
            const tag *upper = src + byte / 8 * op->src_part + byte % 8 * 2 * BLOCK_BYTES + row / 2;
            dst[row / FRACTAL_ROWS * op->dst_part + row % FRACTAL_ROWS * BLOCK_BYTES + byte] =
                upper[BLOCK_BYTES] ? upper[0] : TAG_DEFINED;
        }
}

void follow_fractal_transpose(flow *f, const uop_fractal_transpose *op) {
    if (op->bits != 4) {
        flow_move(f, &op->head);
        return;
    }
    tag *tags = flow_open(f);
    for (uint32_t outer = 0; outer < op->count[1]; outer++)
        for (uint32_t inner = 0; inner < op->count[0]; inner++)
            transpose_nibbles(
                tags + op->head.address[1] + inner * op->src_stride[0] + outer * op->src_stride[1],
                tags + op->head.address[0] + inner * op->dst_stride[0] + outer * op->dst_stride[1], op);
    flow_close(f);
}

static tag pixel_tag(const flow *f, const uop_image *op, uint64_t x, uint64_t y) {
    tag found =
        flow_first(f, true, op->head.address[1] + y * op->pitch + x * op->pixel_bytes, op->pixel_bytes);
    return found || !op->has_chroma
               ? found
               : flow_first(f, true, op->head.address[2] + y / 2 * op->pitch + x / 2 * 2, 2);
}

/* A pixel is undefined as a whole. */
void follow_image(flow *f, const uop_image *op) {
    uint64_t width = image_extent(op->across), size = ascsim_dtype_bits((ascsim_dtype)op->dtype) / 8;
    flow_set_result(f, TAG_DEFINED);
    for (uint64_t pixel = 0; pixel < width * image_extent(op->down); pixel++) {
        int32_t x = image_source_index(op->across, op->pad_mode, (int32_t)(pixel % width));
        int32_t y = image_source_index(op->down, op->pad_mode, (int32_t)(pixel / width));
        if (x >= 0 && y >= 0)
            shadow_set(&f->checker->chip, op->head.address[0] + pixel * op->padded_channels * size,
                       op->channels * size, pixel_tag(f, op, (uint64_t)x, (uint64_t)y));
    }
}
