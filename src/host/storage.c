/* Variables that each block has its own of: arrays in on-chip buffers, and __BLOCK_LOCAL__ data. */
#include "host/host.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CORES = 3 * 256
};

typedef struct placed_array {
    const void *identity;
    uint64_t offset;
} placed_array;

typedef struct core_storage {
    uint64_t run;
    placed_array *arrays;
    size_t array_count;
    uint8_t *locals; /* the block-local variables, while another core has the thread */
} core_storage;

static core_storage by_core[MAX_CORES];

static uint64_t alignment_of(ascsim_space space) {
    static const uint16_t alignments[ASCSIM_SPACE_COUNT] = {[ASCSIM_L0A] = 512,
                                                            [ASCSIM_L0B] = 512,
                                                            [ASCSIM_L0C] = 1024,
                                                            [ASCSIM_BIAS] = 64,
                                                            [ASCSIM_FIXPIPE] = 128};
    return MAX(alignments[space], 32);
}

/* Each declaration gets its own place when a block first reaches it. */
void *ascsim_static_array(ascsim_site at, ascsim_space space, const void *identity, size_t bytes) {
    core *c = this_core(at);
    core_storage *mine = &by_core[c->physical];
    if (mine->run != c->runs) {
        free(mine->arrays);
        *mine = (core_storage){.run = c->runs, .locals = mine->locals};
    }
    for (size_t i = 0; i < mine->array_count; i++)
        if (mine->arrays[i].identity == identity)
            return c->device->memory + c->base[space] + mine->arrays[i].offset;
    uint64_t size = c->profile->buffer_bytes[space];
    uint64_t offset =
        round_up(MAX(c->isa.sync.arrays_end[space], c->isa.sync.pools_end[space]), alignment_of(space));
    if (offset + bytes > size) {
        report_fault(c, RULE_BUFFER_OVERFLOW, at,
                     "with this array the kernel takes %" PRIu64 " bytes of %s, which has %" PRIu64,
                     offset + bytes, ascsim_space_name(space), size);
        core_abort(c);
    }
    *APPEND(mine->arrays, mine->array_count) = (placed_array){identity, offset};
    uint64_t end = identity ? offset + bytes : size;
    c->isa.sync.arrays_end[space] = (uint32_t)end;
    return ascsim_tensor_pointer(ascsim_local_tensor(at, space, offset, ASCSIM_UINT8, end - offset));
}

typedef struct block_local {
    void *(*address)(void);
    size_t bytes, offset;
} block_local;

static block_local *locals;
static size_t local_count, local_bytes;
static uint8_t *first_values;

void ascsim_host_block_local(void *(*address)(void), size_t bytes) {
    if (running_core)
        ascsim_not_implemented(running_core->launch->site, "__BLOCK_LOCAL__ inside a function");
    *APPEND(locals, local_count) = (block_local){address, bytes, local_bytes};
    first_values = must(realloc(first_values, local_bytes + bytes));
    memcpy(first_values + local_bytes, address(), bytes);
    local_bytes += bytes;
}

static void load_locals(const uint8_t *values) {
    for (size_t i = 0; i < local_count; i++)
        memcpy(locals[i].address(), values + locals[i].offset, locals[i].bytes);
}

void block_locals_reset(void) {
    load_locals(first_values);
}

static void exchange_locals(core *c, bool entering) {
    uint8_t **saved = &by_core[c->physical].locals;
    if (entering && *saved)
        load_locals(*saved);
    if (entering || c->state >= CORE_DONE)
        return;
    *saved = *saved ? *saved : must(malloc(local_bytes));
    for (size_t i = 0; i < local_count; i++)
        memcpy(*saved + locals[i].offset, locals[i].address(), locals[i].bytes);
}

void block_locals_begin_launch(ascsim_device *device) {
    device->on_switch = local_count ? exchange_locals : NULL;
}

void block_locals_end_launch(ascsim_device *device) {
    for (size_t i = 0; device->on_switch && i < device->core_count; i++) {
        free(by_core[i].locals);
        by_core[i].locals = NULL;
    }
    device->on_switch = NULL;
}
