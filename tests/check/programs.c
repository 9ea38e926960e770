/* Three pipelined kernels with two of each buffer, and how to run a list of steps. */
#include "check/program.h"

#define PIPE(name) ASCSIM_PIPE_##name

enum {
    TILES = 4
};

typedef struct builder {
    program program;
    uint32_t core, next[ASCSIM_SPACE_COUNT];
} builder;

/* Makes `count` neighbours, and returns the first. */
static uint32_t buffers(builder *b, ascsim_space space, ascsim_dtype dtype, uint32_t bytes, uint32_t count) {
    program *p = &b->program;
    for (uint32_t i = 0; i < count; i++, b->next[space] += bytes)
        p->buffers[p->buffer_count++] =
            (buffer){space, dtype, space == ASCSIM_GM ? 0 : b->next[space], bytes};
    return p->buffer_count - count;
}

static void add(builder *b, step s) {
    s.core = b->core;
    cr_assert_lt(b->program.step_count, MAX_STEPS);
    b->program.steps[b->program.step_count++] = s;
}

#define WORK(what, on, ...) add(&b, (step){STEP_##what, 0, PIPE(on), .operands = {__VA_ARGS__}})
#define SET(from, to, id) add(&b, (step){STEP_SET, 0, PIPE(from), PIPE(to), id})
#define WAIT(from, to, id) add(&b, (step){STEP_WAIT, 0, PIPE(to), PIPE(from), id})
#define PASS(from, to, id) (SET(from, to, id), WAIT(from, to, id))
#define PLAIN(what, on, number) add(&b, (step){STEP_##what, 0, PIPE(on), .id = (number)})

/* z = x + y + y */
program vector_program(void) {
    enum {
        TILE = 512,
        BLOCKS = 2
    };
    builder b = {{"vector", ASCSIM_KERNEL_VECTOR, BLOCKS, 1}};
    uint32_t in = buffers(&b, ASCSIM_GM, ASCSIM_HALF, BLOCKS * TILES * TILE, 2);
    uint32_t out = b.program.result = buffers(&b, ASCSIM_GM, ASCSIM_HALF, BLOCKS * TILES * TILE, 1);
    uint32_t x = buffers(&b, ASCSIM_UB, ASCSIM_HALF, TILE, 2),
             y = buffers(&b, ASCSIM_UB, ASCSIM_HALF, TILE, 2);
    uint32_t sum = buffers(&b, ASCSIM_UB, ASCSIM_HALF, TILE, 1),
             z = buffers(&b, ASCSIM_UB, ASCSIM_HALF, TILE, 2);
    for (; b.core < BLOCKS; b.core++) {
        PLAIN(MASK, S, 0);
        for (uint32_t side = 0; side < 2; side++)
            SET(V, MTE2, side), SET(MTE3, V, side);
        for (uint32_t tile = 0; tile < TILES; tile++) {
            uint32_t side = tile % 2, offset = (b.core * TILES + tile) * TILE;
            WAIT(V, MTE2, side);
            WORK(COPY, MTE2, {x + side, 0, TILE}, {in, offset, TILE});
            WORK(COPY, MTE2, {y + side, 0, TILE}, {in + 1, offset, TILE});
            PASS(MTE2, V, side);
            WORK(ADD, V, {sum, 0, TILE}, {x + side, 0, TILE}, {y + side, 0, TILE});
            PLAIN(BARRIER, V, 0);
            WAIT(MTE3, V, side);
            WORK(ADD, V, {z + side, 0, TILE}, {sum, 0, TILE}, {y + side, 0, TILE});
            PLAIN(BARRIER, V, 0);
            SET(V, MTE2, side);
            PASS(V, MTE3, side);
            WORK(COPY, MTE3, {out, offset, TILE}, {z + side, 0, TILE});
            SET(MTE3, V, side);
        }
        for (uint32_t side = 0; side < 2; side++)
            WAIT(V, MTE2, side), WAIT(MTE3, V, side);
        PLAIN(RESET_MASK, S, 0);
    }
    return b.program;
}

enum {
    MAP = 4 * 8 * 32,
    FILTER = 9 * 512,
    PATCHES = 2 * FILTER,
    RESULT = 32 * 16 * 4
};

/* Twice the convolution of each of TILES maps, to `out`; to its two slots in turn if others take it from
 * there. */
