/* The tiling of conv2d, which its kernel and its host side share. */
#ifndef OPS_CONV2D_H
#define OPS_CONV2D_H

#include "cube.h"

/* A tile is `rows` by `columns` output pixels: whole rows of the output, or a part of one. */
typedef struct conv2d_job {
    ascsim_conv2d_params p;
    cube_plan plan;
    uint32_t out_height, out_width, planes, padded_out_channels;
    uint32_t rows, columns;
    ascsim_window window;   /* the whole filter or, if that is too large for a load, one tap of it */
    uint32_t planes_in_l1;  /* at a time */
    bool v1, with_stride;
    const void *x, *w;
    void *y;
} conv2d_job;

/* How many input pixels `outputs` neighbouring outputs span. */
static inline uint64_t span(uint64_t outputs, uint64_t stride, uint64_t filter, uint64_t dilation) {
    return (outputs - 1) * stride + (filter - 1) * dilation + 1;
}

static inline uint64_t conv2d_tile_count(const conv2d_job *job) {
    return job->p.batch * ceil_div(job->out_height, job->rows) * ceil_div(job->out_width, job->columns) *
           ceil_div(job->padded_out_channels, job->plan.n);
}

void conv2d_kernel(void *job);

#endif
