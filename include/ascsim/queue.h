/* TPipe, TBufPool, TQue and TBuf: on-chip buffers, and the flags that pass them from pipe to pipe.
 * The structures are plain values whose fields belong to the library. Start each as zeros. */
#ifndef ASCSIM_QUEUE_H
#define ASCSIM_QUEUE_H

#include <ascsim/kernel.h>

ASCSIM_BEGIN_API

/* Hands out addresses: a TPipe in every memory, a TBufPool in a part of one. */
typedef struct ascsim_pool {
    uint32_t start[ASCSIM_SPACE_COUNT], next[ASCSIM_SPACE_COUNT], end[ASCSIM_SPACE_COUNT];
    uint32_t serial, buffers, max_buffers;
    bool is_tpipe, is_open;
} ascsim_pool;

typedef struct ascsim_queue {
    uint32_t serial;
    uint16_t first, head, tail;
    uint8_t count, cursor, depth, waiting;
    uint8_t producer, consumer;
} ascsim_queue;

/* What a queue connects: TQueBind's template arguments. A depth of 0 is the in-place form. */
typedef struct ascsim_route {
    ascsim_position src, dst;
    uint32_t depth;
    bool nd2nz;       /* the queue is filled by ND2NZ copies */
    bool block_group; /* the vector cores of a block share one set of TSCM buffers */
} ascsim_route;

typedef enum ascsim_buffer_state {
    ASCSIM_BUFFER_FREE,
    ASCSIM_BUFFER_ALLOCATED,
    ASCSIM_BUFFER_ENQUEUED,
    ASCSIM_BUFFER_DEQUEUED
} ascsim_buffer_state;

/* The route of TQue<position, depth>. */
ascsim_route ascsim_route_of(ascsim_position position, uint32_t depth);

/* The position that a route's buffers lie in. */
ascsim_position ascsim_route_position(ascsim_position src, ascsim_position dst);

/* TPipe's Init, and its Destroy. Its constructor is ascsim_init_soc_state and then this. */
void ascsim_tpipe_open(ascsim_site at, ascsim_pool *tpipe);
void ascsim_tpipe_close(ascsim_site at, ascsim_pool *tpipe, bool barrier);

/* GetTPipePtr: the TPipe that this core opened last, even if it has since been closed; or NULL. */
ascsim_pool *ascsim_this_tpipe(void);

/* InitBufPool: gives `pool` `bytes` of `parent`, or the same memory as `shared` if that is not NULL. */
void ascsim_pool_open(ascsim_site at, ascsim_pool *parent, ascsim_pool *pool, ascsim_position position,
                      int64_t bytes, uint32_t max_buffers, const ascsim_pool *shared);

/* Reset: waits for the freed buffers, and starts handing out addresses afresh. */
void ascsim_pool_reset(ascsim_site at, ascsim_pool *pool);

/* SetCurAddr: where the pool's next buffer starts. */
void ascsim_pool_seek(ascsim_site at, ascsim_pool *pool, ascsim_position position, uint32_t address);

/* InitBuffer for a TBuf. Returns the buffer as bytes. */
ascsim_tensor ascsim_pool_buffer(ascsim_site at, ascsim_pool *pool, ascsim_position position, int64_t bytes);

/* GetWithOffset: `elements` elements at byte `offset` of such a buffer. */
ascsim_tensor ascsim_buffer_part(ascsim_site at, ascsim_tensor buffer, uint64_t offset, ascsim_dtype dtype,
                                 uint64_t elements);

/* PopStackBuffer: all that the running TPipe has not handed out, as bytes. */
ascsim_tensor ascsim_stack_buffer(ascsim_site at, ascsim_position position);

/* InitBuffer for a queue: `count` buffers of `bytes` each. */
void ascsim_queue_init(ascsim_site at, ascsim_pool *pool, ascsim_queue *queue, ascsim_route route,
                       int64_t count, int64_t bytes);

/* Moves buffer `index` of a queue to an address of the caller's choice. */
void ascsim_queue_place(ascsim_site at, ascsim_queue *queue, uint32_t index, uint32_t address,
                        uint32_t bytes);

/* AllocTensor, EnQue, DeQue and FreeTensor. */
ascsim_tensor ascsim_alloc_tensor(ascsim_site at, ascsim_queue *queue, ascsim_dtype dtype);
void ascsim_enque(ascsim_site at, ascsim_queue *queue, ascsim_tensor tensor);
ascsim_tensor ascsim_deque(ascsim_site at, ascsim_queue *queue, ascsim_dtype dtype);
void ascsim_free_tensor(ascsim_site at, ascsim_queue *queue, ascsim_tensor tensor);

/* EnQue<src, dst>: between the pipes of another route than the queue's own. */
void ascsim_enque_along(ascsim_site at, ascsim_queue *queue, ascsim_tensor tensor, ascsim_position src,
                        ascsim_position dst);

/* DeQue of the in-place form, which names its tensor. */
void ascsim_deque_in_place(ascsim_site at, ascsim_queue *queue, ascsim_tensor tensor);

/* FreeAllEvent: waits for the queue's freed buffers, which gives their event ids back. */
void ascsim_queue_free_events(ascsim_site at, ascsim_queue *queue);

bool ascsim_queue_has_idle_buffer(ascsim_site at, const ascsim_queue *queue);

/* The state and the user's tag of the buffer that a tensor lies in. */
ascsim_buffer_state ascsim_tensor_state(ascsim_site at, ascsim_tensor tensor);
int32_t *ascsim_tensor_tag(ascsim_site at, ascsim_tensor tensor);

/* LocalMemAllocator: `elements` elements at `*next`, which moves past them. */
ascsim_tensor ascsim_bump_tensor(ascsim_site at, ascsim_space space, uint32_t *next, ascsim_dtype dtype,
                                 uint64_t elements);

ASCSIM_END_API

#endif
