/* The rule uninitialized. Undefined bytes follow the data through every micro-operation, and are reported
 * where they are used: by scalar code, as an address, or by the host once a kernel has stored them. */
#ifndef UNDEFINED_UNDEFINED_H
#define UNDEFINED_UNDEFINED_H

#include "check/undefined/regions.h"
#include "isa/isa.h"

#include <stdatomic.h>

typedef enum origin_kind {
    ORIGIN_UNKNOWN,      /* the table was full */
    ORIGIN_BUFFER,       /* on-chip memory that nothing wrote, in the tensor of `site` if there is one */
    ORIGIN_ALLOCATION,   /* global memory that nothing wrote, as far as can be seen */
    ORIGIN_UNCLEARED,    /* the same, when an atomic store combined with it */
    ORIGIN_SLACK,        /* what rounds an allocation up to a block */
    ORIGIN_FILLER,       /* of a copy */
    ORIGIN_SCRATCH,      /* what an instruction left in its work tensor */
    ORIGIN_PAST_ROWS,    /* of Load3D */
    ORIGIN_PAST_COLUMNS, /* of Load3D */
} origin_kind;

/* Where undefined bytes came from. */
typedef struct origin {
    origin_kind kind;
    ascsim_space space;
    ascsim_site site;
    const char *name;    /* of the call */
    uint64_t allocation; /* its serial number */
} origin;

/* Whether stored bytes only fill up a block or a fractal that starts with data. */
typedef uint8_t tail_kind;
enum {
    TAIL_NONE,
    TAIL_OF_DATA,
    TAIL_OF_RESULT /* the store is one block, for the sake of one value and perhaps its index */
};

/* A call that stored undefined bytes, or used them. */
typedef struct sighting {
    origin origin;
    ascsim_site site;
    const char *name;
    tail_kind tail; /* of a store */
    bool is_offset; /* of a use */
    ascsim_core_kind core;
    uint32_t block, last_block, blocks;
    char *kernel;
} sighting;

/* An allocation of global memory. Its tags name `stores`. */
typedef struct global_area {
    uint64_t address, bytes, serial;
    ascsim_site site;
    sighting *stores; /* NULL until the first; then it has room for all, and never moves */
    size_t store_count;
    atomic_bool written_unseen; /* there are signs of stores through raw pointers */
    atomic_bool read_back;      /* a kernel has loaded undefined bytes that were stored here */
    bool awaits_host;           /* the host has read nothing at all since such a store */
} global_area;

typedef struct tensor_record {
    uint64_t address, bytes, serial;
    ascsim_site site;
} tensor_record;

typedef struct address_range {
    uint64_t first, end;
} address_range;

enum {
    TEAM_CORES = 3,
    TENSORS_KEPT = 128
};

/* The cores of one team share their buffers and a thread. The tags of those buffers name `origins`. */
typedef struct team_state {
    uint64_t launch;
    origin *origins;
    size_t origin_count;
    tensor_record *tensors; /* room for TENSORS_KEPT */
    size_t tensor_count;
    uint64_t tensors_seen;
    address_range exposed[TEAM_CORES];      /* what each core may write through raw pointers */
    unsigned written[ASCSIM_CORE_BOTH + 1]; /* as bits, the spaces that each kind of core has written */
    sighting *doubts;                       /* uses to be judged once the launch is over */
    size_t doubt_count;
} team_state;

typedef struct undefined_checker {
    observer interface;
    ascsim_device *device;
    shadow chip, global;  /* two views of one shadow */
    backend *mover;       /* runs micro-operations on the tags */
    team_state *teams;    /* by the place of a team's first core */
    team_state **team_of; /* by the place of any core of the launch */
    global_area **areas;  /* as the device's allocations; NULL for a free slot, or one on chip */
    size_t area_count;
    uint64_t serials;
    pthread_mutex_t stores_lock, atomics_lock, granule_locks[SHADOW_LOCKS];
} undefined_checker;

/* One event that meets undefined bytes. Every tag that passes through it is one of the team's. */
typedef struct flow {
    undefined_checker *checker;
    team_state *team;
    const event *e;
    unsigned tainted; /* as bits, the operands of which undefined bytes are read */
    struct {
        tag from, to;
        tail_kind tail;
    } last_store;
} flow;

static inline bool same_site(ascsim_site a, ascsim_site b) {
    return a.line == b.line && a.file == b.file;
}

static inline bool is_global(const flow *f, int operand) {
    return f->e->work.operands[operand].space == ASCSIM_GM;
}

static inline bool is_never_written_global(const origin *o) {
    return o->kind == ORIGIN_ALLOCATION || o->kind == ORIGIN_UNCLEARED;
}

/* origins.c */
bool same_origin(const origin *a, const origin *b);
origin origin_of(const team_state *team, tag t);
tag tag_for(team_state *team, origin o);
tag tag_of_call(const flow *f, origin_kind kind);
void tensors_note(team_state *team, const event *e);
const tensor_record *tensor_around(const team_state *team, uint64_t address);
/* Returns whether there were fresh tags, and a tensor for each. */
bool name_fresh_buffer(const flow *f, uint64_t address, uint64_t bytes, tag *tags);

/* flow.c */
enum {
    TAG_CHUNK = 2048
};
void flow_read(const flow *f, bool global, uint64_t address, uint64_t bytes, tag *out);
tag flow_first(const flow *f, bool global, uint64_t address, uint64_t bytes);
/* At most TAG_CHUNK bytes of the destination. `tails` has an entry for each. */
void flow_write(flow *f, uint64_t address, uint64_t bytes, const tag *tags, const tail_kind *tails);
void flow_set_result(const flow *f, tag value);
/* Between these, the tags of all that an on-chip operation touches are valid in place. */
tag *flow_open(const flow *f);
void flow_close(const flow *f);
/* Does to the tags what an on-chip operation that only moves bytes does to the data. */
void flow_move(const flow *f, const uop *op);

/* global.c */
void area_add(undefined_checker *checker, const event *e);
void area_remove(undefined_checker *checker, const event *e);
void area_destroy(global_area *area);
void areas_suspect_raw_stores(undefined_checker *checker);
void global_read(const flow *f, uint64_t address, uint64_t bytes, tag *out);
void global_write(flow *f, uint64_t address, uint64_t bytes, const tag *tags, const tail_kind *tails);
void global_host_read(undefined_checker *checker, const event *e);
/* False if raw pointers may have written what seemed to be undefined. Not for use during a launch. */
bool origin_is_certain(const undefined_checker *checker, const origin *o);

/* What a store has left undefined: the offset of the first byte in the allocation, and how many there are. */
typedef struct remnant {
    uint64_t offset, bytes;
} remnant;

/* verdict.c */
sighting sighting_here(const flow *f, origin o);
void verdict_used(const flow *f, tag t);
void verdict_on_doubts(const undefined_checker *checker, team_state *team, core **cores, uint32_t count);
void verdict_stored(const undefined_checker *checker, const global_area *area, const sighting *store,
                    ascsim_site reader, remnant left);

/* moves.c: as flow_write, for an atomic store of elements of `size` bytes. */
void flow_combine(flow *f, uint64_t address, uint64_t bytes, uint32_t size, const tag *tags,
                  const tail_kind *tails);

/* cube.c: whether the tile may have rows or columns that the matrix has not. */
bool img2col_overruns(const struct uop_img2col *op);

/* What each kind does to the tags, if it reads undefined bytes or makes some. */
#define KIND(name) void follow_##name(flow *f, const struct uop_##name *op);
UOP_KINDS(KIND)
#undef KIND

#endif
