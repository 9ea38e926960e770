#include "host.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static inline void pack_sized(uint8_t *packed, const uint8_t *host, size_t size, grouping g) {
    for (size_t first = 0; first < g.depth; first += g.group, packed += g.group_stride * size)
        for (size_t line = 0; line < g.lines; line++)
            for (size_t i = 0; i < MIN(g.group, g.depth - first); i++)
                memcpy(packed + (line * g.group + i) * size, host + (line * g.line_stride + (first + i) * g.depth_stride) * size, size);
}

void pack(void *packed, const void *host, ascsim_dtype dtype, grouping g) {
    uint32_t size = element_bytes(dtype);
    if (size == 1)
        pack_sized(packed, host, 1, g);
    else if (size == 2)
        pack_sized(packed, host, 2, g);
    else
        pack_sized(packed, host, 4, g);
}

void unpack(void *host, ascsim_dtype host_dtype, const void *packed, ascsim_dtype dtype, grouping g) {
    for (size_t first = 0; first < g.depth; first += g.group)
        for (size_t line = 0; line < g.lines; line++)
            for (size_t i = 0, from = first / g.group * g.group_stride + line * g.group; i < MIN(g.group, g.depth - first); i++) {
                size_t to = line * g.line_stride + (first + i) * g.depth_stride;
                if (dtype == host_dtype && element_bytes(dtype) == 4)
                    memcpy((uint32_t *)host + to, (const uint32_t *)packed + from + i, 4);
                else
                    ascsim_array_set(host, to, ascsim_value_of(host_dtype, ascsim_value_number(ascsim_array_get(packed, dtype, from + i))));
            }
}

/* The size is a double, so that a product of dimensions cannot wrap. */
bool stage_open(staged *s, ascsim_device *device, double bytes) {
    s->bytes = (size_t)MIN(bytes, 0x1p60);
    s->global = ascsim_malloc(HERE, device, s->bytes);
    s->host = s->global ? NEW(uint8_t, s->bytes) : NULL;
    return s->global;
}

bool stage_upload(const staged *s, ascsim_device *device) {
    return ascsim_upload(HERE, device, s->global, s->host, s->bytes);
}

bool stage_download(const staged *s, ascsim_device *device) {
    return ascsim_download(HERE, device, s->host, s->global, s->bytes);
}

void stage_close(staged *s, ascsim_device *device) {
    ascsim_free(HERE, device, s->global);
    free(s->host);
}

bool fail_with_diagnostic(const ascsim_device *device, ascsim_error *error) {
    for (size_t i = 0; ascsim_diagnostic_at(device, i); i++) {
        const ascsim_diagnostic *d = ascsim_diagnostic_at(device, i);
        if (d->severity == ASCSIM_ERROR)
            return fail(error, "%s [%s]", d->message, d->rule);
    }
    return fail(error, "the launch failed");
}

bool launch_tiles(ascsim_device *device, ascsim_kernel kernel, uint64_t tiles, void *argument, ascsim_error *error) {
    uint32_t cores = ascsim_core_count(ascsim_device_profile(device), kernel.type);
    return ascsim_launch(HERE, device, &kernel, (uint32_t)MIN(tiles, cores), argument) || fail_with_diagnostic(device, error);
}

void accumulate(accumulator *sum, ascsim_value a, ascsim_value b) {
    if (ascsim_dtype_is_integer(a.dtype))
        sum->whole += (int64_t)(ascsim_value_number(a) * ascsim_value_number(b));
    else
        sum->real = fmaf((float)ascsim_value_number(a), (float)ascsim_value_number(b), sum->real);
}

ascsim_value accumulated(const accumulator *sum, ascsim_dtype dtype) {
    return ascsim_value_of(host_result_type(dtype), ascsim_dtype_is_integer(dtype) ? (double)sum->whole : sum->real);
}
