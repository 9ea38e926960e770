/* System values, workspaces and lists of tensors. */
#include "isa/sync/pipes.h"

enum {
    CYCLES_PER_INSTRUCTION = 8
};

int64_t ascsim_system_cycle(void) {
    core *c = this_core(NO_SITE);
    c->poll.clock_reads++;
    return (int64_t)(++c->instructions * CYCLES_PER_INSTRUCTION);
}

uint32_t ascsim_physical_core(void) {
    const core *c = this_core(NO_SITE);
    uint32_t ratio = c->profile->vectors_per_cube, group = c->physical / (1 + ratio);
    return c->kind == ASCSIM_CORE_CUBE || !ratio ? group : c->physical - group - 1;
}

void ascsim_set_system_workspace(void *workspace) {
    this_core(NO_SITE)->isa.sync.system_workspace = workspace;
}

/* The framework always gives one, and kernels return early without it. Any use of the stand-in is reported.
 */
void *ascsim_system_workspace(void) {
    const core *c = this_core(NO_SITE);
    return c->isa.sync.system_workspace ? c->isa.sync.system_workspace : c->device->memory + PAGE_BYTES;
}

/* If the workspace has no user's part, the result is its end, where any access is reported against it. */
void *ascsim_user_workspace(void *workspace) {
    core *c = this_core(NO_SITE);
    if (!c->isa.sync.system_workspace)
        c->isa.sync.system_workspace = workspace;
    uint64_t address = device_address(c->device, c->isa.sync.system_workspace);
    const allocation *a = memory_find(c->device, address);
    return a ? c->device->memory + MIN(address + c->profile->system_workspace, allocation_end(a)) : workspace;
}

static uint64_t word_at(ascsim_site at, const uint64_t *words, int64_t index) {
    return ascsim_get_value(at, ascsim_global_tensor(words, ASCSIM_UINT64), index).bits;
}

static int64_t entry_words(const ascsim_tensor_list *list) {
    return list->dims ? 1 + (int64_t)list->dims : 2;
}

/* The first word is the byte offset of the pointers. Each tensor's entry follows: a word with the number of
 * dimensions in its low half, then the sizes. The high half is the count in the first entry, or else the
 * index. */
ascsim_tensor_list ascsim_list_open(ascsim_site at, const void *memory) {
    const uint64_t *words = memory;
    int64_t pointers = (int64_t)(word_at(at, words, 0) / sizeof *words % INT32_MAX);
    uint64_t head = word_at(at, words, 1);
    ascsim_tensor_list list = {words + 1, words + pointers, (uint32_t)(head >> 32), (uint32_t)head};
    if (!list.count)
        list.count = (uint32_t)(word_at(at, words, pointers - entry_words(&list)) >> 32) + 1;
    return list;
}

static void require_index(instruction *in, ascsim_site at, const ascsim_tensor_list *list, uint32_t index) {
    isa_begin(in, at, "ListTensorDesc", API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    isa_require_range(in, "index", index, 0, (int64_t)list->count - 1);
}

void *ascsim_list_data(ascsim_site at, const ascsim_tensor_list *list, uint32_t index) {
    instruction in;
    require_index(&in, at, list, index);
    return (void *)(uintptr_t)word_at(at, list->pointers, index);
}

uint64_t ascsim_list_shape(ascsim_site at, const ascsim_tensor_list *list, uint32_t index, uint64_t *shape) {
    instruction in;
    require_index(&in, at, list, index);
    if (list->dims && !shape)
        isa_fault(&in, RULE_PARAM_RANGE, "GetDesc has nowhere to put the shape; call SetShapeAddr first");
    uint64_t elements = 1;
    for (uint32_t d = 0; d < list->dims; d++) {
        shape[d] = word_at(at, list->shapes, index * entry_words(list) + 1 + d);
        elements *= shape[d];
    }
    return elements;
}
