/* The one way from an instruction to memory: bounds, observers, backend. */
#include "isa/isa.h"
#include "isa/sync/pipes.h"

/* The sizes of allocation from which an access gets its hint. */
enum {
    FAR_READ_BYTES = 4 << 20,
    FAR_WRITE_BYTES = 32 << 20
};

static const char *verb(unsigned access) {
    return access & ACCESS_WRITE ? "writes" : "reads";
}

static const allocation *allocation_of(const ascsim_device *device, const ascsim_tensor *operand,
                                       uint64_t first) {
    if (operand->allocation - 1 < device->allocation_count)
        return &device->allocations[operand->allocation - 1];
    const allocation *a = memory_find(device, device_address(device, operand->data));
    return a ? a : memory_before(device, first);
}

static inline bool inside(uint64_t first, uint64_t length, uint64_t base, uint64_t size) {
    return first - base <= size && length <= size - (first - base);
}

static __attribute__((cold, noinline)) void outside_global(const instruction *in, const allocation *a,
                                                           const ascsim_tensor *operand, uint64_t first,
                                                           uint64_t length, unsigned access) {
    if (!a || a->on_chip || !a->bytes) {
        finding *f = report_fault(in->core, RULE_OUT_OF_BOUNDS, in->site, "%s %s %" PRIu64 " bytes %s",
                                  in->name, verb(access), length,
                                  operand->data ? "at an address that is in no allocation of global memory"
                                                : "through a null pointer");
        finding_help(f, "give the tensor live memory from aclrtMalloc, GmAlloc or ascsim_malloc");
        core_abort(in->core);
    }
    /* A read a little too far finds zeros, so the kernel can go on and show what else is wrong. */
    bool goes_on =
        !(access & ACCESS_WRITE) && inside(first, length, a->address, round_up(a->bytes, ALLOCATION_GRAIN));
    int64_t offset = (int64_t)(first - a->address);
    finding *f = (goes_on ? report_always : report_fault)(
        in->core, RULE_OUT_OF_BOUNDS, in->site,
        "%s %s bytes %" PRId64 "..%" PRId64 " of a GM allocation of %" PRIu64 " bytes", in->name,
        verb(access), offset, offset + (int64_t)length - 1, a->bytes);
    finding_note(f, a->site, "the memory was allocated here");
    if (!goes_on)
        core_abort(in->core);
}

void isa_note_operand(const instruction *in, finding *f, const ascsim_tensor *operand) {
    core *c = in->core;
    if (f && (operand->space == ASCSIM_GM || operand->bytes))
        NOTIFY(c->device, EVENT_BAD_OPERAND, .core = c,
               .operand = {f, device_address(c->device, operand->data), operand->space});
}

static __attribute__((noreturn)) void outside_buffer(const instruction *in, const ascsim_tensor *operand,
                                                     uint64_t first, uint64_t length, unsigned access) {
    core *c = in->core;
    uint64_t base = c->base[operand->space],
             tensor_end = device_address(c->device, operand->data) + operand->bytes;
    bool misplaced = operand->bytes && first >= base && first + length <= tensor_end;
    int64_t offset = (int64_t)(first - base);
    finding *f = report_fault(c, misplaced ? RULE_BUFFER_OVERFLOW : RULE_OUT_OF_BOUNDS, in->site,
                              "%s %s bytes %" PRId64 "..%" PRId64 " of %s, which has %u bytes on %s",
                              in->name, verb(access), offset, offset + (int64_t)length - 1,
                              ascsim_space_name((ascsim_space)operand->space),
                              c->profile->buffer_bytes[operand->space], c->profile->id);
    isa_note_operand(in, f, operand);
    if (misplaced)
        finding_help(f, "the tensor itself does not fit: use smaller tiles, or place it lower");
    core_abort(c);
}

/* The vendor's kernels overrun hand-placed tensors on the cube side, with whole fractals. That harms nothing
 * unless another tensor is in the way. */
