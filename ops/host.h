/* The host's part of an operator: its arrays in global memory, their layouts, and the launch. */
#ifndef OPS_HOST_H
#define OPS_HOST_H

#include "common.h"

/* One call of an operator. Start with `ok` true. After a failure, every step does nothing. */
typedef struct host_call {
    ascsim_device *device;
    ascsim_error *error;
    bool ok;
    void *arrays[4];
    size_t count;
} host_call;

/* Global memory, with its slack, that lasts until host_finish. It starts as a copy of `host` unless that is
 * NULL. The size is a double so that a product of dimensions cannot wrap. */
char *host_array(host_call *call, double bytes, const void *host);
void host_fetch(host_call *call, void *host, const void *global, size_t bytes);

/* Frees the arrays, and returns whether all went well. */
bool host_finish(host_call *call);

/* A host matrix of `lines` by `depth`, and its place on the device: groups of `group` along the depth, each
 * with all its lines and then `spare_lines`. What only rounds up is zeros. Strides count elements. */
typedef struct grouping {
    ascsim_dtype dtype;
    size_t lines, depth, line_stride, depth_stride;
    size_t group, group_stride, spare_lines;
} grouping;

/* [channels][pixels] on the host, and [channels/group][pixels][group] on the device. */
grouping channel_planes(ascsim_dtype dtype, size_t channels, size_t pixels, size_t group);

void host_pack(host_call *call, void *global, const void *host, grouping g);
void host_unpack(host_call *call, void *host, const void *global, grouping g);

/* A new array with `batch` images, from [N][C][H][W] to [N][C1][H][W][C0]. */
char *host_images(host_call *call, const void *host, ascsim_dtype dtype, size_t batch, size_t channels,
                  const ascsim_fmatrix *map);

/* Turns `count` sums of the accumulator type into the host's type, in place. */
void widen_sums(void *sums, ascsim_dtype accumulator, size_t count);

/* Launches as many blocks as the product has cores, or `tiles` if that is fewer. */
bool launch_tiles(ascsim_device *device, ascsim_kernel kernel, uint64_t tiles, void *argument,
                  ascsim_error *error);

#endif
