/* --trace: a process for each core and a track for each pipe. Time is logical: each call takes one step, and
 * starts as early as its pipe, the scalar pipe and the flags allow. */
#include "base/json.h"
#include "check/trace/trace_file.h"
#include "isa/isa.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    FLUSH_BYTES = 64 << 10,
    PROCESSES_PER_DEVICE = 1000
};

/* Where an arrow starts. */
typedef struct moment {
    uint64_t time;
    uint32_t process;
    ascsim_pipe pipe;
} moment;

typedef struct sent_token {
    uint64_t id;
    uint32_t receivers;
    moment at;
} sent_token;

/* A user's text as JSON, kept while the same text recurs. */
typedef struct quoted {
    const char *text;
    char *json;
} quoted;

typedef struct track {
    const core *core;
    uint32_t process;
    FILE *out; /* into `events` */
    char *events;
    size_t bytes;
    quoted file, name;
    uint64_t free_at[ASCSIM_PIPE_COUNT], serial, arrows;
    uint64_t peak[ASCSIM_SPACE_COUNT], peak_time;
    unsigned named_pipes;
    moment flags[ASCSIM_PIPE_COUNT][ASCSIM_PIPE_COUNT][FLAG_IDS];
    event scalar; /* the latest of a run of scalar accesses from one line */
    uint64_t scalar_count;
} track;

typedef struct tracer {
    observer base;
    const ascsim_device *device;
    trace_file *file;
    uint32_t first_process;
    uint64_t time;  /* when the running launch began */
    track **tracks; /* by physical core */
    pthread_mutex_t lock;
    sent_token *tokens;
    size_t token_count;
} tracer;

static char *json_of(const char *text) {
    json_t *string = json_text(text ? text : "");
    char *json = must(json_dumps(string, JSON_ENCODE_ANY));
    json_decref(string);
    return json;
}

static const char *quote(quoted *q, const char *text) {
    if (!q->json || q->text != text) {
        free(q->json);
        *q = (quoted){text, json_of(text)};
    }
    return q->json;
}

static void flush(tracer *t, track *k) {
    fflush(k->out);
    trace_file_append(t->file, k->events, k->bytes);
    rewind(k->out);
}

/* Leaves the event open for more members. */
static void start_event(track *k, const char *phase, moment at) {
    fprintf(k->out, ",\n{\"ph\":\"%s\",\"pid\":%u,\"tid\":%u,\"ts\":%" PRIu64, phase, at.process,
            at.process * 10 + at.pipe, at.time);
}

/* Starts the slice of a call on one pipe, no sooner than `earliest`, and leaves its arguments open. */
static moment start_slice(track *k, const event *e, ascsim_pipe pipe, uint64_t earliest) {
    moment at = {MAX(earliest, MAX(k->free_at[pipe], k->free_at[ASCSIM_PIPE_S])), k->process, pipe};
    k->free_at[pipe] = at.time + 1;
    if (!(k->named_pipes >> pipe & 1)) {
        start_event(k, "M", (moment){0, k->process, pipe});
        fprintf(k->out, ",\"name\":\"thread_name\",\"args\":{\"name\":\"%s\"}}", ascsim_pipe_name(pipe));
        k->named_pipes |= 1u << pipe;
    }
    start_event(k, "X", at);
    fprintf(k->out, ",\"dur\":1,\"name\":%s,\"args\":{\"file\":%s,\"line\":%d,\"block\":%u",
            quote(&k->name, e->name), quote(&k->file, e->site.file), e->site.line, k->core->block);
    return at;
}

static uint64_t all_free_at(const track *k) {
    uint64_t time = 0;
    for (int pipe = 0; pipe < ASCSIM_PIPE_COUNT; pipe++)
        time = MAX(time, k->free_at[pipe]);
    return time;
}

/* A call that concerns all pipes shows on the scalar pipe, after their work. */
static moment add_slice(track *k, const event *e, uint64_t earliest) {
    moment at = e->pipe == ASCSIM_PIPE_ALL ? start_slice(k, e, ASCSIM_PIPE_S, MAX(earliest, all_free_at(k)))
                                           : start_slice(k, e, e->pipe, earliest);
    fputs("}}", k->out);
    return at;
}

