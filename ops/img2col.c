/* The matrix that Load3D makes, brought out to global memory. Only Mmad reads L0A, so the matrix is
 * multiplied by the identity. It is multiplied as int8, whatever its type, so that infinities, NaN and -0
 * keep their bits. */
#include "unfold.h"
#include "vector.h"

typedef struct img2col_job {
    unfolding image;
    cube_plan plan;
    const void *identity;
    void *y;
} img2col_job;

/* The quantisation parameter for a scale of 1 and a signed result. */
#define UNSCALED_INT8 (0x3F800000 | (uint64_t)1 << 46)

/* The sums are two groups of 16 columns. The second Cast joins their rows. */
static void narrow_in_ub(ascsim_tensor sums, ascsim_tensor halves, int64_t rows) {
    enum {
        FLOATS_A_REPEAT = REPEAT / sizeof(float)
    };
    ascsim_tensor floats = ascsim_tensor_as(sums, ASCSIM_FLOAT);
    ascsim_walk every_other_block = {
        ASCSIM_WALK_FIRST, {FLOATS_A_REPEAT}, rows * FRACTAL_SIDE / FLOATS_A_REPEAT, {{2, 8}, {1, 8}}};
    vector_barrier();
    ascsim_cast(HERE, floats, sums, ASCSIM_ROUND_NONE, ASCSIM_COUNT(rows * BLOCK));
    vector_barrier();
    for (int64_t column = 0; column < BLOCK; column += FRACTAL_SIDE)
        ascsim_cast(HERE, ascsim_tensor_at(halves, column), ascsim_tensor_at(floats, column * rows),
                    ASCSIM_ROUND_NONE, &every_other_block);
    vector_barrier();
    ascsim_cast(HERE, ascsim_tensor_as(sums, ASCSIM_INT8), halves, ASCSIM_ROUND_NONE,
                ASCSIM_COUNT(rows * BLOCK));
}

/* Stores `m` rows of 32 sums, from the co1 queue, as bytes. */
static void store_bytes(cube_core *core, ascsim_tensor dst, ascsim_tensor sums, ascsim_tensor scratch,
                        uint32_t m) {
    uint32_t rows = (uint32_t)round_up(m, FRACTAL_SIDE);
    ascsim_enque(HERE, &core->co1, sums);
    sums = ascsim_deque(HERE, &core->co1, ASCSIM_INT32);
    if (core->plan->has_fixpipe) {
        ascsim_store_params one_group = {
            BLOCK, m, rows, m * BLOCK, ASCSIM_STORE_NZ, ASCSIM_QUANT_REQ8, .stride_in_elements = true};
        ascsim_fixpipe(HERE, dst, sums, one_group,
                       (ascsim_fixpipe_setup){.matrices = 1, .scale = UNSCALED_INT8});
    } else {
        ascsim_tensor ub = cube_to_ub(core, sums, m, BLOCK);
        narrow_in_ub(ub, scratch, rows);
        ascsim_enque(HERE, &core->co2, ub);
        ub = ascsim_deque(HERE, &core->co2, ASCSIM_INT8);
        ascsim_data_copy(HERE, dst, ub, (uint64_t)m * BLOCK);
        ascsim_free_tensor(HERE, &core->co2, ub);
    }
    ascsim_free_tensor(HERE, &core->co1, sums);
}

static void unfold_tile_out(cube_core *core, const img2col_job *job, pixel_tile tile, ascsim_tensor scratch) {
    const unfolding *u = &job->image;
    uint32_t m = tile.rows * tile.columns;
    int64_t pixels = (int64_t)u->out_height * u->out_width;
    int64_t corner = tile.image * unfold_depth(u) * pixels + tile.y * u->out_width + tile.x;
    ascsim_tensor y = ascsim_global_tensor(job->y, ASCSIM_INT8),
                  identity = ascsim_global_tensor(job->identity, ASCSIM_INT8);
    for (int64_t start = 0; start < unfold_depth(u);) {
        patch from = unfold_load_patch(core, u, tile, start);
        for (uint32_t k = 0; k < from.depth; k++) {
            ascsim_tensor sums = ascsim_alloc_tensor(HERE, &core->co1, ASCSIM_INT32);
            unfold_blocks(core, u, &from, k, 1);
            cube_multiply(core, sums, identity, BLOCK, m, BLOCK, 1, true);
            store_bytes(core, ascsim_tensor_skip(y, (corner + (start + k) * pixels) * BLOCK), sums, scratch,
                        m);
        }
        ascsim_free_tensor(HERE, &core->a1, from.map);
        start += from.depth;
    }
}

