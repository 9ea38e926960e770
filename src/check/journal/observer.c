/* Writes the journal. */
#include "check/journal/picture.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_STEPS = 1 << 18,
    MAX_KEPT_DOWNLOAD = 64 << 20,
    MAX_KEPT_WRITTEN = 1 << 20,
    MAX_PICTURES = 4,
    CHUNK = 1 << 16
};

typedef struct core_log {
    journal_step *steps;
    size_t count;
    uint64_t serial; /* of the last step's instruction */
    uint32_t ticks;  /* kept by a team's first core */
} core_log;

typedef struct allocation_log {
    _Atomic uint8_t dtype, written;
} allocation_log;

typedef struct journal {
    observer interface;
    ascsim_device *device;
    FILE *file;
    journal_step focus;
    bool focused, without_steps;
    uint32_t launch;
    core_log *cores;
    allocation_log *allocations;
    size_t allocation_count;
    uint64_t pictured[MAX_PICTURES];
    size_t picture_count;
} journal;

/* Launches are numbered through the process, which may open several devices. */
static atomic_uint launches;

static uint64_t hash_site(const event *e) {
    const char *file = e->site.file ? basename(e->site.file) : "";
    return journal_hash(journal_hash((uint64_t)e->site.line, file, strlen(file)), e->name, strlen(e->name));
}

static allocation_log *log_of(journal *j, uint64_t address) {
    const allocation *a = memory_find(j->device, address);
    return a ? &j->allocations[a - j->device->allocations] : NULL;
}

static void put_memory(journal *j, journal_type type, ascsim_site at, uint64_t address, uint64_t bytes,
                       uint64_t keep) {
    journal_data record = {journal_site_of(at, NULL), .bytes = bytes, .kept = MIN(bytes, keep),
                           .dtype = log_of(j, address)->dtype};
    uint8_t *data = NEW(uint8_t, record.kept), *chunk = NEW(uint8_t, CHUNK);
    backend *b = j->device->backend;
    for (uint64_t done = 0; done < bytes; done += CHUNK) {
        b->read(b, NULL, address + done, chunk, MIN(CHUNK, bytes - done));
        record.hash = journal_hash(record.hash, chunk, MIN(CHUNK, bytes - done));
        if (done < record.kept)
            memcpy(data + done, chunk, MIN(CHUNK, record.kept - done));
    }
    journal_put(j->file, type, &record, sizeof record, data, record.kept);
    free(chunk);
    free(data);
}

/* The step of the running instruction, or NULL once the core has too many. */
static journal_step *step_for(journal *j, const event *e, uint64_t serial) {
    const core *c = e->core;
    core_log *log = &j->cores[c->index], *team = &j->cores[core_team(c)[0]->index];
    if (log->count && log->serial == serial)
        return &log->steps[log->count - 1];
    if (log->count == MAX_STEPS || j->without_steps)
        return NULL;
    log->serial = serial;
    journal_step *step = APPEND(log->steps, log->count);
    *step = (journal_step){j->launch, c->block, c->index % c->launch->team_size, team->ticks++, hash_site(e)};
    return step;
}

static bool is_focus(const journal *j, const journal_step *step) {
    return j->focused && memcmp(step, &j->focus, offsetof(journal_step, site_hash)) == 0;
}

/* Adds what a region holds to the step's hash, and to `copy` if there is one. */
static void take_region(core *c, const region *r, journal_step *step, FILE *copy) {
    uint8_t chunk[4096];
    for (uint64_t i = 0, runs = loops_total(&r->loops); i < runs; i++)
        for (uint64_t done = 0; done < r->run; done += sizeof chunk) {
            uint32_t mask = r->masked ? r->mask[i % r->loops.count[0]] : UINT32_MAX;
            size_t size = MIN(sizeof chunk, r->run - done);
            if (!mask)
                break;
            c->device->backend->read(c->device->backend, c,
                                     r->address + loops_offset(&r->loops, r->stride, i) + done, chunk, size);
            for (size_t byte = 0; r->masked && byte < size; byte++)
                chunk[byte] *= mask >> byte & 1;
            for (size_t block = 0; block < size; block += BLOCK_BYTES)
                step->hash += journal_hash(1, chunk + block, MIN(BLOCK_BYTES, size - block));
            if (copy)
                fwrite(chunk, size, 1, copy);
        }
}

/* Block 0's first padded load at each of a few lines is always pictured. */
static bool wants_picture(journal *j, const event *e, const uop_img2col *op) {
    if (e->core->block || j->focused || j->picture_count == MAX_PICTURES)
        return false;
    uint64_t site = hash_site(e);
    for (size_t i = 0; i < j->picture_count; i++)
        if (j->pictured[i] == site)
            return false;
    return load3d_emits_padding(op) && (j->pictured[j->picture_count++] = site, true);
}

static void put_picture(journal *j, const event *e, bool focused) {
    journal_picture picture = {journal_site_of(e->site, e->name), .dtype = e->work.operands[0].dtype,
                               .focused = focused};
    size_t count;
    journal_cell *cells = picture_take(e->core, (const uop_img2col *)e->work.op, &picture, &count);
    journal_put(j->file, JOURNAL_PICTURE, &picture, sizeof picture, cells, count * sizeof *cells);
    free(cells);
}

static void note_write(journal *j, uint64_t address, ascsim_dtype dtype) {
    allocation_log *log = log_of(j, address);
    if (log) {
        log->dtype = dtype;
        log->written = true;
    }
}