static moment add_flag_slice(track *k, const event *e, ascsim_pipe pipe, uint64_t earliest) {
    moment at = start_slice(k, e, pipe, earliest);
    fprintf(k->out, ",\"flag\":\"%s_%s\",\"id\":%u}}", ascsim_pipe_name(e->flag.from),
            ascsim_pipe_name(e->flag.to), e->flag.id);
    return at;
}

static void add_arrow(track *k, moment from, moment to) {
    if (!from.process)
        return;
    uint64_t id = (uint64_t)k->process << 32 | ++k->arrows;
    start_event(k, "s", from);
    fprintf(k->out, ",\"cat\":\"sync\",\"name\":\"flag\",\"id\":%" PRIu64 "}", id);
    start_event(k, "f", to);
    fprintf(k->out, ",\"cat\":\"sync\",\"name\":\"flag\",\"id\":%" PRIu64 ",\"bp\":\"e\"}", id);
}

/* The peak use of a buffer is how far into it the core has reached. */
static void note_reach(track *k, ascsim_space space, uint64_t end, ascsim_pipe pipe) {
    uint64_t reach = end - k->core->base[space];
    if (space == ASCSIM_GM || reach <= k->peak[space] || reach > k->core->profile->buffer_bytes[space])
        return;
    k->peak[space] = reach;
    k->peak_time = MAX(k->peak_time, k->free_at[pipe]);
    start_event(k, "C", (moment){k->peak_time, k->process});
    fprintf(k->out, ",\"name\":\"%s peak (of %u)\",\"args\":{\"bytes\":%" PRIu64 "}}",
            ascsim_space_name(space), k->core->profile->buffer_bytes[space], reach);
}

static void end_scalar_run(track *k) {
    if (!k->scalar_count)
        return;
    start_slice(k, &k->scalar, ASCSIM_PIPE_S, 0);
    fprintf(k->out, ",\"calls\":%" PRIu64 "}}", k->scalar_count);
    k->scalar_count = 0;
}

static void on_scalar(track *k, const event *e) {
    if (k->scalar.site.line != e->site.line || k->scalar.site.file != e->site.file ||
        k->scalar.name != e->name)
        end_scalar_run(k);
    k->scalar = *e;
    k->scalar_count++;
    note_reach(k, e->memory.space, e->memory.address + e->memory.bytes, ASCSIM_PIPE_S);
}

static void on_uop(track *k, const event *e) {
    if (k->serial != e->work.instruction->serial)
        add_slice(k, e, 0);
    k->serial = e->work.instruction->serial;
    for (const region *r = e->work.regions; r < e->work.regions + e->work.region_count; r++)
        if (!r->approximate)
            note_reach(k, (ascsim_space)e->work.operands[r->operand].space, r->address + region_span(r).end,
                       e->pipe);
}

static void on_signal(tracer *t, track *k, const event *e) {
    sent_token sent = {e->token.id, e->token.receivers, add_slice(k, e, 0)};
    pthread_mutex_lock(&t->lock);
    if (sent.receivers)
        *APPEND(t->tokens, t->token_count) = sent;
    pthread_mutex_unlock(&t->lock);
}

static moment take_token(tracer *t, uint64_t id) {
    moment at = {0};
    pthread_mutex_lock(&t->lock);
    for (size_t i = 0; i < t->token_count && !at.process; i++)
        if (t->tokens[i].id == id) {
            at = t->tokens[i].at;
            if (!--t->tokens[i].receivers)
                t->tokens[i] = t->tokens[--t->token_count];
        }
    pthread_mutex_unlock(&t->lock);
    return at;
}

static moment *flag_of(track *k, const event *e) {
    return &k->flags[e->flag.from][e->flag.to][e->flag.id];
}

static void on_core_event(tracer *t, track *k, const event *e) {
    if (e->kind != EVENT_SCALAR)
        end_scalar_run(k);
    moment from;
    switch (e->kind) {
    case EVENT_UOP:
        on_uop(k, e);
        break;
    case EVENT_SCALAR:
        on_scalar(k, e);
        break;
    case EVENT_TENSOR:
        note_reach(k, e->memory.space, e->memory.address + e->memory.bytes, ASCSIM_PIPE_S);
        break;
    case EVENT_FLAG_SET:
        *flag_of(k, e) = add_flag_slice(k, e, e->flag.from, 0);
        break;
    case EVENT_FLAG_WAIT:
        from = *flag_of(k, e);
        add_arrow(k, from, add_flag_slice(k, e, e->flag.to, from.time + 1));
        break;
    case EVENT_SIGNAL:
        on_signal(t, k, e);
        break;
    case EVENT_AWAIT:
        from = take_token(t, e->token.id);
        add_arrow(k, from, add_slice(k, e, from.time + 1));
        break;
    case EVENT_BLOCK_END:
        k->free_at[ASCSIM_PIPE_S] = all_free_at(k);
        break;
    default:
        add_slice(k, e, 0);
    }
    if (ftello(k->out) > FLUSH_BYTES)
        flush(t, k);
}

