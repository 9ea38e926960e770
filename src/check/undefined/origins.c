/* A team's table of origins, and the tensors by which fresh on-chip bytes are named. */
#include "check/undefined/undefined.h"

#include <string.h>

bool same_origin(const origin *a, const origin *b) {
    return same_site(a->site, b->site) && a->kind == b->kind && a->space == b->space && a->name == b->name &&
           a->allocation == b->allocation;
}

origin origin_of(const team_state *team, tag t) {
    size_t index = (size_t)t - TAG_NAMED;
    return index < team->origin_count ? team->origins[index] : (origin){ORIGIN_UNKNOWN};
}

tag tag_for(team_state *team, origin o) {
    size_t index = 0;
    while (index < team->origin_count && !same_origin(&team->origins[index], &o))
        index++;
    if (index == team->origin_count && TAG_NAMED + index < TAG_COUNT - 1)
        *APPEND(team->origins, team->origin_count) = o;
    return (tag)(TAG_NAMED + index);
}

tag tag_of_call(const flow *f, origin_kind kind) {
    return tag_for(f->team, (origin){.kind = kind, .site = f->e->site, .name = f->e->name});
}

void tensors_note(team_state *team, const event *e) {
    tensor_record made = {e->memory.address, e->memory.bytes, ++team->tensors_seen, e->site};
    for (tensor_record *t = team->tensors; t < team->tensors + team->tensor_count; t++)
        if (t->address == made.address && t->bytes == made.bytes) {
            *t = made;
            return;
        }
    if (team->tensor_count < TENSORS_KEPT)
        team->tensors[team->tensor_count++] = made;
    else
        team->tensors[made.serial % TENSORS_KEPT] = made;
}

/* The latest, if several hold the address. */
const tensor_record *tensor_around(const team_state *team, uint64_t address) {
    const tensor_record *found = NULL;
    for (const tensor_record *t = team->tensors; t < team->tensors + team->tensor_count; t++)
        if (address - t->address < t->bytes && (!found || t->serial > found->serial))
            found = t;
    return found;
}

/* Where the next tensor starts or ends, or else `end`. */
static uint64_t next_boundary(const team_state *team, uint64_t address, uint64_t end) {
    for (const tensor_record *t = team->tensors; t < team->tensors + team->tensor_count; t++) {
        uint64_t boundary = t->address > address ? t->address : t->address + t->bytes;
        end = boundary > address ? MIN(end, boundary) : end;
    }
    return end;
}

static ascsim_space space_at(const core *c, uint64_t address) {
    for (int space = ASCSIM_UB; space < ASCSIM_SPACE_COUNT; space++)
        if (address - c->base[space] < c->profile->buffer_bytes[space])
            return (ascsim_space)space;
    return ASCSIM_UB; /* of another core */
}

/* Eight at a time: a byte of `others` is 0 only for a fresh tag. */
static void rename_fresh(tag *tags, uint64_t count, tag name) {
    const uint64_t ones = 0x0101010101010101u, low = ones * 0x7F;
    for (uint64_t word = 0; word < count / 8; word++) {
        uint64_t eight = load_element(tags, 64, word), others = eight ^ ones * TAG_FRESH;
        uint64_t fresh = ~(((others & low) + low) | others) >> 7 & ones;
        store_element(tags, 64, word, eight ^ fresh * (name ^ TAG_FRESH));
    }
    for (uint64_t i = count / 8 * 8; i < count; i++)
        tags[i] = tags[i] == TAG_FRESH ? name : tags[i];
}

bool name_fresh_buffer(const flow *f, uint64_t address, uint64_t bytes, tag *tags) {
    bool any = false, all_in_tensors = true;
    for (tag *at = tags, *end = tags + bytes; (at = memchr(at, TAG_FRESH, (size_t)(end - at)));) {
        uint64_t first = address + (uint64_t)(at - tags);
        uint64_t count = next_boundary(f->team, first, address + bytes) - first;
        const tensor_record *tensor = tensor_around(f->team, first);
        origin o = {ORIGIN_BUFFER, space_at(f->e->core, first), tensor ? tensor->site : NO_SITE};
        rename_fresh(at, count, tag_for(f->team, o));
        at += count;
        any = true;
        all_in_tensors &= tensor != NULL;
    }
    return any && all_in_tensors;
}