static void on_work(journal *j, const event *e) {
    const ascsim_tensor *dst = &e->work.operands[0];
    journal_step *step = step_for(j, e, e->work.instruction->serial);
    bool focused = step && is_focus(j, step);
    char *data = NULL;
    size_t size = 0;
    FILE *copy = focused ? must(open_memstream(&data, &size)) : NULL;
    for (const region *r = e->work.regions; r < e->work.regions + e->work.region_count; r++) {
        if (r->access & ACCESS_WRITE && e->work.operands[r->operand].space == ASCSIM_GM)
            note_write(j, r->address + region_span(r).first, e->work.operands[r->operand].dtype);
        if (step && r->access & ACCESS_WRITE && !(e->work.op->flags & UOP_ATOMIC))
            take_region(e->core, r, step, copy);
    }
    const uop_img2col *load = e->work.op->kind == UOP_img2col ? (const uop_img2col *)e->work.op : NULL;
    if (focused) {
        fclose(copy);
        journal_data detail = {journal_site_of(e->site, e->name),
                               .bytes = size,
                               .kept = size,
                               .dtype = dst->dtype,
                               .space = dst->space,
                               .is_padded = load && load3d_emits_padding(load),
                               .pad = load ? load->pad : 0};
        journal_put(j->file, JOURNAL_DETAIL, &detail, sizeof detail, data, size);
        free(data);
    }
    if (load && (focused || wants_picture(j, e, load)))
        put_picture(j, e, focused);
}

/* A load that moves nothing is a step too, since on another product it may move something. */
static void on_empty_load(journal *j, const event *e) {
    journal_step *step = step_for(j, e, e->core->instructions);
    if (step && is_focus(j, step))
        journal_put(j->file, JOURNAL_DETAIL,
                    &(journal_data){journal_site_of(e->site, e->name), .dtype = e->load3d->dtype},
                    sizeof(journal_data), NULL, 0);
}

static void on_launch_end(journal *j, const launch *l) {
    for (size_t i = 0; i < (size_t)l->teams * l->team_size; i++) {
        if (j->cores[i].count)
            journal_put(j->file, JOURNAL_STEPS, j->cores[i].steps, j->cores[i].count * sizeof(journal_step),
                        NULL, 0);
        free(j->cores[i].steps);
    }
    free(j->cores);
    for (size_t i = 0; i < j->allocation_count; i++) {
        const allocation *a = &j->device->allocations[i];
        if (atomic_exchange(&j->allocations[i].written, false))
            put_memory(j, JOURNAL_WRITTEN, a->site, a->address, a->bytes, MAX_KEPT_WRITTEN);
    }
}

static void notify(observer *self, const event *e) {
    journal *j = (journal *)self;
    switch (e->kind) {
    case EVENT_ALLOCATE:
        while (j->allocation_count < j->device->allocation_count)
            APPEND(j->allocations, j->allocation_count);
        if (e->memory.space == ASCSIM_GM)
            log_of(j, e->memory.address)->dtype = ASCSIM_UINT8;
        break;
    case EVENT_HOST_READ:
        put_memory(j, JOURNAL_DOWNLOAD, e->site, e->memory.address, e->memory.bytes, MAX_KEPT_DOWNLOAD);
        break;
    case EVENT_LAUNCH_BEGIN:
        j->launch = launches++;
        j->cores = NEW(core_log, (size_t)e->launch->teams * e->launch->team_size);
        for (const allocation *a = j->device->allocations;
             !j->launch && a < j->device->allocations + j->allocation_count; a++)
            if (a->bytes && !a->on_chip)
                put_memory(j, JOURNAL_INPUT, a->site, a->address, a->bytes, 0);
        break;
    case EVENT_LAUNCH_END:
        on_launch_end(j, e->launch);
        break;
    case EVENT_BLOCK_BEGIN:
        j->cores[e->core->index].ticks = 0;
        break;
    case EVENT_SCALAR:
        if (e->memory.access & ACCESS_WRITE)
            note_write(j, e->memory.address, e->memory.dtype);
        break;
    case EVENT_LOAD3D:
        if (!e->load3d->op)
            on_empty_load(j, e);
        break;
    default:
        on_work(j, e);
    }
}

static void destroy(observer *self) {
    journal *j = (journal *)self;
    fclose(j->file);
    free(j->allocations);
    free(j);
}

observer_factory journal_observer;

bool journal_observer(ascsim_device *device, const ascsim_options *options, observer **made,
                      ascsim_error *error) {
    if (!*options->journal)
        return true;
    FILE *file = fopen(options->journal, "abe");
    if (!file)
        return fail(error, "%s: cannot write it: %s", options->journal, strerror(errno));
    journal *j = NEW(journal, 1);
    j->interface = (observer){1u << EVENT_ALLOCATE | 1u << EVENT_HOST_READ | 1u << EVENT_LAUNCH_BEGIN |
                                  1u << EVENT_LAUNCH_END | 1u << EVENT_BLOCK_BEGIN | 1u << EVENT_SCALAR |
                                  1u << EVENT_LOAD3D | 1u << EVENT_UOP_DONE,
                              notify, destroy};
    j->device = device;
    j->file = file;
    char *focus = getenv(JOURNAL_FOCUS_VARIABLE);
    j->focused = focus && *focus;
    j->without_steps = j->focused && strcmp(focus, "none") == 0;
    uint32_t *const parts[] = {&j->focus.launch, &j->focus.block, &j->focus.member, &j->focus.tick};
    for (size_t i = 0; j->focused && i < COUNT_OF(parts); i++, focus += *focus == ',')
        *parts[i] = (uint32_t)strtoul(focus, &focus, 10);
    *made = &j->interface;
    return true;
}