static builder convolve(builder b, uint32_t out, bool handed_over) {
    uint32_t maps = buffers(&b, ASCSIM_GM, ASCSIM_HALF, TILES * MAP + FILTER, 1);
    uint32_t map = buffers(&b, ASCSIM_L1, ASCSIM_HALF, MAP, 2),
             filter = buffers(&b, ASCSIM_L1, ASCSIM_HALF, FILTER, 1);
    uint32_t left = buffers(&b, ASCSIM_L0A, ASCSIM_HALF, PATCHES, 2);
    uint32_t right = buffers(&b, ASCSIM_L0B, ASCSIM_HALF, FILTER, 1);
    uint32_t sums = buffers(&b, ASCSIM_L0C, ASCSIM_FLOAT, RESULT, 2);
    WORK(COPY, MTE2, {filter, 0, FILTER}, {maps, TILES * MAP, FILTER});
    PASS(MTE2, MTE1, 2);
    WORK(LOAD2D, MTE1, {right, 0, FILTER}, {filter, 0, FILTER});
    for (uint32_t side = 0; side < 2; side++)
        SET(MTE1, MTE2, side), SET(M, MTE1, side), SET(FIX, M, side);
    for (uint32_t tile = 0; tile < TILES; tile++) {
        uint32_t side = tile % 2;
        if (!side)
            PLAIN(FMATRIX, S, 0), PLAIN(PAD, S, 0);
        WAIT(MTE1, MTE2, side);
        WORK(COPY, MTE2, {map + side, 0, MAP}, {maps, tile * MAP, MAP});
        PASS(MTE2, MTE1, side);
        WAIT(M, MTE1, side);
        WORK(LOAD3D, MTE1, {left + side, 0, PATCHES}, {map + side, 0, MAP});
        SET(MTE1, MTE2, side);
        PASS(MTE1, M, side);
        WAIT(FIX, M, side);
        WORK(MMAD, M, {sums + side, 0, RESULT}, {left + side, 0, PATCHES}, {right, 0, FILTER});
        PLAIN(BARRIER, M, 0);
        WORK(MMAD_ON, M, {sums + side, 0, RESULT}, {left + side, 0, PATCHES}, {right, 0, FILTER});
        SET(M, MTE1, side);
        PASS(M, FIX, side);
        if (handed_over && tile >= 2)
            PLAIN(CROSS_WAIT, S, 2 + side);
        WORK(FIXPIPE, FIX, {out, (handed_over ? side : tile) * RESULT, RESULT}, {sums + side, 0, RESULT});
        SET(FIX, M, side);
        if (handed_over)
            PLAIN(CROSS_SET, FIX, side);
    }
    for (uint32_t side = 0; side < 2; side++)
        WAIT(MTE1, MTE2, side), WAIT(M, MTE1, side), WAIT(FIX, M, side);
    return b;
}

program cube_program(void) {
    builder b = {{"cube", ASCSIM_KERNEL_CUBE, 1, 1}};
    b.program.result = buffers(&b, ASCSIM_GM, ASCSIM_FLOAT, TILES * RESULT, 1);
    return convolve(b, b.program.result, false).program;
}

/* The cube core convolves into a workspace, from which each vector core passes on half. */
program mixed_program(void) {
    enum {
        HALF = RESULT / 2
    };
    builder b = {{"mixed", ASCSIM_KERNEL_MIX_1_2, 1, 3}};
    uint32_t out = b.program.result = buffers(&b, ASCSIM_GM, ASCSIM_FLOAT, TILES * RESULT, 1);
    uint32_t workspace = buffers(&b, ASCSIM_GM, ASCSIM_FLOAT, 2 * RESULT, 1);
    uint32_t staged = buffers(&b, ASCSIM_UB, ASCSIM_FLOAT, HALF, 2);
    b = convolve(b, workspace, true);
    for (b.core = 1; b.core < 3; b.core++)
        for (uint32_t tile = 0; tile < TILES; tile++) {
            uint32_t side = tile % 2, part = (b.core - 1) * HALF;
            PLAIN(CROSS_WAIT, S, side);
            if (tile >= 2)
                WAIT(MTE3, MTE2, side);
            WORK(COPY, MTE2, {staged + side, 0, HALF}, {workspace, side * RESULT + part, HALF});
            if (tile + 2 < TILES)
                PLAIN(CROSS_SET, MTE2, 2 + side);
            PASS(MTE2, MTE3, side);
            WORK(COPY, MTE3, {out, tile * RESULT + part, HALF}, {staged + side, 0, HALF});
            if (tile + 2 < TILES)
                SET(MTE3, MTE2, side);
        }
    return b.program;
}

typedef struct execution {
    const program *program;
    void *global[MAX_BUFFERS];
} execution;

static ascsim_tensor tensor_of(const execution *e, ascsim_site at, operand o) {
    const buffer *b = &e->program->buffers[o.buffer];
    return ascsim_tensor_skip(b->space == ASCSIM_GM
                                  ? ascsim_global_tensor(e->global[o.buffer], b->dtype)
                                  : ascsim_local_tensor(at, b->space, b->address, b->dtype,
                                                        b->bytes * 8 / ascsim_dtype_bits(b->dtype)),
                              o.offset);
}

