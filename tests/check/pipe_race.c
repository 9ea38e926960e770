#include "check/scene.h"

#include <string.h>

static void load_then_use(const stage *s) {
    ascsim_tensor x = UB(0x800);
    COPY(x, GM(HALF, 0), 256);
    if (s->legal)
        ORDER(MTE2, V);
    ABS(UB(0), ascsim_tensor_at(x, 128), 128);
}

static void refill(const stage *s) {
    ABS(UB(512), UB(0), 256);
    if (s->legal)
        ORDER(V, MTE2);
    COPY(UB(0), GM(HALF, 0), 256);
}

static void flag_set_too_early(const stage *s) {
    if (!s->legal)
        ascsim_set_flag(HERE, ASCSIM_PIPE_V, ASCSIM_PIPE_MTE3, 0);
    ABS(UB(512), UB(0), 256);
    if (s->legal)
        ascsim_set_flag(HERE, ASCSIM_PIPE_V, ASCSIM_PIPE_MTE3, 0);
    ascsim_wait_flag(HERE, ASCSIM_PIPE_V, ASCSIM_PIPE_MTE3, 0);
    COPY(GM(HALF, 0), UB(512), 256);
}

static void through_a_third_pipe(const stage *s) {
    COPY(UB(0), GM(HALF, 0), 256);
    if (s->legal)
        ORDER(MTE2, V);
    ORDER(V, MTE3);
    if (!s->legal)
        ORDER(MTE2, V);
    COPY(GM(HALF, 512), UB(0), 256);
}

static void through_the_scalar_pipe(const stage *s) {
    COPY(UB(0), GM(HALF, 0), 256);
    if (s->legal)
        ORDER(MTE2, S);
    else
        BARRIER(MTE2);
    COPY(GM(HALF, 512), UB(0), 256);
}

static void input_queue_straight_out(const stage *s) {
    ascsim_pool tpipe = {0};
    ascsim_queue queue = {0};
    ascsim_route bound = {ASCSIM_AT_VECIN, ASCSIM_AT_VECOUT, 1};
    ascsim_tpipe_open(HERE, &tpipe);
    ascsim_queue_init(HERE, &tpipe, &queue, s->legal ? bound : ascsim_route_of(ASCSIM_AT_VECIN, 1), 2, 512);
    for (int tile = 0; tile < 5; tile++) {
        ascsim_tensor x = ascsim_alloc_tensor(HERE, &queue, ASCSIM_HALF);
        COPY(x, GM(HALF, 512 * tile), 256);
        ascsim_enque(HERE, &queue, x);
        x = ascsim_deque(HERE, &queue, ASCSIM_HALF);
        COPY(GM(HALF, 4096 + 512 * tile), x, 256);
        ascsim_free_tensor(HERE, &queue, x);
    }
    ascsim_tpipe_close(HERE, &tpipe, true);
}

static void halves_of_a_buffer(const stage *s) {
    COPY(UB(0), GM(HALF, 0), s->legal ? 128 : 144);
    ABS(UB(1024), ascsim_tensor_at(UB(0), 128), 128);
}

static void interleaved_strides(const stage *s) {
    ascsim_data_copy_bursts(HERE, UB(0), GM(HALF, 0), (ascsim_bursts){5, 1, 0, 2});
    ascsim_data_copy_bursts(HERE, GM(HALF, 512), UB(32), (ascsim_bursts){3, 2, s->legal ? 4 : 3, 0});
}

/* The mask leaves out the second block of each repeat, or all but its last element. */
static void masked_off_lanes(const stage *s) {
    ascsim_walk walk = {ASCSIM_WALK_BITS, {s->legal ? 0xFFFF0000FFFF : 0xFFFF8000FFFF}, 2, {{1, 8}, {1, 8}}};
    COPY(UB(256 + 32), GM(HALF, 0), 16);
    ascsim_unary(HERE, ASCSIM_ABS, UB(1024), UB(0), &walk);
    ascsim_reset_mask(HERE);
}

static void two_loads(const stage *s) {
    COPY(UB(0), GM(HALF, 0), 256);
    if (s->legal)
        BARRIER(MTE2);
    COPY(UB(256), GM(HALF, 512), 16);
}

static void two_stores(const stage *s) {
    if (s->legal)
        ascsim_set_atomic_add(HERE, ASCSIM_HALF);
    COPY(GM(HALF, 0), UB(0), 256);
    COPY(GM(HALF, 0), UB(512), 256);
    ascsim_set_atomic_none(HERE);
}

static void store_then_load(const stage *s) {
    COPY(GM(HALF, 0), UB(0), 256);
    if (s->legal)
        BARRIER(ALL);
    COPY(UB(512), GM(HALF, 0), 256);
}

