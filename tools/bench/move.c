/* Copies and fills, call to return: 8 KiB beside Add on the same bytes, and other sizes beside memcpy. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ADD_BYTES = 8192,
    MOST_BYTES = 65536,
    GLOBAL_BYTES = 4 * MOST_BYTES
};

typedef struct move_work {
    const struct move_row *row;
    ascsim_tensor dst, src;
    uint32_t bytes, size; /* of the result, and of an element */
    double seconds, add_seconds;
    uint8_t source[GLOBAL_BYTES], result[GLOBAL_BYTES];
    void *global_source, *global_result;
} move_work;

enum {
    FILLED = -1, /* with FILL_BYTE */
    UNCHECKED = -2,
    FILL_BYTE = 0
};

typedef struct move_row {
    const char *name;
    ascsim_space from, to;
    ascsim_dtype dtype;
    void (*run)(const move_work *w);
    int64_t (*origin)(const move_work *w, int64_t byte); /* the source byte that a byte of the result shows */
} move_row;

static void contiguous(const move_work *w) {
    ascsim_data_copy(ASCSIM_HERE, w->dst, w->src, w->bytes / w->size);
}

static int64_t same_byte(const move_work *w, int64_t byte) {
    (void)w;
    return byte;
}

static void every_other_block(const move_work *w) {
    ascsim_data_copy_bursts(ASCSIM_HERE, w->dst, w->src, (ascsim_bursts){w->bytes / 32, 1, 1, 0});
}

static int64_t every_other_block_origin(const move_work *w, int64_t byte) {
    (void)w;
    return byte / 32 * 64 + byte % 32;
}

/* Rows of 100 bytes, padded to 128. */
static void ragged_with_value(const move_work *w) {
    ascsim_load_padded(ASCSIM_HERE, w->dst, w->src,
                       (ascsim_byte_bursts){.count = w->bytes / 128, .length = 100},
                       (ascsim_copy_padding){.set_value = true, .bits = FILL_BYTE});
}

static int64_t ragged_with_value_origin(const move_work *w, int64_t byte) {
    (void)w;
    return byte % 128 < 100 ? byte / 128 * 100 + byte % 128 : FILLED;
}

static void ragged_with_first(const move_work *w) {
    ascsim_load_padded(ASCSIM_HERE, w->dst, w->src,
                       (ascsim_byte_bursts){.count = w->bytes / 128, .length = 100},
                       (ascsim_copy_padding){0});
}

static int64_t ragged_with_first_origin(const move_work *w, int64_t byte) {
    return byte / 128 * 100 + (byte % 128 < 100 ? byte % 128 : byte % w->size);
}

static void ragged_store(const move_work *w) {
    ascsim_store_unaligned(ASCSIM_HERE, w->dst, w->src,
                           (ascsim_byte_bursts){.count = w->bytes / 128, .length = 100});
}

static int64_t ragged_store_origin(const move_work *w, int64_t byte) {
    return byte / 100 < w->bytes / 128 ? byte / 100 * 128 + byte % 100 : UNCHECKED;
}

/* Matrices with rows of 256 bytes. */
static ascsim_nd2nz nz_layout(const move_work *w, uint32_t row_bytes, uint32_t src_stride) {
    return (ascsim_nd2nz){1, w->bytes / 256, row_bytes / w->size, 0, src_stride, w->bytes / 256, 1, 0, false};
}

static void nd2nz(const move_work *w) {
    ascsim_nd2nz layout = nz_layout(w, 256, 512 / w->size);
    ascsim_nd_to_nz(ASCSIM_HERE, w->dst, w->src, &layout);
}

static int64_t nz_row(const move_work *w, int64_t byte) {
    return byte / 32 % (w->bytes / 256);
}

static int64_t nz_place_in_row(const move_work *w, int64_t byte) {
    return byte / (w->bytes / 8) * 32 + byte % 32;
}

static int64_t nd2nz_origin(const move_work *w, int64_t byte) {
    return nz_row(w, byte) * 512 + nz_place_in_row(w, byte);
}

static void ragged_nd2nz(const move_work *w) {
    ascsim_nd2nz layout = nz_layout(w, 234, 234 / w->size);
    ascsim_nd_to_nz(ASCSIM_HERE, w->dst, w->src, &layout);
}

static int64_t ragged_nd2nz_origin(const move_work *w, int64_t byte) {
    return nz_place_in_row(w, byte) < 234 ? nz_row(w, byte) * 234 + nz_place_in_row(w, byte) : FILLED;
}

static void dn2nz(const move_work *w) {
    ascsim_nd2nz layout = nz_layout(w, 256, w->bytes / 256);
    ascsim_dn_to_nz(ASCSIM_HERE, w->dst, w->src, &layout);
}

