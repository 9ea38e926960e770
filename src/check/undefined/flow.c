/* Reading and writing the tags of an operation's operands, wherever they are. */
#include "check/undefined/undefined.h"

void flow_read(const flow *f, bool global, uint64_t address, uint64_t bytes, tag *out) {
    if (global) {
        global_read(f, address, bytes, out);
        return;
    }
    shadow_read(&f->checker->chip, address, bytes, out);
    name_fresh_buffer(f, address, bytes, out);
}

tag flow_first(const flow *f, bool global, uint64_t address, uint64_t bytes) {
    tag found = TAG_DEFINED, tags[GRANULE];
    for (uint64_t end = address + bytes; !found && address < end; address += GRANULE) {
        address += shadow_defined_bytes(&f->checker->chip, address, end - address);
        uint64_t count = MIN(end - address, GRANULE);
        if (count)
            flow_read(f, global, address, count, tags);
        found = first_undefined(tags, count);
    }
    return found;
}

void flow_write(flow *f, uint64_t address, uint64_t bytes, const tag *tags, const tail_kind *tails) {
    if (is_global(f, 0))
        global_write(f, address, bytes, tags, tails);
    else
        shadow_write(&f->checker->chip, address, bytes, tags);
}

void flow_set_result(const flow *f, tag value) {
    const event *e = f->e;
    for (const region *r = e->work.regions; r < e->work.regions + e->work.region_count; r++)
        if (r->access & ACCESS_WRITE)
            region_set(is_global(f, r->operand) ? &f->checker->global : &f->checker->chip, r, value);
}

static bool open_target(const void *context, uint64_t address, uint64_t bytes) {
    const shadow *s = &((const flow *)context)->checker->chip;
    shadow_read(s, address, bytes, s->tags + address);
    return true;
}

/* Keeping the names saves finding them again for each tile. */
static bool open_source(const void *context, uint64_t address, uint64_t bytes) {
    const flow *f = context;
    const shadow *s = &f->checker->chip;
    shadow_read(s, address, bytes, s->tags + address);
    if (name_fresh_buffer(f, address, bytes, s->tags + address))
        shadow_settle(s, address, bytes);
    return true;
}

static bool close_target(const void *context, uint64_t address, uint64_t bytes) {
    shadow_settle(&((const flow *)context)->checker->chip, address, bytes);
    return true;
}

static bool replaces_granules(const region *r) {
    return !r->loops.dims && !r->approximate && (r->address | r->run) % GRANULE == 0;
}

/* The sources come last, so that their fresh bytes keep their names where the destination overlaps them. */
tag *flow_open(const flow *f) {
    const region *regions = f->e->work.regions, *end = regions + f->e->work.region_count;
    for (const region *r = regions; r < end; r++)
        if ((r->access & ACCESS_WRITE) && !replaces_granules(r))
            region_visit_granules(r, open_target, f);
    for (const region *r = regions; r < end; r++)
        if (r->access & ACCESS_READ)
            region_visit_granules(r, open_source, f);
    return f->checker->chip.tags;
}

void flow_close(const flow *f) {
    const region *regions = f->e->work.regions, *end = regions + f->e->work.region_count;
    for (const region *r = regions; r < end; r++)
        if (r->access & ACCESS_WRITE)
            region_visit_granules(r, close_target, f);
}

void flow_move(const flow *f, const uop *op) {
    backend *mover = f->checker->mover;
    flow_open(f);
    mover->submit(mover, NULL, op, f->e->work.regions, f->e->work.region_count);
    flow_close(f);
}