static track *new_track(const tracer *t, const core *c) {
    track *k = NEW(track, 1);
    k->core = c;
    k->process = t->first_process + c->physical;
    k->out = must(open_memstream(&k->events, &k->bytes));
    uint32_t group = 1 + c->profile->vectors_per_cube, place = c->physical % group;
    char *title = place ? text_format("%s core %u vector %u (logical time)", c->profile->id,
                                      c->physical / group, place - 1)
                        : text_format("%s core %u (logical time)", c->profile->id, c->physical / group);
    char *json = json_of(title);
    start_event(k, "M", (moment){0, k->process});
    fprintf(k->out, ",\"name\":\"process_name\",\"args\":{\"name\":%s}}", json);
    free(json);
    free(title);
    return k;
}

static void begin_launch(tracer *t, const launch *l) {
    for (uint32_t i = 0; i < l->teams * l->team_size; i++) {
        track **k = &t->tracks[l->cores[i]->physical];
        *k = *k ? *k : new_track(t, l->cores[i]);
        (*k)->free_at[ASCSIM_PIPE_S] = (*k)->peak_time = t->time;
        (*k)->serial = 0;
        memset((*k)->peak, 0, sizeof(*k)->peak);
    }
}

static void end_launch(tracer *t, const event *e) {
    const launch *l = e->launch;
    uint64_t end = t->time + 1;
    for (uint32_t i = 0; i < l->teams * l->team_size; i++) {
        track *k = t->tracks[l->cores[i]->physical];
        end_scalar_run(k);
        end = MAX(end, all_free_at(k));
        flush(t, k);
    }
    char *name = json_of(e->name), *file = json_of(e->site.file);
    char *slice =
        text_format(",\n{\"ph\":\"X\",\"pid\":0,\"tid\":%u,\"ts\":%" PRIu64 ",\"dur\":%" PRIu64
                    ",\"name\":%s,\"args\":{\"file\":%s,\"line\":%d,\"blocks\":%u}}",
                    t->first_process * 10 - 1, t->time, end - t->time, name, file, e->site.line, l->blocks);
    trace_file_append(t->file, slice, strlen(slice));
    trace_file_complete(t->file);
    free(slice);
    free(file);
    free(name);
    t->time = end;
    t->token_count = 0;
}

static void notify(observer *self, const event *e) {
    tracer *t = (tracer *)self;
    if (e->core)
        on_core_event(t, t->tracks[e->core->physical], e);
    else if (e->kind == EVENT_LAUNCH_BEGIN)
        begin_launch(t, e->launch);
    else
        end_launch(t, e);
}

static void destroy(observer *self) {
    tracer *t = (tracer *)self;
    for (size_t i = 0; i < t->device->core_count; i++) {
        track *k = t->tracks[i];
        if (!k)
            continue;
        fclose(k->out);
        free(k->events);
        free(k->file.json);
        free(k->name.json);
        free(k);
    }
    trace_file_close(t->file);
    pthread_mutex_destroy(&t->lock);
    free(t->tracks);
    free(t->tokens);
    free(t);
}

bool trace_observer(ascsim_device *device, const ascsim_options *options, observer **made,
                    ascsim_error *error) {
    uint32_t number;
    trace_file *file = *options->trace ? trace_file_open(options->trace, &number, error) : NULL;
    if (!file)
        return !*options->trace;
    tracer *t = NEW(tracer, 1);
    t->base = (observer){EVENTS_OF_ORDER, notify, destroy};
    t->device = device;
    t->file = file;
    t->first_process = number * PROCESSES_PER_DEVICE + 1;
    t->tracks = NEW(track *, device->core_count);
    pthread_mutex_init(&t->lock, NULL);
    *made = &t->base;
    return true;
}