static int64_t dn2nz_origin(const move_work *w, int64_t byte) {
    return (nz_place_in_row(w, byte) / w->size * (w->bytes / 256) + nz_row(w, byte)) * w->size +
           byte % w->size;
}

static void nz2nd(const move_work *w) {
    uint32_t rows = w->bytes / 256;
    ascsim_nz_to_nd(ASCSIM_HERE, w->dst, w->src, &(ascsim_nz2nd){1, rows, 128, 1, rows, 128, 1});
}

static int64_t nz2nd_origin(const move_work *w, int64_t byte) {
    return byte % 256 / 32 * (w->bytes / 8) + byte / 256 * 32 + byte % 32;
}

/* Rows of 64 elements. */
static void gather_rows(const move_work *w, uint64_t along, uint64_t down) {
    ascsim_copy_nddma(
        ASCSIM_HERE, w->dst, w->src,
        &(ascsim_nddma){2, {along, down}, {1, 64}, {64, w->bytes / w->size / 64}, .nearest = false});
}

static void transpose(const move_work *w) {
    gather_rows(w, w->bytes / w->size / 64, 1);
}

static int64_t transpose_origin(const move_work *w, int64_t byte) {
    int64_t element = byte / w->size;
    return element % 64 * (w->bytes / 64) + element / 64 * w->size + byte % w->size;
}

static void broadcast(const move_work *w) {
    gather_rows(w, 0, 1);
}

static int64_t broadcast_origin(const move_work *w, int64_t byte) {
    return byte / w->size / 64 * w->size + byte % w->size;
}

static void stride_two(const move_work *w) {
    gather_rows(w, 2, 128);
}

static int64_t stride_two_origin(const move_work *w, int64_t byte) {
    return byte / w->size * 2 * w->size + byte % w->size;
}

static void fill(const move_work *w) {
    ascsim_fill(ASCSIM_HERE, w->dst, (ascsim_fill_runs){1, w->bytes / 32, 0},
                (ascsim_value){ASCSIM_HALF, FILL_BYTE});
}

static int64_t fill_origin(const move_work *w, int64_t byte) {
    (void)w, (void)byte;
    return FILLED;
}

/* Rows of 32 RGB pixels, each filled up to 32 channels. */
static void image(const move_work *w) {
    ascsim_set_aipp(ASCSIM_HERE, &(ascsim_aipp){.pixels = w->src,
                                                .format = ASCSIM_RGB888,
                                                .dtype = ASCSIM_UINT8,
                                                .channel_pad_bits = FILL_BYTE});
    ascsim_load_image(ASCSIM_HERE, w->dst, &(ascsim_image_crop){32, w->bytes / 1024, .image_width = 32});
}

static int64_t image_origin(const move_work *w, int64_t byte) {
    (void)w;
    return byte % 32 < 3 ? byte / 32 * 3 + byte % 32 : FILLED;
}

/* The result starts as zeros and the source is not negative. */
static void atomic_max(const move_work *w) {
    ascsim_set_atomic_max(ASCSIM_HERE, (ascsim_dtype)w->dst.dtype);
    contiguous(w);
    ascsim_set_atomic_none(ASCSIM_HERE);
}

