#include "sync/harness.h"

typedef enum mistake {
    NONE,
    NO_FREE,
    NO_ENQUE,
    NO_DEQUE,
    TWO_ENQUES,
    TWO_FREES,
    EARLY_FREE,
    OTHER_QUEUE,
    NO_INIT,
    FIXED_EVENT_ID,
    FETCHED_EVENT_ID
} mistake;

static mistake made;

static void copy_through_queue(void *memory) {
    const ascsim_route route = {ASCSIM_AT_VECIN, ASCSIM_AT_VECOUT, 1};
    ascsim_pool tpipe = {0};
    ascsim_queue queue = {0}, other = {0};
    for (int tile = 0; tile < 5; tile++)
        store_block(memory, tile * 8, tile + 1);
    ascsim_pipe_barrier(HERE, PIPE(ALL));
    ascsim_tpipe_open(HERE, &tpipe);
    if (made != NO_INIT)
        ascsim_queue_init(HERE, &tpipe, &queue, route, 2, 32);
    ascsim_queue_init(HERE, &tpipe, &other, route, 2, 32);
    for (int tile = 0; tile < 5; tile++) {
        ascsim_tensor tensor = ascsim_alloc_tensor(HERE, &queue, ASCSIM_INT32);
        cr_assert_eq(ascsim_tensor_address(tensor), (uint64_t)tile % 2 * 32);
        ascsim_data_copy(HERE, tensor, global_at(memory, tile * 8), 8);
        for (int i = made == NO_ENQUE; i <= (made == TWO_ENQUES); i++)
            ascsim_enque(HERE, &queue, tensor);
        if (made == NO_DEQUE)
            break;
        if (made == FIXED_EVENT_ID || made == FETCHED_EVENT_ID) {
            int id = made == FIXED_EVENT_ID ? 0 : ascsim_fetch_event_id(HERE, PIPE(MTE2), PIPE(MTE3));
            SET(MTE2, MTE3, id);
            WAIT(MTE2, MTE3, id);
        }
        tensor = ascsim_deque(HERE, &queue, ASCSIM_INT32);
        if (made == EARLY_FREE || made == TWO_FREES)
            ascsim_free_tensor(HERE, &queue, tensor);
        if (made != TWO_FREES)
            ascsim_data_copy(HERE, global_at(memory, 64 + tile * 8), tensor, 8);
        if (made == EARLY_FREE)
            break;
        if (made != NO_FREE)
            ascsim_free_tensor(HERE, made == OTHER_QUEUE ? &other : &queue, tensor);
    }
    ascsim_tpipe_close(HERE, &tpipe, true);
}

Test(queue, double_buffering_is_clean_on_every_product) {
    for (size_t i = 0; ascsim_product_id(i); i++) {
        const int32_t *result = PLAY(copy_through_queue, .product = ascsim_product_id(i));
        cr_assert_arr_eq(result + 64, result, 40 * sizeof *result);
        cr_assert_eq(result[64 + 39], 5);
    }
}

Test(queue, each_mistake_is_named) {
    static const char *const fragments[] = {[NO_FREE] = "none is free",
                                            [NO_ENQUE] = "the queue is empty",
                                            [NO_DEQUE] = "never dequeued",
                                            [TWO_ENQUES] = "the queue is full",
                                            [TWO_FREES] = "is already free",
                                            [EARLY_FREE] = "uses a tensor after FreeTensor",
                                            [OTHER_QUEUE] = "belongs to another queue",
                                            [NO_INIT] = "has no buffers"};
    for (made = NO_FREE; made <= NO_INIT; made++)
        PLAY(copy_through_queue, "queue-misuse", fragments[made]);
    made = FIXED_EVENT_ID;
    PLAY(copy_through_queue, "event-id-clash", "a queue holds flag MTE2_MTE3 id 0");
    PLAY(copy_through_queue, .product = "ascend-950");
    made = FETCHED_EVENT_ID;
    PLAY(copy_through_queue);
}

static void deep_queue(void *memory) {
    (void)memory;
    ascsim_pool tpipe = {0};
    ascsim_queue queue = {0};
    ascsim_tpipe_open(HERE, &tpipe);
    ascsim_queue_init(HERE, &tpipe, &queue, ascsim_route_of(ASCSIM_AT_VECIN, 5), 5, 20);
    for (int i = 0; i < 5; i++) {
        ascsim_tensor tensor = ascsim_alloc_tensor(HERE, &queue, ASCSIM_HALF);
        *ascsim_tensor_tag(HERE, tensor) = i;
        ascsim_enque(HERE, &queue, tensor);
        cr_assert_eq(ascsim_queue_has_idle_buffer(HERE, &queue), i < 4);
    }
    for (int i = 0; i < 5; i++) {
        ascsim_tensor tensor = ascsim_deque(HERE, &queue, ASCSIM_HALF);
        cr_assert_eq(*ascsim_tensor_tag(HERE, tensor), i);
        cr_assert_eq(ascsim_tensor_address(tensor), (uint64_t)i * 32);
    }
    ascsim_tpipe_close(HERE, &tpipe, true);
}

