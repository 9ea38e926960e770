/* GetValue and SetValue. */
#include "isa/sync/pipes.h"

#include <string.h>

/* Starts the access, and yields the tensor at the byte that holds the element. */
static ascsim_tensor locate(instruction *in, ascsim_site at, const char *name, ascsim_tensor tensor,
                            int64_t index) {
    isa_begin(in, at, name, API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    if (tensor.space != ASCSIM_GM) {
        isa_require_place(in, "the tensor", tensor, ASCSIM_UB, 1);
        pipes_require_no_held_work(in);
    }
    return ascsim_tensor_at(tensor, index);
}

ascsim_value ascsim_get_value(ascsim_site at, ascsim_tensor tensor, int64_t index) {
    instruction in;
    ascsim_value value = {(ascsim_dtype)tensor.dtype, 0};
    tensor = locate(&in, at, "GetValue", tensor, index);
    isa_scalar_access(&in, tensor, &value.bits, ceil_div(tensor_bits(tensor), 8), ACCESS_READ);
    if (tensor_bits(tensor) == 4)
        value.bits = value.bits >> (index & 1) * 4 & 15;
    return value;
}

void ascsim_set_value(ascsim_site at, ascsim_tensor tensor, int64_t index, ascsim_value value) {
    instruction in;
    tensor = locate(&in, at, "SetValue", tensor, index);
    if (value.dtype != tensor.dtype)
        value = ascsim_value_of((ascsim_dtype)tensor.dtype, ascsim_value_number(value));
    if (tensor_bits(tensor) == 4) {
        uint8_t byte;
        backend *b = in.core->device->backend;
        uint64_t address = device_address(in.core->device, tensor.data);
        isa_check_bounds(&in, &tensor, address, (byte_span){0, 1}, ACCESS_WRITE);
        b->read(b, in.core, address, &byte, 1);
        store_element(&byte, 4, index & 1, value.bits);
        value.bits = byte;
    }
    isa_scalar_access(&in, tensor, &value.bits, ceil_div(tensor_bits(tensor), 8), ACCESS_WRITE);
}

void ascsim_get_bytes(ascsim_site at, ascsim_tensor tensor, void *host, uint64_t bytes) {
    instruction in;
    isa_scalar_access(&in, locate(&in, at, "GetValue", tensor, 0), host, bytes, ACCESS_READ);
}

void ascsim_set_bytes(ascsim_site at, ascsim_tensor tensor, const void *host, uint64_t bytes) {
    instruction in;
    isa_scalar_access(&in, locate(&in, at, "SetValue", tensor, 0), (void *)host, bytes, ACCESS_WRITE);
}

/* Tells any two values of up to eight bytes apart. */
static uint64_t fingerprint(const uint8_t *data, uint64_t bytes) {
    uint64_t print = 0;
    for (uint64_t done = 0; done < bytes; done += sizeof print) {
        uint64_t word = 0;
        memcpy(&word, data + done, MIN(bytes - done, sizeof word));
        print = print * 0x9E3779B97F4A7C15u + word;
    }
    return print;
}

void *ascsim_loan_begin(ascsim_site at, ascsim_loan *loan, ascsim_tensor tensor, uint64_t bytes) {
    instruction in;
    locate(&in, at, "operator()", tensor, 0);
    isa_check_bounds(&in, &tensor, device_address(in.core->device, tensor.data),
                     (byte_span){0, (int64_t)bytes}, ACCESS_READ);
    *loan = (ascsim_loan){at, tensor, bytes, fingerprint(tensor.data, bytes)};
    return tensor.data;
}

void ascsim_loan_end(const ascsim_loan *loan) {
    core *c = this_core(loan->site);
    ascsim_tensor tensor = loan->tensor;
    bool changed = fingerprint(tensor.data, loan->bytes) != loan->before;
    NOTIFY(c->device, EVENT_SCALAR, .core = c, .site = loan->site, .name = "operator()",
           .memory = {device_address(c->device, tensor.data), loan->bytes, .space = tensor.space,
                      .dtype = tensor.dtype, .access = changed ? ACCESS_WRITE : ACCESS_READ});
}
