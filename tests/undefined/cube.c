/* Undefined bytes through the cube unit. */
#include "undefined/harness.h"

typedef struct matrices {
    ascsim_tensor l1, a, b, c;
} matrices;

static matrices matrices_of(ascsim_site l1_site, ascsim_dtype dtype) {
    return (matrices){
        ascsim_local_tensor(l1_site, ASCSIM_L1, 0, dtype, 4096),
        ascsim_local_tensor(HERE, ASCSIM_L0A, 0, dtype, 4096),
        ascsim_local_tensor(HERE, ASCSIM_L0B, 0, dtype, 4096),
        ascsim_local_tensor(HERE, ASCSIM_L0C, 0, dtype == ASCSIM_HALF ? ASCSIM_FLOAT : ASCSIM_INT32, 1024)};
}

static void load_fractal(ascsim_tensor dst, ascsim_tensor src, bool transpose) {
    barrier();
    ascsim_load2d(HERE, dst, src, (ascsim_load2d_params){.repeats = 1, .transpose = transpose});
    barrier();
}

static void store_result(const scene *s, ascsim_tensor c, uint32_t m, uint32_t n) {
    barrier();
    ascsim_fixpipe(HERE, global(s->output, (ascsim_dtype)c.dtype), c,
                   (ascsim_store_params){n, m, 16, 16, ASCSIM_STORE_ND},
                   (ascsim_fixpipe_setup){.matrices = 1});
    barrier();
}

/* The first `lines` lines of a fractal in `dst` are defined; or, transposed, the start of every line. */
static void load_lines(const scene *s, const matrices *m, ascsim_tensor dst, uint32_t lines, bool transpose) {
    ascsim_tensor staged = ascsim_tensor_skip(m->l1, dst.space == ASCSIM_L0A ? 0 : 512);
    load(s, staged, lines * 256 / ascsim_dtype_bits((ascsim_dtype)dst.dtype));
    load_fractal(dst, staged, transpose);
}

#define L1_NEVER_WRITTEN "this L1 tensor that nothing had written"

TWINS(unused_rows_of_a_fractal, A2, L1_NEVER_WRITTEN) {
    matrices m = matrices_of(CULPRIT(s), ASCSIM_HALF);
    load_lines(s, &m, m.a, 5, false);
    load_lines(s, &m, m.b, 16, false);
    ascsim_mmad(HERE, m.c, m.a, m.b, (ascsim_mmad_params){16, 16, 16});
    store_result(s, m.c, 5 + s->faulty, 16);
}

TWINS(unused_columns_of_a_fractal, A2, L1_NEVER_WRITTEN) {
    matrices m = matrices_of(CULPRIT(s), ASCSIM_HALF);
    load_lines(s, &m, m.a, 16, false);
    load_lines(s, &m, m.b, 7, false);
    ascsim_mmad(HERE, m.c, m.a, m.b, (ascsim_mmad_params){16, 16, 16});
    store_result(s, m.c, 16, 7 + s->faulty);
}

TWINS(depth_beyond_k, A2, L1_NEVER_WRITTEN) {
    matrices m = matrices_of(CULPRIT(s), ASCSIM_HALF);
    load_lines(s, &m, m.a, 16, false);
    load_lines(s, &m, m.b, 9, true);
    ascsim_mmad(HERE, m.c, m.a, m.b, (ascsim_mmad_params){16, 16, 9 + s->faulty});
    store_result(s, m.c, 16, 16);
}

TWINS(integer_junk_meets_zeros, A2, L1_NEVER_WRITTEN) {
    matrices m = matrices_of(CULPRIT(s), ASCSIM_INT8);
    uint8_t line[32] = {1, 1, 1, 1, s->faulty};
    for (int64_t i = 0; i < 16; i++) {
        test_poke(ascsim_tensor_skip(m.l1, i * 32), line, 4);
        test_poke(ascsim_tensor_skip(m.b, i * 32), line, sizeof line);
    }
    load_fractal(m.a, m.l1, false);
    ascsim_mmad(HERE, m.c, m.a, m.b, (ascsim_mmad_params){16, 16, 32});
    store_result(s, m.c, 16, 16);
}

TWINS(first_product_accumulates, A2, "this L0C tensor that nothing had written") {
    matrices m = matrices_of(HERE, ASCSIM_HALF);
    load_lines(s, &m, m.a, 16, false);
    load_lines(s, &m, m.b, 16, false);
    ascsim_mmad(HERE, m.c, m.a, m.b,
                (ascsim_mmad_params){16, 16, 16, s->faulty ? ASCSIM_FROM_C : ASCSIM_FROM_ZERO});
    barrier();
    ascsim_mmad(HERE, m.c, m.a, m.b, (ascsim_mmad_params){16, 16, 16, ASCSIM_FROM_C});
    store_result(s, m.c, 16, 16);
}

TWINS(bias_never_loaded, A2, "this bias table tensor") {
    matrices m = matrices_of(HERE, ASCSIM_HALF);
    ascsim_tensor bias = ascsim_local_tensor(CULPRIT(s), ASCSIM_BIAS, 0, ASCSIM_FLOAT, 16);
    load_lines(s, &m, m.a, 16, false);
    load_lines(s, &m, m.b, 16, false);
    if (!s->faulty)
        test_poke(bias, (float[16]){0}, 64);
    ascsim_mmad_bias(HERE, m.c, m.a, m.b, bias, (ascsim_mmad_params){16, 16, 16, ASCSIM_FROM_BIAS});
    store_result(s, m.c, 16, 16);
}

