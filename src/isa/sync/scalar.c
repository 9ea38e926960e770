/* GetValue and SetValue. */
#include "isa/isa.h"

/* Starts the access, and yields the tensor at the byte that holds the element. */
static ascsim_tensor locate(instruction *in, ascsim_site at, const char *name, ascsim_tensor tensor,
                            int64_t index) {
    isa_begin(in, at, name, API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    if (tensor.space != ASCSIM_GM)
        isa_require_place(in, "the tensor", tensor, ASCSIM_UB, 1);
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