Test(queue, is_first_in_first_out_and_limited_by_the_event_ids) {
    PLAY(deep_queue);
    PLAY(deep_queue, "queue-misuse", "more than 4 buffers", .product = "atlas-train");
}

static uint32_t extra_bytes, extra_buffers;

static void fill_ub(void *memory) {
    (void)memory;
    ascsim_pool tpipe = {0};
    ascsim_tpipe_open(HERE, &tpipe);
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < 64 + extra_buffers; i++)
            ascsim_pool_buffer(HERE, &tpipe, i < 64 ? ASCSIM_AT_VECCALC : ASCSIM_AT_A1,
                               3072 + (i == 63) * extra_bytes);
        ascsim_pool_reset(HERE, &tpipe);
    }
    ascsim_tpipe_close(HERE, &tpipe, true);
}

Test(pool, an_exact_fit_is_legal_and_one_more_is_not) {
    PLAY(fill_ub);
    extra_bytes = 1;
    PLAY(fill_ub, "buffer-overflow", "32 too many", .checks = "off");
    extra_bytes = 0;
    extra_buffers = 1;
    PLAY(fill_ub, "buffer-overflow", "holds at most 64");
}

static void shared_pools(void *memory) {
    (void)memory;
    ascsim_pool tpipe = {0}, first = {0}, second = {0};
    ascsim_tpipe_open(HERE, &tpipe);
    ascsim_pool_buffer(HERE, &tpipe, ASCSIM_AT_VECCALC, 64);
    ascsim_pool_open(HERE, &tpipe, &first, ASCSIM_AT_VECCALC, 256, 4, NULL);
    cr_assert_eq(ascsim_tensor_address(ascsim_pool_buffer(HERE, &first, ASCSIM_AT_VECCALC, 256)), 64);
    ascsim_pool_open(HERE, &tpipe, &second, ASCSIM_AT_VECCALC, 128, 4, &first);
    cr_assert_eq(ascsim_tensor_address(ascsim_pool_buffer(HERE, &second, ASCSIM_AT_VECCALC, 32)), 64);
    cr_assert_eq(ascsim_tensor_address(ascsim_stack_buffer(HERE, ASCSIM_AT_VECCALC)), 320);
    ascsim_pool_buffer(HERE, &first, ASCSIM_AT_VECCALC, 1);
}

Test(pool, pools_can_share_memory_but_not_outgrow_it) {
    PLAY(shared_pools, "buffer-overflow", "only 0 of the 256 in its TBufPool");
}

static void unused_result_queue(void *memory) {
    ascsim_pool tpipe = {0};
    ascsim_queue queue = {0};
    ascsim_tpipe_open(HERE, &tpipe);
    ascsim_queue_init(HERE, &tpipe, &queue, ascsim_route_of(ASCSIM_AT_CO2, 1), 1, 1024);
    if (extra_bytes)
        ascsim_data_copy(HERE, ascsim_alloc_tensor(HERE, &queue, ASCSIM_INT32), global_at(memory, 0), 8);
    ascsim_tpipe_close(HERE, &tpipe, true);
}

Test(pool, a_position_in_global_memory_is_an_error_only_when_used) {
    PLAY(unused_result_queue);
    extra_bytes = 32;
    PLAY(unused_result_queue, "out-of-bounds", "never allocated");
    PLAY(unused_result_queue, .product = "atlas-infer-aicore");
}

static void borrows_primed_flags(void *memory) {
    (void)memory;
    ascsim_pool tpipe = {0};
    ascsim_tpipe_open(HERE, &tpipe);
    WAIT(M, MTE1, 2);
    ascsim_pipe_barrier(HERE, PIPE(ALL));
    SET(M, MTE1, 2);
    ascsim_tpipe_close(HERE, &tpipe, true);
}

Test(pool, tpipe_owns_three_flags_of_the_cube) {
    PLAY(borrows_primed_flags, .type = ASCSIM_KERNEL_CUBE);
    PLAY(borrows_primed_flags, "deadlock", "M_MTE1 id 2", .product = "atlas-infer-aicore");
}