/* An access stays in view behind thousands of others. */
static void long_ago(const stage *s) {
    ABS(UB(512), UB(0), 256);
    for (int i = 0; i < 5000; i++)
        ABS(UB(1024 + i % 500 * 32), UB(20480), 16);
    if (s->legal)
        ORDER(V, MTE2);
    COPY(UB(0), GM(HALF, 0), 16);
}

static ascsim_tensor bare(ascsim_tensor tensor) {
    return ascsim_pointer_tensor(tensor.data, (ascsim_dtype)tensor.dtype);
}

static void vector_on_pointers(const stage *s) {
    ascsim_tensor x = s->legal ? UB(0) : bare(UB(0));
    ABS(x, UB(512), 256);
    ABS(UB(1024), x, 256);
}

static void vector_after_vector(const stage *s) {
    ABS(UB(0), UB(512), 256);
    if (s->legal)
        BARRIER(V);
    ABS(UB(1024), UB(0), 256);
}

static void scalar_on_pointers(const stage *s) {
    ascsim_tensor x = s->legal ? UB(0) : bare(UB(0));
    ABS(x, UB(512), 256);
    PUT(x, 1, GET(x, 0));
    COPY(GM(HALF, 0), x, 256);
}

static void scalar_store(const stage *s) {
    for (int i = 0; i < 256; i++)
        PUT(UB(0), i, i);
    if (s->legal)
        ORDER(S, MTE3);
    PUT(UB(0), 255, GET(UB(0), 0));
    COPY(GM(HALF, 0), UB(0), 16);
}

/* The flag that the compiler adds for the scalar read also holds the store back. */
static void the_compilers_flag_orders_more(const stage *s) {
    COPY(UB(0), GM(HALF, 0), 256);
    COPY(UB(512), GM(HALF, 512), 256);
    (void)GET(UB(s->legal ? 0 : 1024), 0);
    COPY(GM(HALF, 1024), UB(512), 256);
}

static void scalar_atomic_after_store(const stage *s) {
    COPY(GM(HALF, 0), UB(0), 256);
    if (s->legal)
        ORDER(MTE3, S);
    ascsim_value one = ascsim_value_of(ASCSIM_INT32, 1);
    ascsim_atomic_update(HERE, ASCSIM_SCALAR_ADD, s->global, one, one);
}

static void section(ascsim_pipe pipe, int id, ascsim_tensor dst, ascsim_tensor src) {
    ascsim_mutex_lock(HERE, pipe, id, false);
    COPY(dst, src, 256);
    ascsim_mutex_unlock(HERE, pipe, id, false);
}

static void two_mutexes(const stage *s) {
    section(ASCSIM_PIPE_MTE2, 0, UB(0), GM(HALF, 0));
    section(ASCSIM_PIPE_MTE3, s->legal ? 0 : 1, GM(HALF, 512), UB(0));
}

static void one_mutex_on_one_pipe(const stage *s) {
    section(ASCSIM_PIPE_MTE2, 0, UB(0), GM(HALF, 0));
    if (s->legal)
        section(ASCSIM_PIPE_MTE3, 0, GM(HALF, 512), UB(0));
    section(ASCSIM_PIPE_MTE2, 0, UB(0), GM(HALF, 0));
}

static const scene vector_scenes[] = {
    SCENE(load_then_use, "pipe-race", "Abs may read UB before DataCopy has finished writing it"),
    SCENE(refill, "pipe-race", "through FreeTensor and AllocTensor, or put SetFlag<HardEvent::V_MTE2>"),
    SCENE(flag_set_too_early, "pipe-race", "nothing orders V before MTE3"),
    SCENE(through_a_third_pipe, "pipe-race", "nothing orders MTE2 before MTE3"),
    SCENE(through_the_scalar_pipe, "pipe-race", "nothing orders MTE2 before MTE3"),
    SCENE(input_queue_straight_out, "pipe-race", "the tensor is 512 bytes at UB offset 0x0",
          ASCSIM_KERNEL_VECTOR),
    SCENE(input_queue_straight_out, "pipe-race", "MTE2_MTE3", ASCSIM_KERNEL_VECTOR, .product = "ascend-950"),
    SCENE(halves_of_a_buffer, "pipe-race", "bytes 0..287 of the tensor"),
    SCENE(interleaved_strides, "pipe-race", "within bytes"),
    SCENE(masked_off_lanes, "pipe-race", "Abs may read UB"),
    SCENE(two_loads, "pipe-race", "put PipeBarrier<PIPE_MTE2>"),
    SCENE(two_stores, "pipe-race", "put PipeBarrier<PIPE_MTE3>"),
    SCENE(store_then_load, "pipe-race", "may read GM before DataCopy has finished writing it"),
    SCENE(long_ago, "pipe-race", "before Abs has finished reading it"),
    SCENE(vector_on_pointers, "pipe-race", "put asc_sync_pipe(PIPE_V)"),
    SCENE(vector_after_vector, "pipe-race", "put PipeBarrier<PIPE_V>", .auto_sync = "off"),
    SCENE(scalar_on_pointers, "pipe-race", "asc_sync_notify(PIPE_V, PIPE_S, id)"),
    SCENE(scalar_store, "pipe-race", "HardEvent::S_MTE3", .auto_sync = "off"),
    SCENE(the_compilers_flag_orders_more, "pipe-race", "MTE2_MTE3"),
    SCENE(scalar_atomic_after_store, "pipe-race", "MTE3_S", .product = "ascend-950"),
    SCENE(two_mutexes, "pipe-race", "MTE2_MTE3", .product = "ascend-950"),
    SCENE(one_mutex_on_one_pipe, "pipe-race", "PIPE_MTE2", .product = "ascend-950")};