static void do_work(const execution *e, ascsim_site at, const step *s) {
    ascsim_tensor dst = tensor_of(e, at, s->operands[0]), src = tensor_of(e, at, s->operands[1]);
    uint32_t bytes = s->operands[0].bytes;
    if (s->kind == STEP_COPY)
        ascsim_data_copy(at, dst, src, bytes * 8 / ascsim_dtype_bits((ascsim_dtype)dst.dtype));
    else if (s->kind == STEP_ADD)
        ascsim_binary(at, ASCSIM_ADD, dst, src, tensor_of(e, at, s->operands[2]),
                      &(ascsim_walk){ASCSIM_WALK_REGISTER, {0}, bytes / 256, {{1, 8}, {1, 8}, {1, 8}}});
    else if (s->kind == STEP_LOAD2D)
        ascsim_load2d(at, dst, src, (ascsim_load2d_params){0, bytes / 512, 1});
    else if (s->kind == STEP_LOAD3D)
        ascsim_load3d_v2(at, dst, src, &(ascsim_load3d_setup){0},
                         &(ascsim_load3d_tile){{3, 3, 1, 1, 1, 1}, 16, 0, 32, 0, 144});
    else if (s->kind == STEP_FIXPIPE)
        ascsim_fixpipe(at, dst, src, (ascsim_store_params){16, 32, 32, 16, ASCSIM_STORE_ND},
                       (ascsim_fixpipe_setup){1});
    else
        ascsim_mmad(
            at, dst, src, tensor_of(e, at, s->operands[2]),
            (ascsim_mmad_params){32, 16, 144, s->kind == STEP_MMAD ? ASCSIM_FROM_ZERO : ASCSIM_FROM_C});
}

static void do_step(const execution *e, ascsim_site at, const step *s) {
    switch (s->kind) {
    case STEP_NONE:
        return;
    case STEP_SET:
        return ascsim_set_flag(at, s->pipe, s->peer, s->id);
    case STEP_WAIT:
        return ascsim_wait_flag(at, s->peer, s->pipe, s->id);
    case STEP_BARRIER:
        return ascsim_pipe_barrier(at, s->pipe);
    case STEP_CROSS_SET:
        return ascsim_cross_core_set(at, ASCSIM_CROSS_BLOCK, s->pipe, s->id);
    case STEP_CROSS_WAIT:
        return ascsim_cross_core_wait(at, ASCSIM_CROSS_BLOCK, s->pipe, s->id);
    case STEP_MASK:
        return ascsim_set_vector_mask_first(at, ASCSIM_HALF, 128);
    case STEP_RESET_MASK:
        return ascsim_reset_mask(at);
    case STEP_PAD:
        return ascsim_set_load_data_padding_value(at, (ascsim_value){ASCSIM_HALF, PAD_BITS});
    case STEP_FMATRIX:
        return ascsim_set_fmatrix(at, (ascsim_fmatrix){4, 8, 1, 1, 1, 1}, false);
    default:
        return do_work(e, at, s);
    }
}

static void interpret(void *argument) {
    const execution *e = argument;
    const program *p = e->program;
    uint32_t core = (uint32_t)ascsim_block_index * p->cores_per_block;
    if (p->cores_per_block > 1 && ascsim_this_core_kind() == ASCSIM_CORE_VECTOR)
        core += 1 + ascsim_sub_block_index();
    for (uint32_t i = 0; i < p->step_count; i++)
        if (p->steps[i].core == core)
            do_step(e, ascsim_site_at(p->name, (int)i + 1), &p->steps[i]);
}

static bool is_written(const program *p, uint32_t index) {
    for (const step *s = p->steps; s < p->steps + p->step_count; s++)
        if (s->operands[0].bytes && s->operands[0].buffer == index)
            return true;
    return false;
}

uint64_t program_run(const program *p, ascsim_device *device) {
    static uint16_t host[TILES * MAP + FILTER];
    execution e = {p};
    test_rng rng = test_seed(1);
    for (uint32_t i = 0; i < p->buffer_count; i++) {
        uint32_t bytes = p->buffers[i].bytes;
        if (p->buffers[i].space != ASCSIM_GM)
            continue;
        for (uint32_t j = 0; j < bytes / 2; j++)
            host[j] = 0x3800 | (test_next(&rng) & 0x87FF);
        e.global[i] =
            is_written(p, i) ? ascsim_malloc(HERE, device, bytes) : test_upload(device, host, bytes);
    }
    uint64_t hash = 0;
    if (ascsim_launch(HERE, device, &(ascsim_kernel){p->name, interpret, p->type}, p->blocks, &e))
        ascsim_download(HERE, device, host, e.global[p->result], p->buffers[p->result].bytes);
    for (uint32_t j = 0; j < p->buffers[p->result].bytes / 2; j++)
        hash = (hash + host[j]) * 0x100000001B3u;
    for (uint32_t i = 0; i < p->buffer_count; i++)
        ascsim_free(HERE, device, e.global[i]);
    return hash;
}
