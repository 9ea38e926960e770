/* What a kernel can ask about its core, and how it makes tensors. */
#include "runtime/core.h"

#include <inttypes.h>
#include <stdlib.h>

void no_running_core(ascsim_site at) {
    if (at.file)
        fprintf(stderr, "%s:%d: ", at.file, at.line);
    fputs("error: kernel code ran outside a launch; start it with <<<>>> or ascsim_launch [host-misuse]\n",
          stderr);
    exit(1);
}

bool ascsim_in_kernel(void) {
    return running_core;
}

ascsim_core_kind ascsim_this_core_kind(void) {
    return this_core(NO_SITE)->kind;
}

const ascsim_profile *ascsim_this_profile(void) {
    return this_core(NO_SITE)->profile;
}

uint32_t ascsim_sub_block_index(void) {
    return this_core(NO_SITE)->sub_block;
}

uint32_t ascsim_sub_block_count(void) {
    return this_core(NO_SITE)->sub_blocks;
}

void ascsim_not_implemented(ascsim_site at, const char *what) {
    core *c = this_core(at);
    report_fault(c, RULE_NOT_IMPLEMENTED, at, "%s is not implemented in ascsim yet", what);
    core_abort(c);
}

ascsim_space ascsim_position_space(ascsim_position position) {
    switch (position) {
    case ASCSIM_AT_GM:
        return ASCSIM_GM;
    case ASCSIM_AT_A1:
    case ASCSIM_AT_B1:
    case ASCSIM_AT_SPM:
    case ASCSIM_AT_TSCM:
        return ASCSIM_L1;
    case ASCSIM_AT_A2:
        return ASCSIM_L0A;
    case ASCSIM_AT_B2:
        return ASCSIM_L0B;
    case ASCSIM_AT_CO1:
        return ASCSIM_L0C;
    case ASCSIM_AT_C2PIPE2GM:
        return ASCSIM_FIXPIPE;
    case ASCSIM_AT_C1:
        return (ascsim_space)ascsim_this_profile()->c1_space;
    case ASCSIM_AT_C2:
        return (ascsim_space)ascsim_this_profile()->c2_space;
    case ASCSIM_AT_CO2:
        return (ascsim_space)ascsim_this_profile()->co2_space;
    default:
        return ASCSIM_UB;
    }
}

ascsim_tensor ascsim_global_tensor(const void *memory, ascsim_dtype dtype) {
    ascsim_tensor tensor = {.data = (uint8_t *)memory, .dtype = dtype, .space = ASCSIM_GM};
    const ascsim_device *device = running_core ? running_core->device : NULL;
    const allocation *a = device ? memory_find(device, device_address(device, memory)) : NULL;
    tensor.allocation = a ? (uint32_t)(a - device->allocations) + 1 : 0;
    return tensor;
}

bool core_has_tensor_in(const core *c, uint64_t first, uint64_t end) {
    bool found = c->tensor_start_count > MAX_TENSOR_STARTS;
    for (uint32_t i = 0; !found && i < c->tensor_start_count; i++)
        found = c->tensor_starts[i] >= first && c->tensor_starts[i] < end;
    return found;
}

/* A tensor that overhangs its buffer is a fault only once an access does too. */
ascsim_tensor ascsim_local_tensor(ascsim_site at, ascsim_space space, uint64_t offset, ascsim_dtype dtype,
                                  uint64_t elements) {
    core *c = this_core(at);
    if (space == ASCSIM_GM || (unsigned)space >= ASCSIM_SPACE_COUNT) {
        report_fault(c, RULE_PARAM_RANGE, at, "a local tensor cannot be in %s", ascsim_space_name(space));
        core_abort(c);
    }
    uint64_t bytes = round_up(ceil_div(MIN(elements, UINT32_MAX) * ascsim_dtype_bits(dtype), 8), 32);
    /* GetPhyAddr gives a host address where the device gives an offset, and kernels narrow it to 32 bits. */
    uint32_t size = c->profile->buffer_bytes[space];
    uint32_t from_address = (uint32_t)(offset - (uintptr_t)(c->device->memory + c->base[space]));
    uint64_t address = c->base[space] + (offset > size && from_address < size ? from_address : offset);
    if (c->device->checks && !core_has_tensor_in(c, address, address + 1) &&
        c->tensor_start_count++ < MAX_TENSOR_STARTS)
        c->tensor_starts[c->tensor_start_count - 1] = address;
    NOTIFY(c->device, EVENT_TENSOR, .core = c, .site = at,
           .memory = {address, bytes, .space = space, .dtype = dtype});
    return (ascsim_tensor){.data = (uint8_t *)((uintptr_t)c->device->memory + address),
                           .bytes = (uint32_t)MIN(bytes, INT32_MAX),
                           .dtype = dtype,
                           .space = space};
}

ascsim_tensor ascsim_pointer_tensor(const void *pointer, ascsim_dtype dtype) {
    const core *c = this_core(NO_SITE);
    uint64_t address = device_address(c->device, pointer);
    ascsim_tensor tensor = {.data = (uint8_t *)pointer, .dtype = dtype, .space = ASCSIM_GM};
    for (int space = ASCSIM_UB; space < ASCSIM_SPACE_COUNT && tensor.space == ASCSIM_GM; space++)
        if (address - c->base[space] < c->profile->buffer_bytes[space]) {
            tensor.space = space;
            tensor.bytes = (uint32_t)(c->base[space] + c->profile->buffer_bytes[space] - address);
        }
    tensor.buffer = ASCSIM_BARE_POINTER;
    return tensor;
}

void *ascsim_tensor_pointer(ascsim_tensor tensor) {
    core *c = running_core;
    if (c && tensor.space != ASCSIM_GM)
        NOTIFY(c->device, EVENT_POINTER, .core = c,
               .memory = {device_address(c->device, tensor.data), tensor.bytes, .space = tensor.space});
    return tensor.data;
}

uint64_t ascsim_tensor_address(ascsim_tensor tensor) {
    const core *c = this_core(NO_SITE);
    return device_address(c->device, tensor.data) - c->base[tensor.space % ASCSIM_SPACE_COUNT];
}