#define ROW(name, from, to, dtype, work)                                                                     \
    { name, ASCSIM_##from, ASCSIM_##to, ASCSIM_##dtype, work, work##_origin }
static const move_row rows[] = {
    {"DataCopy", ASCSIM_GM, ASCSIM_UB, ASCSIM_HALF, contiguous, same_byte},
    ROW("DataCopy, 32-byte bursts", GM, UB, HALF, every_other_block),
    ROW("DataCopyPad, pad value", GM, UB, HALF, ragged_with_value),
    ROW("DataCopyPad, first element", GM, UB, HALF, ragged_with_first),
    ROW("DataCopyPad to GM", UB, GM, HALF, ragged_store),
    ROW("ND2NZ", GM, L1, HALF, nd2nz),
    ROW("ND2NZ, ragged", GM, L1, HALF, ragged_nd2nz),
    ROW("DN2NZ", GM, L1, HALF, dn2nz),
    ROW("NZ2ND", UB, GM, HALF, nz2nd),
    ROW("NDDMA transposing", GM, UB, INT8, transpose),
    ROW("NDDMA transposing", GM, UB, HALF, transpose),
    ROW("NDDMA transposing", GM, UB, FLOAT, transpose),
    ROW("NDDMA broadcasting", GM, UB, HALF, broadcast),
    ROW("NDDMA stride 2", GM, UB, HALF, stride_two),
    ROW("LoadImageToLocal", GM, UB, UINT8, image),
    ROW("Fill", GM, L1, HALF, fill),
    {"DataCopy, atomic", ASCSIM_UB, ASCSIM_GM, ASCSIM_HALF, atomic_max, same_byte},
    {"DataCopy, atomic", ASCSIM_UB, ASCSIM_GM, ASCSIM_FLOAT, atomic_max, same_byte},
};

static void run_row(void *context) {
    const move_work *w = context;
    w->row->run(w);
}

static void add(void *context) {
    const move_work *w = context;
    ascsim_binary(ASCSIM_HERE, ASCSIM_ADD, w->dst, w->src, ascsim_tensor_skip(w->src, ADD_BYTES),
                  ASCSIM_COUNT(ADD_BYTES / w->size));
}

static void time_add(move_work *w, ascsim_tensor source) {
    uint32_t elements = ADD_BYTES / w->size;
    w->dst = ascsim_local_tensor(ASCSIM_HERE, ASCSIM_UB, 0, w->row->dtype, elements);
    w->src = ascsim_local_tensor(ASCSIM_HERE, ASCSIM_UB, ADD_BYTES, w->row->dtype, 2 * elements);
    ascsim_data_copy(ASCSIM_HERE, w->src, source, 2 * elements);
    w->add_seconds = bench_best(add, w);
}

static void kernel(void *context) {
    move_work *w = context;
    const move_row *row = w->row;
    ascsim_tensor source = ascsim_global_tensor(w->global_source, row->dtype);
    ascsim_tensor result = ascsim_global_tensor(w->global_result, row->dtype);
    if (w->bytes == ADD_BYTES)
        time_add(w, source);
    uint32_t elements = w->bytes / w->size;
    ascsim_tensor ub = ascsim_local_tensor(ASCSIM_HERE, ASCSIM_UB, 0, row->dtype, elements);
    w->src = row->from == ASCSIM_GM ? source : ub;
    w->dst =
        row->to == ASCSIM_GM ? result : ascsim_local_tensor(ASCSIM_HERE, row->to, 0, row->dtype, elements);
    ascsim_data_copy(ASCSIM_HERE, row->from == ASCSIM_GM ? w->dst : ub, source, elements);
    w->seconds = bench_best(run_row, w);
    if (row->to == ASCSIM_L1)
        ascsim_l1_to_ub(ASCSIM_HERE, ub, w->dst, elements, 0);
    if (row->to != ASCSIM_GM)
        ascsim_data_copy(ASCSIM_HERE, result, ub, elements);
}

static bool result_is_right(const move_work *w) {
    for (int64_t byte = 0; byte < w->bytes; byte++) {
        int64_t origin = w->row->origin(w, byte);
        if (origin != UNCHECKED && w->result[byte] != (origin == FILLED ? FILL_BYTE : w->source[origin]))
            return false;
    }
    return true;
}

static void measure(ascsim_device *device, move_work *w, const move_row *row, uint32_t bytes) {
    w->row = row;
    w->bytes = bytes;
    w->size = ascsim_dtype_bits(row->dtype) / 8;
    ascsim_memset(ASCSIM_HERE, device, w->global_result, 0, GLOBAL_BYTES);
    bool ran =
        ascsim_launch(ASCSIM_HERE, device, &(ascsim_kernel){row->name, kernel, ASCSIM_KERNEL_ANY}, 1, w);
    ascsim_download(ASCSIM_HERE, device, w->result, w->global_result, GLOBAL_BYTES);
    char name[96];
    snprintf(name, sizeof name, "%s, %s, %u bytes", row->name, ascsim_dtype_name(row->dtype), bytes);
    bool right = ran && result_is_right(w);
    if (bytes == ADD_BYTES)
        bench_row(name, w->seconds, "Add", w->add_seconds, 0.25, right);
    else
        bench_row(name, w->seconds, "memcpy", bench_memcpy(bytes), 0, right);
}

BENCH_SUITE(move) {
    static move_work w;
    ascsim_device *device = bench_device("ascend-950", NULL, false);
    bench_fill(w.source, ASCSIM_FLOAT, GLOBAL_BYTES / 4, 1);
    for (size_t i = 1; i < GLOBAL_BYTES; i += 2)
        w.source[i] &= 0x3F;
    w.global_source = ascsim_malloc(ASCSIM_HERE, device, GLOBAL_BYTES);
    w.global_result = ascsim_malloc(ASCSIM_HERE, device, GLOBAL_BYTES);
    ascsim_upload(ASCSIM_HERE, device, w.global_source, w.source, GLOBAL_BYTES);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        measure(device, &w, &rows[i], ADD_BYTES);
        measure(device, &w, &rows[i], MOST_BYTES);
    }
    measure(device, &w, &rows[0], 256);
    ascsim_device_close(device);
}
