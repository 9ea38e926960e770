/* Arrays declared in on-chip buffers. A block gives each declaration its own place, in the order reached. */
#include "host/host.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_CORES = 3 * 256
};

typedef struct placed_array {
    const void *identity;
    uint64_t offset;
} placed_array;

typedef struct core_arrays {
    const core *owner;
    uint64_t run, used[ASCSIM_SPACE_COUNT];
    placed_array *arrays;
    size_t count;
} core_arrays;

static core_arrays *arrays_of(const core *c) {
    static core_arrays by_core[MAX_CORES];
    core_arrays *mine = &by_core[c->physical];
    if (mine->owner != c || mine->run != c->runs) {
        free(mine->arrays);
        *mine = (core_arrays){.owner = c, .run = c->runs};
    }
    return mine;
}

static uint64_t alignment_of(ascsim_space space) {
    return space == ASCSIM_UB || space == ASCSIM_L1 ? 32
           : space == ASCSIM_BIAS                   ? 64
           : space == ASCSIM_FIXPIPE                ? 128
           : space == ASCSIM_L0C                    ? 1024
                                                    : 512;
}

void *ascsim_static_array(ascsim_site at, ascsim_space space, const void *identity, size_t bytes) {
    core *c = this_core(at);
    core_arrays *mine = arrays_of(c);
    for (size_t i = 0; i < mine->count; i++)
        if (mine->arrays[i].identity == identity)
            return c->device->memory + c->base[space] + mine->arrays[i].offset;
    uint64_t offset = round_up(mine->used[space], alignment_of(space)),
             size = c->profile->buffer_bytes[space];
    if (offset + bytes > size) {
        report_fault(c, RULE_BUFFER_OVERFLOW, at,
                     "with this array the kernel's arrays take %" PRIu64 " bytes of %s, which has %" PRIu64,
                     offset + bytes, ascsim_space_name(space), size);
        core_abort(c);
    }
    *APPEND(mine->arrays, mine->count) = (placed_array){identity, offset};
    mine->used[space] = identity ? offset + bytes : size;
    return ascsim_local_tensor(at, space, offset, ASCSIM_UINT8, mine->used[space] - offset).data;
}
