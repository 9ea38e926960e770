/* A stretch of one team's micro-operations, recorded in program order and then planned for parallel
 * execution.
 *
 * A kernel reuses a few local buffers, which alone would force its steps into one sequence. Planning gives
 * each value a place of its own in scratch memory (rename.c), and then each task the lowest level that
 * follows all the tasks it depends on (levels.c). The tasks of one level may run at once. */
#ifndef OPENCL_SEGMENT_H
#define OPENCL_SEGMENT_H

#include "backend/opencl/kernels/task.h"
#include "backend/opencl/ranges.h"
#include "backend/opencl/routine.h"
#include "uop/region.h"

#include <ascsim/device.h>

/* Marks an address as an offset into the segment's scratch memory. */
#define SCRATCH ((uint64_t)1 << 62)

enum {
    SEGMENT_RECORD_BYTES = 1 << 20,
    SEGMENT_ACCESSES = 1 << 16,
    ACCESS_WHOLE = 4 /* with ACCESS_WRITE alone: every byte of the range is replaced */
};

/* An allocation that the segment touches. */
typedef struct area {
    uint64_t first, end;
    bool on_chip, written;
    range_map ranges;
} area;

typedef struct task_access {
    uint64_t first, end;
    uint32_t area;
    uint8_t operand, flags;
} task_access;

typedef struct task {
    uint32_t record;                   /* its offset in `records` */
    uint32_t first_access, end_access; /* indexes into `accesses` */
    uint32_t level;                    /* from 1 */
    routine_choice choice;
    bool chained; /* it runs as the continuation of an earlier task */
    uint32_t web[UOP_OPERANDS];
} task;

/* Writes and the reads that see them, joined until no read sees two webs. */
typedef struct web {
    uint32_t parent;
    uint64_t first, end, shift;
} web;

/* An array that keeps its room when emptied. */
#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, room;                                                                                  \
    }

/* Appends `more` elements, and yields the address of the first. Room that is new holds zeros. */
#define EXTEND(list, more)                                                                                   \
    (UNLIKELY((list).count + (more) > (list).room)                                                           \
         ? (list).items = list_grow((list).items, &(list).room, (list).count + (more), sizeof *(list).items) \
         : NULL,                                                                                             \
     (list).count += (more), (list).items + (list).count - (more))

void *list_grow(void *items, size_t *room, size_t needed, size_t size);

typedef struct segment {
    const ascsim_device *device;
    LIST(uint8_t) records;
    LIST(task) tasks;
    LIST(task_access) accesses;
    LIST(area) areas;
    uint64_t local_bytes; /* replaced in local buffers: about the scratch memory that renaming will need */
    uint64_t moved_bytes; /* a measure of the work */

    /* The plan. */
    LIST(web) webs;
    range_map scratch_ranges;
    uint64_t scratch_bytes;
    uint32_t levels;
} segment;

static inline uop *task_record(const segment *s, const task *t) {
    return (uop *)(s->records.items + t->record);
}

void segment_record(segment *s, const uop *op, const region *regions, int region_count);

/* Adds a task without accesses, and returns it. */
task *segment_add_task(segment *s, const uop *op, uint64_t bytes);
void segment_add_access(segment *s, task_access access);

/* Does nothing if it would need more than `scratch_limit` bytes. */
void segment_rename(segment *s, uint64_t scratch_limit);
void segment_assign_levels(segment *s);

void segment_clear(segment *s);
void segment_destroy(segment *s);

#endif