static bool may_overrun(const ascsim_tensor *operand) {
    return operand->space != ASCSIM_UB && (!operand->buffer || operand->buffer == ASCSIM_BARE_POINTER);
}

static __attribute__((cold, noinline)) void outside_tensor(const instruction *in,
                                                           const ascsim_tensor *operand, uint64_t first,
                                                           uint64_t length, unsigned access) {
    core *c = in->core;
    const char *space = ascsim_space_name((ascsim_space)operand->space);
    uint64_t address = device_address(c->device, operand->data);
    if (!operand->bytes) {
        report(c, RULE_OUT_OF_BOUNDS, in->site,
               "%s %s %s at offset 0x%" PRIx64 ", which is past the end of its tensor", in->name,
               verb(access), space, first - c->base[operand->space]);
        return;
    }
    bool alone = !core_has_tensor_in(c, address + operand->bytes, first + length);
    int64_t start = (int64_t)(first - address);
    finding *f = report(c, alone && may_overrun(operand) ? RULE_OUT_OF_BOUNDS_SPARE : RULE_OUT_OF_BOUNDS,
                        in->site, "%s %s bytes %" PRId64 "..%" PRId64 " of a tensor that ends after %u bytes",
                        in->name, verb(access), start, start + (int64_t)length - 1, operand->bytes);
    isa_note_operand(in, f, operand);
    finding_note(f, NO_SITE, "the operand holds %s from %s offset 0x%" PRIx64 "; %s",
                 ascsim_dtype_name((ascsim_dtype)operand->dtype), space, address - c->base[operand->space],
                 alone ? "no other tensor lies after it yet" : "the access runs into what follows it");
    finding_help(f, "check the count and the units of the strides, or make the tensor larger");
}

static __attribute__((cold, noinline)) void outside_local(const instruction *in, const ascsim_tensor *operand,
                                                          uint64_t first, uint64_t length, unsigned access) {
    const core *c = in->core;
    uint32_t size = c->profile->buffer_bytes[operand->space];
    if (!operand->data)
        isa_fault(in, RULE_OUT_OF_BOUNDS, "%s %s a local tensor that was never allocated", in->name,
                  verb(access));
    if (!size)
        isa_fault(in, RULE_UNSUPPORTED_API, "%s has no %s, which %s %s", c->profile->id,
                  ascsim_space_name((ascsim_space)operand->space), in->name, verb(access));
    if (!inside(first, length, c->base[operand->space], size))
        outside_buffer(in, operand, first, length, access);
    outside_tensor(in, operand, first, length, access);
}

/* A pointer carries no size, but one into an array of the kernel's must stay in that array. */
static __attribute__((noinline)) void check_array(const instruction *in, ascsim_tensor operand,
                                                  uint64_t first, uint64_t length, unsigned access) {
    const core *c = in->core;
    uint64_t address = device_address(c->device, operand.data);
    uint64_t end = c->base[operand.space] + round_up(c->isa.sync.arrays_end[operand.space], BLOCK_BYTES);
    if (address >= end)
        return;
    for (uint32_t i = 0; i < MIN(c->tensor_start_count, MAX_TENSOR_STARTS); i++)
        if (c->tensor_starts[i] > address)
            end = MIN(end, c->tensor_starts[i]);
    operand.bytes = (uint32_t)(end - address);
    if (first + length > end)
        outside_tensor(in, &operand, first, length, access);
}

