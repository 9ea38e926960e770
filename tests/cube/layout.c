/* The rule layout-mismatch: each way to fill L0A in the wrong order, beside its right twin. */
#include "cube/fixture.h"

typedef enum filling {
    BY_LOAD2D,
    BY_TRANSPOSING, /* from a matrix stored K by M */
    FROM_FRACTALS,  /* that are in Nz order in global memory already */
    BY_LOAD3D
} filling;

typedef struct layout_case {
    filling how;
    uint32_t high, deep; /* in fractals */
    bool nz;
} layout_case;

static void fill_l1(const layout_case *t, ascsim_tensor l1) {
    uint32_t rows = 16 * (t->how == BY_TRANSPOSING ? t->deep : t->high),
             columns = 256 * t->high * t->deep / rows;
    ascsim_tensor global = mirrored(ASCSIM_GM, ASCSIM_HALF);
    if (t->how == FROM_FRACTALS)
        ascsim_data_copy(HERE, l1, global, (uint64_t)rows * columns);
    else
        ascsim_nd_to_nz(HERE, l1, global, &(ascsim_nd2nz){1, rows, columns, 0, columns + 16, rows, 1});
    ascsim_pipe_barrier(HERE, ASCSIM_PIPE_ALL);
}

static void load_fractals(const layout_case *t, ascsim_tensor a, ascsim_tensor l1) {
    bool transpose = t->how == BY_TRANSPOSING;
    for (uint32_t i = 0; i < t->high; i++)
        for (uint32_t j = 0; j < t->deep; j++)
            ascsim_load2d(HERE, ascsim_tensor_skip(a, 512 * (t->nz ? j * t->high + i : i * t->deep + j)),
                          ascsim_tensor_skip(l1, 512 * (transpose ? i * t->deep + j : j * t->high + i)),
                          (ascsim_load2d_params){0, 1, 1, 0, transpose});
}

/* Slices of one fractal's depth make Nz, and of one fractal's height Zz, on any product. */
static void load_slices(const layout_case *t, ascsim_tensor a, ascsim_tensor l1, bool needs_repeat) {
    ascsim_set_fmatrix(HERE, (ascsim_fmatrix){1, 16 * t->high}, false);
    ascsim_set_pad_register(HERE, 0, false);
    if (needs_repeat)
        ascsim_set_repeat_register(HERE, (uint64_t)(t->nz ? t->high : 1) << 32 | 1 << 16, false);
    for (uint32_t i = 0; i < (t->nz ? t->deep : t->high); i++) {
        ascsim_load3d_tile tile = {{1, 1, 1, 1, 1, 1},        16 * t->deep,       t->nz ? 0 : 16 * i,
                                   t->nz ? 16 * t->high : 16, t->nz ? 16 * i : 0, t->nz ? 16 : 16 * t->deep};
        ascsim_load3d_v2_pro(HERE, ascsim_tensor_skip(a, 512 * i * (t->nz ? t->high : t->deep)), l1, &tile);
    }
}

static bool product_reads_nz;

static void fill_and_multiply(void *argument) {
    const layout_case *t = argument;
    ascsim_tensor l1 = ascsim_local_tensor(HERE, ASCSIM_L1, 0, ASCSIM_HALF, 8192);
    ascsim_tensor a = ascsim_local_tensor(HERE, ASCSIM_L0A, 1024, ASCSIM_HALF, 8192);
    fill_l1(t, l1);
    if (t->how == BY_LOAD3D)
        load_slices(t, a, l1, product_reads_nz);
    else
        load_fractals(t, a, l1);
    ascsim_pipe_barrier(HERE, ASCSIM_PIPE_ALL);
    /* Loading the next tile early must not hide where this one came from. */
    ascsim_data_copy(HERE, l1, mirrored(ASCSIM_GM, ASCSIM_HALF), 8192);
    ascsim_mmad(HERE, ascsim_local_tensor(HERE, ASCSIM_L0C, 0, ASCSIM_FLOAT, 4096), a,
                mirrored(ASCSIM_L0B, ASCSIM_HALF), (ascsim_mmad_params){16 * t->high - 3, 16, 16 * t->deep});
}

static bool is_detectable(layout_case t) {
    if (t.high == 1 || t.deep == 1 || t.nz == product_reads_nz)
        return false;
    return t.how != FROM_FRACTALS || (product_reads_nz && t.high != t.deep);
}

static void try_every_filling(const char *product, bool reads_nz) {
    ascsim_device *device = test_device(product);
    test_rng rng = test_seed(1);
    mirror_start(device);
    mirror_use(&rng, ASCSIM_L0B, 2048);
    product_reads_nz = reads_nz;
    for (int i = 0; i < 4 * 4 * 4 * 2; i++) {
        layout_case t = {i % 4, 1 + i / 4 % 4, 1 + i / 16 % 4, i / 64};
        mirror_run(device, fill_and_multiply, &t);
        if (is_detectable(t))
            expect_rule(device, "layout-mismatch",
                        reads_nz ? "in Nz order, but it was filled in Zz"
                                 : "in Zz order, but it was filled in Nz");
        expect_clean(device);
    }
    ascsim_device_close(device);
}

Test(layout_mismatch, zz_on_a_product_that_reads_nz) {
    try_every_filling("ascend-950", true);
}

Test(layout_mismatch, nz_on_a_product_that_reads_zz) {
    try_every_filling("atlas-a2", false);
}
