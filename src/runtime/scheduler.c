/* Runs the cores of a launch as fibers on OpenMP threads. A thread takes a new team whenever its own are
 * finished or blocked, and keeps it to the end. */
#include "runtime/core.h"
#include "runtime/fiber.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

_Thread_local core *running_core;
__thread int64_t ascsim_block_index, ascsim_block_count;
__thread int32_t ascsim_core_type;

struct scheduler {
    atomic_uint next_team;
    atomic_ulong progress; /* rises whenever a blocked core may have become ready */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int busy_threads, idle_threads;
    bool stuck;
};

void launch_progress(launch *l) {
    scheduler *s = l->scheduler;
    pthread_mutex_lock(&s->lock);
    s->progress++;
    s->busy_threads += s->idle_threads;
    s->idle_threads = 0;
    pthread_cond_broadcast(&s->changed);
    pthread_mutex_unlock(&s->lock);
}

void core_block(core *c, const core_wait *wait) {
    c->wait = wait;
    if (!wait->ready(c, wait->context))
        fiber_leave(c->fiber);
    c->wait = NULL;
}

void core_abort(core *c) {
    c->aborted = c->done = true;
    fiber_exit(c->fiber);
}

static void core_main(void) {
    core *c = running_core;
    core_run_blocks(c);
    c->done = true;
    fiber_exit(c->fiber);
}

static void resume(core *c) {
    running_core = c;
    ascsim_block_index = c->block;
    ascsim_block_count = c->launch->blocks;
    ascsim_core_type = !c->profile->vectors_per_cube ? 0 : MIN(c->kind, ASCSIM_CORE_VECTOR);
    if (c->device->on_switch)
        c->device->on_switch(c, true);
    fiber_enter(c->fiber);
    if (c->device->on_switch)
        c->device->on_switch(c, false);
    running_core = NULL;
}

/* Stops counting as busy. With `wait`, sleeps until there is news since `seen`; false if none can come. */
static bool rest(scheduler *s, unsigned long seen, bool wait) {
    pthread_mutex_lock(&s->lock);
    if (!wait || s->progress == seen) {
        s->idle_threads += wait;
        s->stuck = --s->busy_threads == 0;
        if (s->stuck)
            pthread_cond_broadcast(&s->changed);
        while (wait && !s->stuck && s->progress == seen)
            pthread_cond_wait(&s->changed, &s->lock);
    }
    bool alive = !s->stuck;
    pthread_mutex_unlock(&s->lock);
    return alive;
}

static void work(launch *l) {
    scheduler *s = l->scheduler;
    core **mine = NEW(core *, (size_t)l->teams * l->team_size);
    size_t count = 0;
    for (;;) {
        unsigned long seen = s->progress;
        size_t unfinished = 0;
        bool ran = false;
        for (size_t i = 0; i < count; i++) {
            core *c = mine[i];
            if (!c->wait || c->wait->ready(c, c->wait->context)) {
                resume(c);
                ran = true;
            }
            if (!c->done)
                mine[unfinished++] = c;
        }
        count = unfinished;
        if (ran)
            continue;
        uint32_t team = s->next_team < l->teams ? s->next_team++ : l->teams;
        for (uint32_t i = 0; team < l->teams && i < l->team_size; i++) {
            mine[count] = l->cores[team * l->team_size + i];
            fiber_prepare(mine[count++]->fiber, core_main);
        }
        if (team >= l->teams && (!rest(s, seen, count) || !count))
            break;
    }
    free(mine);
}

/* Cores left waiting by another core's fault are no news. */
static void report_deadlock(launch *l) {
    size_t count = (size_t)l->teams * l->team_size;
    for (size_t i = 0; i < count; i++)
        if (l->cores[i]->aborted)
            return;
    for (size_t i = 0; i < count; i++)
        if (!l->cores[i]->done)
            report_fault(l->cores[i], RULE_DEADLOCK, l->cores[i]->wait->site,
                         "this core waits for ever for %s", l->cores[i]->wait->what);
}

void scheduler_run(launch *l) {
    scheduler s = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER, .busy_threads = 1};
    l->scheduler = &s;
    int threads = MIN(omp_get_max_threads(), (int)l->teams);
    if (threads == 1) {
        work(l);
    } else {
#pragma omp parallel num_threads(threads)
        {
#pragma omp single
            s.busy_threads = omp_get_num_threads();
            work(l);
        }
    }
    report_deadlock(l);
    l->scheduler = NULL;
}