/* Returns the hint that the access earns, or 0. */
static inline __attribute__((always_inline)) uint16_t check_bounds(const instruction *in,
                                                                   const ascsim_tensor *operand,
                                                                   uint64_t address, byte_span span,
                                                                   unsigned access, bool exact) {
    const core *c = in->core;
    uint64_t first = address + (uint64_t)span.first, length = (uint64_t)(span.end - span.first);
    if (operand->space == ASCSIM_GM) {
        const allocation *a = allocation_of(c->device, operand, first);
        in->core->last_global = first;
        if (UNLIKELY(!a || a->on_chip || !inside(first, length, a->address, round_up(a->bytes, 32))))
            outside_global(in, a, operand, first, length, access);
        else if (a->bytes >= (access & ACCESS_WRITE ? FAR_WRITE_BYTES : FAR_READ_BYTES))
            return access & ACCESS_WRITE ? UOP_FAR_WRITE : UOP_FAR_READ;
    } else if (UNLIKELY(
                   !inside(first, length, c->base[operand->space],
                           c->profile->buffer_bytes[operand->space]) ||
                   (exact && first + length > device_address(c->device, operand->data) + operand->bytes))) {
        outside_local(in, operand, first, length, access);
    } else if (UNLIKELY(operand->buffer == ASCSIM_BARE_POINTER) && exact && c->device->checks) {
        check_array(in, *operand, first, length, access);
    }
    return 0;
}

void isa_check_bounds(const instruction *in, const ascsim_tensor *operand, uint64_t address, byte_span span,
                      unsigned access) {
    check_bounds(in, operand, address, span, access, true);
}

typedef struct atomic_work {
    const uop *op;
    const region *regions;
    int region_count;
} atomic_work;

/* Runs while no other core does, so a plain read and write is atomic, and sums have one order. */
static void submit_atomic(core *c, void *context) {
    const atomic_work *work = context;
    backend *b = c->device->backend;
    if (b->acquire)
        b->acquire(b, c);
    b->submit(b, c, work->op, work->regions, work->region_count);
    if (b->release)
        b->release(b, c);
}

void isa_issue(const instruction *in, uop *op, const ascsim_tensor *operands, int count) {
    core *c = in->core;
    if (UNLIKELY(c->isa.sync.held_pipes >> in->pipe & 1)) {
        pipes_hold_work(in, op, operands, count);
        return;
    }
    ascsim_device *device = c->device;
    for (int i = 0; i < count; i++)
        op->address[i] += device_address(device, operands[i].data);
    region regions[UOP_MAX_REGIONS];
    int region_count = uop_footprint(op, regions);
    uint16_t hints = 0;
    for (const region *r = regions; r < regions + region_count; r++)
        hints |=
            check_bounds(in, &operands[r->operand], r->address, region_span(r), r->access, !r->approximate);
    if (hints)
        op->flags |= hints;
    if (region_count) {
        NOTIFY(device, EVENT_UOP, .pipe = in->pipe, .core = c, .site = in->site, .name = in->name,
               .work = {in, op, operands, regions, region_count});
        if (UNLIKELY(op->flags & UOP_ATOMIC))
            core_in_order(c, submit_atomic, &(atomic_work){op, regions, region_count});
        else
            device->backend->submit(device->backend, c, op, regions, region_count);
        NOTIFY(device, EVENT_UOP_DONE, .pipe = in->pipe, .core = c, .site = in->site, .name = in->name,
               .work = {in, op, operands, regions, region_count});
    }
    for (int i = 0; i < count; i++)
        op->address[i] -= device_address(device, operands[i].data);
}

void isa_scalar_access(const instruction *in, ascsim_tensor tensor, void *host, uint64_t bytes,
                       unsigned access) {
    core *c = in->core;
    uint64_t address = device_address(c->device, tensor.data);
    check_bounds(in, &tensor, address, (byte_span){0, (int64_t)bytes}, access, true);
    access |= tensor.buffer == ASCSIM_BARE_POINTER ? SCALAR_BARE_POINTER : 0;
    NOTIFY(c->device, EVENT_SCALAR, .core = c, .site = in->site, .name = in->name,
           .memory = {address, bytes, .space = tensor.space, .dtype = tensor.dtype, .access = access});
    backend *b = c->device->backend;
    if (access & ACCESS_WRITE)
        b->write(b, c, address, host, bytes);
    else
        b->read(b, c, address, host, bytes);
}