static void img2col_kernel(void *argument) {
    const img2col_job *job = argument;
    cube_core core;
    cube_open(&core, &job->plan);
    ascsim_tensor scratch = job->plan.has_fixpipe
                                ? (ascsim_tensor){0}
                                : vector_buffer(&core.tpipe, ASCSIM_HALF, (int64_t)job->plan.m * BLOCK);
    unfold_start(&job->image);
    for (int64_t index = ascsim_block_index; index < unfold_tile_count(&job->image);
         index += ascsim_block_count)
        unfold_tile_out(&core, job, unfold_tile(&job->image, index), scratch);
    cube_close(&core);
}

static bool plan_img2col(img2col_job *job, const ascsim_profile *profile, const ascsim_img2col_params *p,
                         ascsim_error *error) {
    uint32_t size = element_bytes(p->dtype);
    if (!size || size > 4)
        return fail(error, "img2col takes types of 8, 16 or 32 bits, not %s", ascsim_dtype_name(p->dtype));
    job->image.p = *p;
    /* Load3D only moves bits, so the type that most products list stands in for each width. */
    job->image.p.dtype = size == 1 ? ASCSIM_INT8 : size == 2 ? ASCSIM_HALF : ASCSIM_FLOAT;
    uint64_t pixels =
        (uint64_t)ascsim_output_height(&p->map, &p->window) * ascsim_output_width(&p->map, &p->window);
    if (!check_window("img2col", p->batch, p->channels, &p->map, &p->window, error) ||
        !cube_plan_start(&job->plan, profile, "img2col", ASCSIM_INT8, pixels, BLOCK, error))
        return false;
    job->plan.depth = 1;
    return unfold_plan(&job->image, &job->plan, profile, "img2col", error);
}

bool ascsim_img2col_launch(ascsim_device *device, const ascsim_img2col_params *p, const void *x, void *y,
                           ascsim_error *error) {
    int8_t identity[BLOCK][BLOCK] = {0};
    for (int i = 0; i < BLOCK; i++)
        identity[i][i] = 1;
    img2col_job job = {.image.x = x, .y = y};
    host_call call = {device, error, plan_img2col(&job, ascsim_device_profile(device), p, error)};
    job.identity = host_array(&call, sizeof identity, identity);
    call.ok = call.ok && launch_tiles(device, (ascsim_kernel){"img2col", img2col_kernel, ASCSIM_KERNEL_CUBE},
                                      unfold_tile_count(&job.image), &job, error);
    return host_finish(&call);
}

bool ascsim_img2col(ascsim_device *device, const ascsim_img2col_params *p, const void *x, void *y,
                    ascsim_error *error) {
    img2col_job job = {0};
    if (!plan_img2col(&job, ascsim_device_profile(device), p, error))
        return false;
    size_t pixels = (size_t)job.image.out_height * job.image.out_width,
           taps = (size_t)p->window.height * p->window.width;
    size_t planes = job.image.planes, c0 = c0_of(p->dtype);
    host_call call = {device, error, true};
    char *matrix =
        host_array(&call, (double)p->batch * (double)planes * (double)taps * (double)pixels * BLOCK, NULL);
    char *images = host_images(&call, x, p->dtype, p->batch, p->channels, &p->map);
    call.ok = call.ok && ascsim_img2col_launch(device, p, images, matrix, error);
    for (size_t n = 0; call.ok && n < p->batch; n++)
        host_unpack(&call, (char *)y + n * p->channels * taps * pixels * element_bytes(p->dtype),
                    matrix + n * planes * taps * pixels * BLOCK,
                    channel_planes(p->dtype, p->channels, taps * pixels, c0));
    return host_finish(&call);
}