/* A filter of one tap over `pixels` pixels in a row, with `right` pixels of padding. */
static void convolve(const scene *s, ascsim_site at, const matrices *m, uint32_t pixels, uint32_t right) {
    load_lines(s, m, m->b, 16, false);
    ascsim_load3d_v2(at, m->a, m->l1, &(ascsim_load3d_setup){true, true, {1, pixels, 0, right}},
                     &(ascsim_load3d_tile){{1, 1, 1, 1, 1, 1}, 16, 0, 16, 0, 16});
    barrier();
    ascsim_mmad(HERE, m->c, m->a, m->b, (ascsim_mmad_params){16, 16, 16});
}

TWINS(rows_past_the_img2col_matrix, A2, "rows of this LoadData") {
    matrices m = matrices_of(HERE, ASCSIM_HALF);
    load(s, m.l1, 6 * 16);
    convolve(s, CULPRIT(s), &m, 6, 2);
    store_result(s, m.c, 8 + s->faulty, 16);
}

TWINS(pad_ring_is_defined_and_the_map_must_be, A2, L1_NEVER_WRITTEN) {
    matrices m = matrices_of(CULPRIT(s), ASCSIM_HALF);
    load(s, m.l1, 5 * 16);
    convolve(s, HERE, &m, 6, 2);
    store_result(s, ascsim_tensor_at(m.c, s->faulty ? 0 : 6 * 16), s->faulty ? 6 : 2, 16);
}

static void store_whole_fractal(void *argument) {
    scene *s = argument;
    matrices m = matrices_of(HERE, ASCSIM_HALF);
    load(s, m.l1, 6 * 16);
    convolve(s, CULPRIT(s), &m, 6, 0);
    store_result(s, m.c, s->faulty ? 16 : 6, 16);
}

Test(undefined, whole_fractal_that_the_host_reads_is_a_warning) {
    expect_twins_by("uninitialized-tail", A2, store_whole_fractal, "640 bytes of this allocation");
}

TWINS(atomic_drain_to_memory_never_cleared, A2, "which nothing had cleared") {
    matrices m = matrices_of(HERE, ASCSIM_HALF);
    load_lines(s, &m, m.a, 16, false);
    load_lines(s, &m, m.b, 16, false);
    ascsim_mmad(HERE, m.c, m.a, m.b, (ascsim_mmad_params){16, 16, 16});
    store_result(s, m.c, 16 - s->faulty, 16);
    ascsim_set_atomic_add(HERE, ASCSIM_FLOAT);
    store_result(s, m.c, 16, 16);
    ascsim_set_atomic_none(HERE);
}

TWINS(image_never_written, A2, "this allocation that nothing had written") {
    ascsim_tensor l1 = ascsim_local_tensor(HERE, ASCSIM_L1, 0, ASCSIM_INT8, 1024);
    ascsim_set_aipp(HERE, &(ascsim_aipp){.pixels = global(s->faulty ? s->workspace : s->input, ASCSIM_UINT8),
                                         .format = ASCSIM_XRGB8888,
                                         .dtype = ASCSIM_INT8});
    ascsim_load_image(HERE, l1, &(ascsim_image_crop){.width = 16, .height = 2, .image_width = 16});
    store(s, l1, 1024);
}

/* The cube core hands its result to a vector core, which may begin the block only afterwards. */
static void hand_over(void *argument) {
    const scene *s = argument;
    ascsim_tensor x = slot(HERE, 0, ASCSIM_HALF),
                  l1 = ascsim_local_tensor(HERE, ASCSIM_L1, 0, ASCSIM_HALF, 32);
    if (ascsim_this_core_kind() == ASCSIM_CORE_CUBE) {
        load(s, l1, s->faulty ? 16 : 32);
        ascsim_l1_to_ub(HERE, x, l1, 32, 0);
        ascsim_cross_core_set(HERE, 2, ASCSIM_PIPE_MTE1, 0);
        ascsim_cross_core_wait(HERE, 2, ASCSIM_PIPE_S, 1);
    } else {
        ascsim_cross_core_wait(HERE, 2, ASCSIM_PIPE_S, 0);
        copy(global(s->output + ascsim_block_index * 64, ASCSIM_HALF), x, 32);
        ascsim_cross_core_set(HERE, 2, ASCSIM_PIPE_MTE3, 1);
    }
}

Test(undefined, bytes_pass_between_the_cores_of_a_block) {
    for (int faulty = 0; faulty < 2; faulty++) {
        ascsim_device *device = test_device("ascend-950");
        scene s = scene_open(device, faulty);
        uint8_t result[SCENE_BYTES];
        ascsim_launch(HERE, device, &(ascsim_kernel){"mixed", hand_over, ASCSIM_KERNEL_MIX_1_1},
                      SCENE_BYTES / 64, &s);
        ascsim_download(HERE, device, result, s.output, sizeof result);
        if (faulty)
            expect_rule(device, "uninitialized", "2048 bytes of this allocation");
        expect_clean(device);
        ascsim_device_close(device);
    }
}