Test(pipe_race, on_the_vector_side) {
    play(vector_scenes, COUNT_OF(vector_scenes));
}

Test(pipe_race, the_profile_says_whether_vector_instructions_keep_their_order) {
    scene in_order = SCENE(vector_on_pointers, "no rule", .product = "ascend-950");
    char *text = perform(&in_order, false, "cpu", 1);
    cr_assert_str_empty(text);
    free(text);
}

Test(pipe_race, the_message_has_both_lines_the_place_and_the_cure) {
    char *text = perform(&vector_scenes[0], false, "cpu", 1);
    char *expected = text_format(
        "%1$s:10: error: Abs may read UB before DataCopy has finished writing it [pipe-race]\n"
        "  in kernel load_then_use, block 0 of 1, product atlas-a2\n"
        "  %1$s:10: read  by Abs on pipe V, bytes 256..511 of the tensor\n"
        "  %1$s:7: write by DataCopy on pipe MTE2, bytes 0..511 of the tensor\n"
        "  %1$s:6: the tensor is 256 x half at UB offset 0x800, allocated here\n"
        "  note: the pipes run independently, and nothing orders MTE2 before V between these calls\n"
        "  help: pass the tensor through EnQue and DeQue, or put SetFlag<HardEvent::MTE2_V> after line 7 and "
        "the matching WaitFlag before line 10\n",
        __FILE__);
    cr_assert_str_eq(text, expected);
    free(expected);
    free(text);
}

Test(pipe_race, both_backends_find_the_same) {
    const char *targets = getenv("ASCSIM_TEST_TARGETS");
    if (!ASCSIM_HAVE_OPENCL || (targets && !strstr(targets, "opencl")))
        cr_skip_test("no OpenCL");
    scene copies = SCENE(through_a_third_pipe, "pipe-race");
    char *on_cpu = perform(&copies, false, "cpu", 1), *on_opencl = perform(&copies, false, "opencl", 1);
    cr_assert_str_not_empty(on_cpu);
    cr_assert_str_eq(on_opencl, on_cpu);
    free(on_cpu);
    free(on_opencl);
}

#define L1 LOCAL(L1, HALF, 0, 4096)
#define L0A LOCAL(L0A, HALF, 0, 4096)
#define L0C LOCAL(L0C, FLOAT, 0, 4096)

static void multiply(uint32_t m, ascsim_mmad_start start, uint8_t unit_flag) {
    ascsim_mmad(HERE, L0C, L0A, LOCAL(L0B, HALF, 0, 256),
                (ascsim_mmad_params){m, 16, 16, start, .unit_flag = unit_flag});
}

static void drain(const stage *s, size_t offset, uint8_t unit_flag) {
    ascsim_fixpipe(HERE, GM(FLOAT, offset), L0C,
                   (ascsim_store_params){16, 16, 16, 32, .unit_flag = unit_flag}, (ascsim_fixpipe_setup){0});
}

static void unfold(void) {
    ascsim_load3d_v2(HERE, L0A, L1, &(ascsim_load3d_setup){true, true, {4, 4, 1, 1, 1, 1}},
                     &(ascsim_load3d_tile){{3, 3, 1, 1, 1, 1}, 16, 0, 16, 0, 144});
}

static void load3d_after_copy(const stage *s) {
    COPY(L1, GM(HALF, 0), 256);
    if (s->legal)
        ORDER(MTE2, MTE1);
    unfold();
}

static void l1_refill(const stage *s) {
    unfold();
    COPY(ascsim_tensor_at(L1, s->legal ? 256 : 240), GM(HALF, 0), 256);
}

static void l0_refill(const stage *s) {
    multiply(16, ASCSIM_FROM_ZERO, 0);
    if (s->legal)
        ORDER(M, MTE1);
    unfold();
}

