/* A stretch of one team's micro-operations, recorded in program order and then planned for parallel
 * execution.
 *
 * A kernel reuses a few local buffers, which alone would force its steps into one sequence. Planning gives
 * each value a place of its own in scratch memory (rename.c), and then each task the lowest level that
 * follows all the tasks it depends on (levels.c). The tasks of one level may run at once. */
#ifndef OPENCL_SEGMENT_H
#define OPENCL_SEGMENT_H

#include "backend/opencl/kernels/task.h"
#include "backend/opencl/list.h"
#include "backend/opencl/ranges.h"
#include "backend/opencl/routine.h"
#include "backend/opencl/shape.h"

#include <ascsim/device.h>

/* Marks an address as an offset into the segment's scratch memory. */
#define SCRATCH ((uint64_t)1 << 62)

enum {
    ACCESS_WHOLE = 4 /* with ACCESS_WRITE alone: every byte from first to end is replaced */
};

/* An allocation that the segment touches. */
typedef struct area {
    uint64_t first, end;
    bool on_chip, written;
    range_map ranges;
} area;

typedef struct task_access {
    shape shape;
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

enum {
    NO_WEB,
    HOME_WEB /* what stays where the kernel put it */
};

/* Writes and the reads that see them, joined until no read sees two webs. */
typedef struct web {
    uint32_t parent;
    bool joined, updated,
        overlaps;   /* it has several writes; one that is not whole; two whole ones may meet */
    uint64_t shift; /* from home to its place; 0 if it stays */
    range extent;
} web;

typedef struct segment {
    const ascsim_device *device;
    LIST(uint8_t) records;
    LIST(task) tasks;
    LIST(task_access) accesses;
    LIST(area) areas;
    uint32_t last_members; /* how many operations the last task stands for; 0 if no more can join it */
    uint64_t local_bytes;  /* replaced in local buffers: about the scratch memory that renaming will need */
    uint64_t moved_bytes;  /* a measure of the work */

    /* The plan. */
    LIST(web) webs;
    range_map scratch_ranges;
    uint64_t scratch_bytes;
    uint32_t levels, chained_count;

    struct segment *next_spare;
} segment;

static inline uop *task_record(const segment *s, const task *t) {
    return (uop *)(s->records.items + t->record);
}

#define FOR_EACH_TASK(t, s) for (task *t = (s)->tasks.items; t != (s)->tasks.items + (s)->tasks.count; t++)
#define FOR_EACH_ACCESS(a, s, t)                                                                             \
    for (task_access *a = (s)->accesses.items + (t)->first_access,                                           \
                     *a##_end = (s)->accesses.items + (t)->end_access;                                       \
         a != a##_end; a++)

void segment_record(segment *s, const uop *op, const footprint *f);

/* Adds a task without accesses. `bytes` is the size of its largest region. */
task *segment_add_task(segment *s, const uop *op, uint64_t bytes);

static inline void segment_add_access(segment *s, task *last, task_access access) {
    *EXTEND(s->accesses, 1) = access;
    last->end_access++;
}

/* Gives each operand of each task a root web. None moves if that would take more than `scratch_limit` bytes.
 */
void segment_rename(segment *s, uint64_t scratch_limit);
void segment_assign_levels(segment *s);

void segment_clear(segment *s);
void segment_destroy(segment *s);

#endif
