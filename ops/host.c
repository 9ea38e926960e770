#include "host.h"
#include "matrix.h"

#include <stdlib.h>
#include <string.h>

/* Arrays are packed a piece at a time, so that the piece stays in the cache. */
enum {
    PIECE_BYTES = 64 << 10
};

static bool fail_with_diagnostic(const ascsim_device *device, ascsim_error *error) {
    for (size_t i = 0; ascsim_diagnostic_at(device, i); i++) {
        const ascsim_diagnostic *d = ascsim_diagnostic_at(device, i);
        if (d->severity == ASCSIM_ERROR)
            return fail(error, "%s [%s]", d->message, d->rule);
    }
    return fail(error, "the launch failed");
}

static void expect(host_call *call, bool done) {
    call->ok = call->ok && (done || fail_with_diagnostic(call->device, call->error));
}

char *host_array(host_call *call, double bytes, const void *host) {
    if (!call->ok)
        return NULL;
    size_t size = (size_t)MIN(bytes, 0x1p60);
    char *array = call->arrays[call->count++] = ascsim_malloc(HERE, call->device, size + ASCSIM_OP_SLACK);
    expect(call, array && ascsim_memset(HERE, call->device, array + size, 0, ASCSIM_OP_SLACK) &&
                     (!host || ascsim_upload(HERE, call->device, array, host, size)));
    return array;
}

void host_fetch(host_call *call, void *host, const void *global, size_t bytes) {
    expect(call, call->ok && ascsim_download(HERE, call->device, host, global, bytes));
}

bool host_finish(host_call *call) {
    while (call->count)
        ascsim_free(HERE, call->device, call->arrays[--call->count]);
    return call->ok;
}

grouping channel_planes(ascsim_dtype dtype, size_t channels, size_t pixels, size_t group) {
    return (grouping){dtype, pixels, channels, 1, pixels, group, pixels * group};
}

static view host_view(const void *host, grouping g) {
    return (view){(char *)host, g.line_stride * element_bytes(g.dtype),
                  g.depth_stride * element_bytes(g.dtype)};
}

static size_t lines_a_piece(grouping g) {
    return MIN(g.lines + g.spare_lines, ceil_div(PIECE_BYTES, g.group * element_bytes(g.dtype)));
}

static view new_piece(grouping g) {
    size_t size = element_bytes(g.dtype);
    return (view){must(malloc(lines_a_piece(g) * g.group * size)), g.group * size, size};
}

static size_t device_offset(grouping g, size_t line, size_t depth) {
    return (depth / g.group * g.group_stride + line * g.group) * element_bytes(g.dtype);
}

void host_pack(host_call *call, void *global, const void *host, grouping g) {
    if (!call->ok)
        return;
    view piece = new_piece(g);
    for (size_t line = 0, total = g.lines + g.spare_lines; line < total; line += lines_a_piece(g))
        for (size_t depth = 0; call->ok && depth < g.depth; depth += g.group) {
            size_t lines = MIN(lines_a_piece(g), total - line),
                   real = MIN(lines, g.lines - MIN(line, g.lines));
            size_t columns = MIN(g.group, g.depth - depth);
            if (real < lines || columns < g.group)
                memset(piece.data, 0, lines * piece.row);
            if (real)
                copy_matrix(piece, view_from(host_view(host, g), line, depth), real, columns, piece.column);
            expect(call, ascsim_upload(HERE, call->device, (char *)global + device_offset(g, line, depth),
                                       piece.data, lines * piece.row));
        }
    free(piece.data);
}

void host_unpack(host_call *call, void *host, const void *global, grouping g) {
    if (!call->ok)
        return;
    view piece = new_piece(g);
    for (size_t line = 0; line < g.lines; line += lines_a_piece(g))
        for (size_t depth = 0; call->ok && depth < g.depth; depth += g.group) {
            size_t lines = MIN(lines_a_piece(g), g.lines - line), columns = MIN(g.group, g.depth - depth);
            view to = view_from(host_view(host, g), line, depth);
            host_fetch(call, piece.data, (const char *)global + device_offset(g, line, depth),
                       lines * piece.row);
            if (g.depth_stride == 1)
                copy_matrix(to, piece, lines, columns, piece.column);
            else
                copy_matrix(transposed(to), transposed(piece), columns, lines, piece.column);
        }
    free(piece.data);
}

char *host_images(host_call *call, const void *host, ascsim_dtype dtype, size_t batch, size_t channels,
                  const ascsim_fmatrix *map) {
    size_t pixels = (size_t)map->height * map->width, planes = ceil_div(channels, c0_of(dtype));
    char *images = host_array(call, (double)batch * (double)planes * (double)pixels * BLOCK, NULL);
    for (size_t n = 0; call->ok && n < batch; n++)
        host_pack(call, images + n * planes * pixels * BLOCK,
                  (const char *)host + n * channels * pixels * element_bytes(dtype),
                  channel_planes(dtype, channels, pixels, c0_of(dtype)));
    return images;
}

void widen_sums(void *sums, ascsim_dtype accumulator, size_t count) {
    for (size_t i = count; accumulator == ASCSIM_HALF && i--;)
        ascsim_array_set(
            sums, i,
            ascsim_value_cast(ascsim_array_get(sums, accumulator, i), ASCSIM_FLOAT, ASCSIM_ROUND_NONE));
}

bool launch_tiles(ascsim_device *device, ascsim_kernel kernel, uint64_t tiles, void *argument,
                  ascsim_error *error) {
    uint32_t cores = ascsim_core_count(ascsim_device_profile(device), kernel.type);
    return ascsim_launch(HERE, device, &kernel, (uint32_t)MIN(tiles, cores), argument) ||
           fail_with_diagnostic(device, error);
}