static void chained_mmads(const stage *s) {
    uint32_t m = s->legal ? 160 : 144;
    multiply(m, ASCSIM_FROM_ZERO, 0);
    multiply(m, ASCSIM_FROM_C, 0);
}

static void unit_flag_on_one_side(const stage *s) {
    multiply(16, ASCSIM_FROM_ZERO, 3);
    drain(s, 0, s->legal ? 3 : 0);
    if (!s->legal)
        drain(s, 1024, 3);
}

static void unit_flag_never_full(const stage *s) {
    multiply(16, ASCSIM_FROM_ZERO, s->legal ? 3 : 2);
    ORDER(M, FIX);
    drain(s, 0, 3);
}

static void unit_flag_never_empty(const stage *s) {
    for (size_t tile = 0; tile < 2; tile++) {
        multiply(16, ASCSIM_FROM_ZERO, 3);
        drain(s, 1024 * tile, s->legal || tile ? 3 : 2);
        ORDER(FIX, M);
    }
}

static void unit_flag_left_full(const stage *s) {
    multiply(16, ASCSIM_FROM_ZERO, s->legal ? 0 : 3);
}

static void unit_flag_loop(const stage *s) {
    for (size_t tile = 0; tile < 3; tile++) {
        multiply(16, ASCSIM_FROM_ZERO, 2);
        BARRIER(M);
        multiply(16, ASCSIM_FROM_C, s->legal ? 3 : 2);
        drain(s, 1024 * tile, s->legal ? 3 : 0);
    }
}

static void unit_flag_needs_the_barrier_too(const stage *s) {
    multiply(16, ASCSIM_FROM_ZERO, 2);
    if (s->legal)
        BARRIER(M);
    multiply(16, ASCSIM_FROM_C, 3);
    drain(s, 0, 3);
}

static void scalar_read_on_a_cube_core(const stage *s) {
    drain(s, 0, 0);
    if (s->legal)
        BARRIER(ALL);
    (void)GET(GM(FLOAT, 0), 0);
}

static void two_loads_into_l0(const stage *s) {
    unfold();
    if (s->legal)
        BARRIER(MTE1);
    unfold();
}

static void clear_l1(void) {
    ascsim_fill(HERE, L1, (ascsim_fill_runs){1, 16}, ascsim_value_of(ASCSIM_HALF, 0));
}

static void fill_taken_for_mte1(const stage *s) {
    clear_l1();
    clear_l1();
    if (s->legal)
        ORDER(MTE2, MTE1);
    BARRIER(MTE1);
    unfold();
}

static void fill_with_no_order(const stage *s) {
    clear_l1();
    if (s->legal)
        ORDER(MTE2, MTE1);
    unfold();
}

Test(pipe_race, on_the_cube_side) {
    static const scene scenes[] = {
        SCENE(load3d_after_copy, "pipe-race", "may read L1 before DataCopy", ASCSIM_KERNEL_CUBE),
        SCENE(two_loads_into_l0, "pipe-race", "warning: LoadData may overwrite L0A", ASCSIM_KERNEL_CUBE),
        SCENE(fill_taken_for_mte1, "pipe-race", "warning: LoadData may read L1", ASCSIM_KERNEL_CUBE),
        SCENE(fill_with_no_order, "pipe-race", "error: LoadData may read L1", ASCSIM_KERNEL_CUBE),
        SCENE(l1_refill, "pipe-race", "MTE1_MTE2", ASCSIM_KERNEL_CUBE),
        SCENE(l0_refill, "pipe-race", "M_MTE1", ASCSIM_KERNEL_CUBE),
        SCENE(chained_mmads, "pipe-race", "warning: Mmad may", ASCSIM_KERNEL_CUBE),
        SCENE(unit_flag_on_one_side, "pipe-race", "unitFlag orders them only if", ASCSIM_KERNEL_CUBE),
        SCENE(unit_flag_never_full, "deadlock", "for L0C to be filled", ASCSIM_KERNEL_CUBE),
        SCENE(unit_flag_never_empty, "deadlock", "for L0C to be emptied", ASCSIM_KERNEL_CUBE),
        SCENE(unit_flag_left_full, "unmatched-flag", "warning: unitFlag marks", ASCSIM_KERNEL_CUBE),
        SCENE(unit_flag_loop, "pipe-race", "unitFlag orders them only if", ASCSIM_KERNEL_CUBE),
        SCENE(unit_flag_needs_the_barrier_too, "pipe-race", "put PipeBarrier<PIPE_M>", ASCSIM_KERNEL_CUBE),
        SCENE(scalar_read_on_a_cube_core, "pipe-race", "GetValue may read GM", ASCSIM_KERNEL_CUBE)};
    play(scenes, COUNT_OF(scenes));
}
