#include "isa/isa.h"

#include <ascsim/probe.h>

static uint64_t settle(ascsim_site at, ascsim_tensor tensor, size_t bytes, unsigned access) {
    instruction in;
    isa_begin(&in, at, "a probe", API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    uint64_t address = device_address(in.core->device, tensor.data);
    if (tensor.space != ASCSIM_GM)
        tensor.bytes = INT32_MAX; /* a probe may look past the tensor, though not past the buffer */
    isa_check_bounds(&in, &tensor, address, (byte_span){0, (int64_t)MIN(bytes, DEVICE_MEMORY_BYTES)}, access);
    NOTIFY(in.core->device, EVENT_BARRIER, .pipe = ASCSIM_PIPE_ALL, .core = in.core, .site = at,
           .name = in.name);
    return address;
}

void ascsim_probe_write(ascsim_site at, ascsim_tensor tensor, const void *host, size_t bytes) {
    uint64_t address = settle(at, tensor, bytes, ACCESS_WRITE);
    core *c = this_core(at);
    NOTIFY(c->device, EVENT_HOST_WRITE, .site = at, .memory = {address, bytes, .space = tensor.space});
    c->device->backend->write(c->device->backend, c, address, host, bytes);
}

void ascsim_probe_read(ascsim_site at, void *host, ascsim_tensor tensor, size_t bytes) {
    uint64_t address = settle(at, tensor, bytes, ACCESS_READ);
    core *c = this_core(at);
    c->device->backend->read(c->device->backend, c, address, host, bytes);
}

void ascsim_probe_reset_registers(void) {
    core *c = this_core(NO_SITE);
    isa_state_destroy(c);
    c->isa = (isa_state){0};
    isa_block_begin(c);
}
