/* Scalar reads and writes, which are also where a core may be found to poll. */
#include "isa/sync/buffers.h"

#include <string.h>

enum {
    CACHE_LINE_BYTES = 64,
    UB_POLL_INTERVAL = 64
};

/* For poll_read's `frame`: expands in the function that the kernel called. */
#define ENTRY_FRAME __builtin_frame_address(0)

static inline void begin(instruction *in, ascsim_site at, const char *name, ascsim_tensor tensor) {
    isa_begin(in, at, name, API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    if (tensor.space != ASCSIM_GM) {
        isa_require_place(in, "the tensor", tensor, ASCSIM_UB, 1);
        if (UNLIKELY(in->core->isa.sync.held_pipes))
            pipes_require_no_held_work(in);
        if (tensor.buffer && in->core->device->checks)
            buffers_require_live(in, tensor);
    }
}

/* Only another instruction changes UB, so within a run of scalar accesses a few samples are enough. */
static inline void poll(const instruction *in, ascsim_tensor tensor, const void *value, uint64_t bytes,
                        uint64_t previous, const void *frame) {
    core *c = in->core;
    bool in_a_run = c->poll.last_scalar + 1 == in->serial;
    c->poll.last_scalar = in->serial;
    if (tensor.space == ASCSIM_GM || !in_a_run || in->serial % UB_POLL_INTERVAL == 0)
        core_poll(c, &(poll_read){in->site, device_address(c->device, tensor.data), fingerprint(value, bytes),
                                  previous, frame});
}

static inline void load(ascsim_site at, const char *name, ascsim_tensor tensor, void *host, uint64_t bytes,
                        unsigned access, const void *frame) {
    instruction in;
    begin(&in, at, name, tensor);
    uint64_t previous = in.core->last_global;
    isa_scalar_access(&in, tensor, host, bytes, ACCESS_READ | access);
    poll(&in, tensor, host, bytes, previous, frame);
}

static inline void store(ascsim_site at, const char *name, ascsim_tensor tensor, const void *host,
                         uint64_t bytes, unsigned access) {
    instruction in;
    begin(&in, at, name, tensor);
    if (in.core->poll.last_scalar + 1 == in.serial)
        in.core->poll.last_scalar = in.serial;
    isa_scalar_access(&in, tensor, (void *)host, bytes, ACCESS_WRITE | access);
}

static uint64_t element_bytes(ascsim_tensor tensor) {
    return ceil_div(tensor_bits(tensor), 8);
}

/* Reads without telling the observers. */
static void peek(const instruction *in, ascsim_tensor tensor, void *host, uint64_t bytes, unsigned access) {
    core *c = in->core;
    uint64_t address = device_address(c->device, tensor.data);
    isa_check_bounds(in, &tensor, address, (byte_span){0, (int64_t)bytes}, access);
    c->device->backend->read(c->device->backend, c, address, host, bytes);
}

void ascsim_get_bytes(ascsim_site at, ascsim_tensor tensor, void *host, uint64_t bytes) {
    load(at, "GetValue", tensor, host, bytes, 0, ENTRY_FRAME);
}

void ascsim_set_bytes(ascsim_site at, ascsim_tensor tensor, const void *host, uint64_t bytes) {
    store(at, "SetValue", tensor, host, bytes, 0);
}

ascsim_value ascsim_get_value(ascsim_site at, ascsim_tensor tensor, int64_t index) {
    ascsim_value value = {(ascsim_dtype)tensor.dtype, 0};
    load(at, "GetValue", ascsim_tensor_at(tensor, index), &value.bits, element_bytes(tensor), 0, ENTRY_FRAME);
    if (tensor_bits(tensor) == 4)
        value.bits = value.bits >> (index & 1) * 4 & 15;
    return value;
}

void ascsim_set_value(ascsim_site at, ascsim_tensor tensor, int64_t index, ascsim_value value) {
    tensor = ascsim_tensor_at(tensor, index);
    if (value.dtype != tensor.dtype)
        value = ascsim_value_of((ascsim_dtype)tensor.dtype, ascsim_value_number(value));
    if (tensor_bits(tensor) == 4) {
        instruction in;
        uint8_t byte;
        begin(&in, at, "SetValue", tensor);
        peek(&in, tensor, &byte, 1, ACCESS_WRITE);
        store_element(&byte, 4, index & 1, value.bits);
        value.bits = byte;
    }
    store(at, "SetValue", tensor, &value.bits, element_bytes(tensor), 0);
}

void *ascsim_loan_begin(ascsim_site at, ascsim_loan *loan, ascsim_tensor tensor, uint64_t bytes) {
    instruction in;
    begin(&in, at, "operator()", tensor);
    uint64_t previous = in.core->last_global;
    isa_check_bounds(&in, &tensor, device_address(in.core->device, tensor.data),
                     (byte_span){0, (int64_t)bytes}, ACCESS_READ);
    poll(&in, tensor, tensor.data, bytes, previous, ENTRY_FRAME);
    *loan = (ascsim_loan){at, tensor, bytes, fingerprint(tensor.data, bytes)};
    return tensor.data;
}

void ascsim_loan_end(const ascsim_loan *loan) {
    core *c = this_core(loan->site);
    ascsim_tensor tensor = loan->tensor;
    NOTIFY(c->device, EVENT_SCALAR, .core = c, .site = loan->site, .name = "operator()",
           .memory = {device_address(c->device, tensor.data), loan->bytes, .space = tensor.space,
                      .dtype = tensor.dtype,
                      .access = fingerprint(tensor.data, loan->bytes) != loan->before
                                    ? ACCESS_WRITE
                                    : ACCESS_READ | SCALAR_MAYBE_WRITE});
}

ascsim_value ascsim_read_uncached(ascsim_site at, const void *memory, ascsim_dtype dtype) {
    ascsim_value value = {dtype, 0};
    ascsim_tensor tensor = ascsim_global_tensor(memory, dtype);
    load(at, "ReadGmByPassDCache", tensor, &value.bits, element_bytes(tensor), SCALAR_BYPASSES_CACHE,
         ENTRY_FRAME);
    return value;
}

void ascsim_write_uncached(ascsim_site at, void *memory, ascsim_value value) {
    ascsim_tensor tensor = ascsim_global_tensor(memory, value.dtype);
    store(at, "WriteGmByPassDCache", tensor, &value.bits, element_bytes(tensor), SCALAR_BYPASSES_CACHE);
}

/* A loop that polls through a raw pointer shows only in its cache operations. */
void ascsim_clean_cache(ascsim_site at, const void *memory, bool whole) {
    instruction in;
    isa_begin(&in, at, "DataCacheCleanAndInvalid", API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    core *c = in.core;
    uint64_t address = device_address(c->device, memory), line = address - address % CACHE_LINE_BYTES;
    uint8_t contents[CACHE_LINE_BYTES] = {0};
    bool global = memory_find(c->device, address);
    if (whole || global)
        NOTIFY(c->device, EVENT_CACHE_CLEAN, .core = c, .site = at, .name = in.name,
               .memory = {whole ? 0 : line, whole ? 0 : CACHE_LINE_BYTES});
    if (global)
        c->device->backend->read(c->device->backend, c, line, contents, sizeof contents);
    core_poll(c,
              &(poll_read){at, address, fingerprint(contents, sizeof contents), c->last_global, ENTRY_FRAME});
}

typedef struct atomic_update {
    instruction in;
    ascsim_scalar_atomic op;
    ascsim_tensor tensor;
    ascsim_value value, expected, old;
} atomic_update;

static bool is_less(ascsim_value a, ascsim_value b) {
    if (a.dtype == ASCSIM_INT64)
        return (int64_t)a.bits < (int64_t)b.bits;
    return a.dtype == ASCSIM_UINT64 ? a.bits < b.bits : ascsim_value_number(a) < ascsim_value_number(b);
}

static uint64_t sum(ascsim_value a, ascsim_value b, int sign) {
    if (a.dtype == ASCSIM_FLOAT)
        return ascsim_value_of(a.dtype, ascsim_value_number(a) + sign * ascsim_value_number(b)).bits;
    return sign > 0 ? a.bits + b.bits : a.bits - b.bits;
}

static uint64_t updated(const atomic_update *u) {
    uint64_t old = u->old.bits, value = u->value.bits;
    switch (u->op) {
    case ASCSIM_SCALAR_ADD:
        return sum(u->old, u->value, 1);
    case ASCSIM_SCALAR_SUB:
        return sum(u->old, u->value, -1);
    case ASCSIM_SCALAR_MAX:
        return is_less(u->old, u->value) ? value : old;
    case ASCSIM_SCALAR_MIN:
        return is_less(u->value, u->old) ? value : old;
    case ASCSIM_SCALAR_CAS:
        return old == u->expected.bits ? value : old;
    case ASCSIM_SCALAR_AND:
        return old & value;
    case ASCSIM_SCALAR_OR:
        return old | value;
    case ASCSIM_SCALAR_XOR:
        return old ^ value;
    case ASCSIM_SCALAR_INC:
        return old >= value ? 0 : old + 1;
    case ASCSIM_SCALAR_DEC:
        return old == 0 || old > value ? value : old - 1;
    default:
        return value;
    }
}

static void apply(core *c, void *context) {
    (void)c;
    atomic_update *u = context;
    unsigned flags = SCALAR_ATOMIC | SCALAR_BYPASSES_CACHE;
    isa_scalar_access(&u->in, u->tensor, &u->old.bits, element_bytes(u->tensor), ACCESS_READ | flags);
    uint64_t bits = updated(u);
    isa_scalar_access(&u->in, u->tensor, &bits, element_bytes(u->tensor), ACCESS_WRITE | flags);
}

ascsim_value ascsim_atomic_update(ascsim_site at, ascsim_scalar_atomic op, void *memory, ascsim_value value,
                                  ascsim_value expected) {
    static const struct {
        const char *name;
        api_id api;
    } calls[] = {{"AtomicAdd", API_AtomicAdd},      {"asc_atomic_sub", API_AtomicAdd},
                 {"AtomicMax", API_AtomicMax},      {"AtomicMin", API_AtomicMin},
                 {"AtomicExch", API_AtomicExch},    {"AtomicCas", API_AtomicCas},
                 {"asc_atomic_and", API_AtomicAdd}, {"asc_atomic_or", API_AtomicAdd},
                 {"asc_atomic_xor", API_AtomicAdd}, {"asc_atomic_inc", API_AtomicAdd},
                 {"asc_atomic_dec", API_AtomicAdd}};
    atomic_update u = {
        .op = op, .tensor = ascsim_global_tensor(memory, value.dtype), value, expected, {value.dtype}};
    size_t call = (size_t)op % COUNT_OF(calls);
    isa_begin(&u.in, at, calls[call].name, calls[call].api, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    isa_require_range(&u.in, "the operation", op, 0, COUNT_OF(calls) - 1);
    isa_require_types(&u.in, value.dtype);
    isa_require_place(&u.in, "the address", u.tensor, ASCSIM_GM, (uint32_t)element_bytes(u.tensor));
    core *c = u.in.core;
    uint64_t previous = c->last_global;
    isa_check_bounds(&u.in, &u.tensor, device_address(c->device, memory),
                     (byte_span){0, (int64_t)element_bytes(u.tensor)}, ACCESS_WRITE);
    core_in_order(c, apply, &u);
    poll(&u.in, u.tensor, &u.old.bits, sizeof u.old.bits, previous, ENTRY_FRAME);
    return u.old;
}
