/* Runs the cores of a launch as fibers on OpenMP threads, in rounds.
 *
 * In a round each thread runs its own teams until none can go on, and takes new teams as it has room. Teams
 * signal one another only between rounds, when one thread settles every wait in core order. So nothing here
 * depends on timing, and a kernel that never waits for another team is done in one round. */
#include "runtime/core.h"
#include "runtime/fiber.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

_Thread_local core *running_core;
__thread int64_t ascsim_block_index, ascsim_block_count;
__thread int32_t ascsim_core_type;

/* While every core only spins, work is counted in instructions. The spinning is a deadlock once each loop has
 * been seen to repeat its whole state, or else at the limit. */
enum {
    FIRST_EXAMINATION = 1 << 18,
    SPIN_LIMIT = 1 << 28,
    ROUND_COST = 256,
    TICK_COST = 1 << 15,
    MAX_PATIENCE = 1 << 14,
    BARRIER_SPINS = 4096
};

typedef struct scheduler {
    launch *launch;
    atomic_uint next_team;

    pthread_mutex_t lock;
    pthread_cond_t round_over;
    atomic_uint round;
    int arrived, departed;
    bool stuck;

    uint64_t idle_rounds, idle_since, next_examination;
} scheduler;

void core_yield(core *c, core_state state) {
    c->state = state;
    fiber_leave(c->fiber);
}

bool core_block(core *c, const core_wait *wait) {
    poll_news(&c->poll);
    if (wait->ready(c, wait->context, c->launch->teams == 1))
        return true;
    c->wait = wait;
    core_yield(c, CORE_BLOCKED);
    poll_news(&c->poll);
    return c->wait; /* which the scheduler clears to make it give up */
}

void core_in_order(core *c, core_action *action, void *context) {
    if (launch_core_count(c->launch) == 1) {
        action(c, context);
        return;
    }
    c->action = action;
    c->action_context = context;
    core_yield(c, CORE_IN_ORDER);
}

void core_abort(core *c) {
    c->state = CORE_ABORTED;
    fiber_exit(c->fiber);
}

static void core_main(void) {
    core *c = running_core;
    core_run_blocks(c);
    c->state = CORE_DONE;
    fiber_exit(c->fiber);
}

static void resume(core *c) {
    c->poll.ticked = false;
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
    c->poll.news |= c->state >= CORE_DONE;
}

static bool is_ready(core *c, bool settled) {
    if (c->state == CORE_BLOCKED && c->wait->ready(c, c->wait->context, settled))
        c->state = CORE_READY;
    return c->state == CORE_READY;
}

/* Wakes every core in `state`. Returns whether there was one. */
static bool wake(const scheduler *s, core_state state) {
    bool any = false;
    for (size_t i = 0; i < launch_core_count(s->launch); i++) {
        core *c = s->launch->cores[i];
        if (c->state != state || (state == CORE_BLOCKED && !c->wait->can_give_up))
            continue;
        if (state == CORE_IN_ORDER)
            c->action(c, c->action_context);
        c->wait = NULL;
        c->state = CORE_READY;
        any = true;
    }
    return any;
}

/* The longer nothing happens, the longer the loops that may yet end run at a time. The first of them gets as
 * much as all the others, so that many long loops end one by one, well within the limit. */
static void share_patience(const scheduler *s) {
    uint64_t patience = MIN(s->idle_rounds * POLL_SLICE, MAX_PATIENCE), weight = launch_core_count(s->launch);
    for (size_t i = 0; i < launch_core_count(s->launch); i++) {
        core *c = s->launch->cores[i];
        if (c->state != CORE_POLLING)
            continue;
        c->poll.patience = c->poll.repeats ? 0 : (uint32_t)(patience * weight);
        weight = c->poll.repeats ? weight : 1;
    }
}

/* Called after each round. Returns whether the cores that spin can be expected to stop. */
static bool has_hope(scheduler *s, bool news) {
    const launch *l = s->launch;
    uint64_t work = 0;
    bool all_repeat = true, spinning = false;
    for (size_t i = 0; i < launch_core_count(l); i++) {
        const core *c = l->cores[i];
        work += c->instructions + c->poll.spins * TICK_COST;
        if (c->state == CORE_POLLING || c->state == CORE_IN_ORDER) {
            spinning = true;
            all_repeat &= c->poll.repeats;
        }
    }
    if (news || !spinning) {
        s->idle_rounds = 0;
        s->idle_since = work;
        s->next_examination = FIRST_EXAMINATION;
        return true;
    }
    work += ++s->idle_rounds * ROUND_COST - s->idle_since;
    if (work < s->next_examination)
        return true;
    if (all_repeat || work >= SPIN_LIMIT)
        return false;
    for (size_t i = 0; i < launch_core_count(l); i++)
        poll_examine(&l->cores[i]->poll);
    s->next_examination = MIN(work * 4, SPIN_LIMIT);
    return true;
}

/* Between rounds: decides which cores go on. Returns false if none ever will. */
static bool settle(scheduler *s) {
    const launch *l = s->launch;
    bool news = false, ready = false;
    for (size_t i = 0; i < launch_core_count(l); i++) {
        core *c = l->cores[i];
        news |= c->poll.news;
        c->poll.news = false;
        ready |= is_ready(c, true);
    }
    if (!has_hope(s, news || ready))
        return false;
    /* Ordered actions wait until the cores that poll have seen all there is to see. */
    share_patience(s);
    bool polling = wake(s, CORE_POLLING);
    if (ready || (polling && news))
        return true;
    return wake(s, CORE_IN_ORDER) || wake(s, CORE_BLOCKED) || polling;
}

/* Ends this thread's round. A thread with no cores left does not stay. Returns whether it has another round.
 */
static bool meet(scheduler *s, int threads, bool stays) {
    pthread_mutex_lock(&s->lock);
    unsigned round = s->round;
    s->arrived += stays;
    s->departed += !stays;
    if (s->arrived && s->arrived + s->departed == threads) {
        s->stuck = !settle(s);
        s->arrived = 0;
        s->round++;
        pthread_cond_broadcast(&s->round_over);
    }
    pthread_mutex_unlock(&s->lock);
    for (int spin = 0; stays && spin < BARRIER_SPINS && s->round == round; spin++)
        continue;
    if (stays && s->round == round) {
        pthread_mutex_lock(&s->lock);
        while (s->round == round)
            pthread_cond_wait(&s->round_over, &s->lock);
        pthread_mutex_unlock(&s->lock);
    }
    return stays && !s->stuck;
}

typedef struct core_list {
    core **cores;
    size_t count;
} core_list;

/* Resumes each core that can go on, and drops those that finish. Returns whether any ran. */
static bool run_ready(core_list *mine) {
    size_t unfinished = 0;
    bool ran = false;
    for (size_t i = 0; i < mine->count; i++) {
        core *c = mine->cores[i];
        if (is_ready(c, false)) {
            resume(c);
            ran = true;
        }
        if (c->state < CORE_DONE)
            mine->cores[unfinished++] = c;
    }
    mine->count = unfinished;
    return ran;
}

/* A thread holds no more than its share of unfinished teams, so that later rounds are balanced too. */
static bool take_team(scheduler *s, core_list *mine, int threads) {
    const launch *l = s->launch;
    if (mine->count + l->team_size > ceil_div(l->teams, (uint64_t)threads) * l->team_size ||
        s->next_team >= l->teams)
        return false;
    uint32_t team = s->next_team++;
    for (uint32_t i = 0; team < l->teams && i < l->team_size; i++) {
        core *c = mine->cores[mine->count++] = l->cores[team * l->team_size + i];
        fiber_prepare(c->fiber, core_main);
    }
    return team < l->teams;
}

static void work(scheduler *s, int threads) {
    core_list mine = {NEW(core *, launch_core_count(s->launch)), 0};
    crash_guard_thread();
    watchdog_start();
    do {
        while (run_ready(&mine) || take_team(s, &mine, threads))
            continue;
    } while (meet(s, threads, mine.count));
    watchdog_stop();
    free(mine.cores);
}

void scheduler_run(launch *l) {
    scheduler s = {.launch = l, .lock = PTHREAD_MUTEX_INITIALIZER, .round_over = PTHREAD_COND_INITIALIZER};
    int threads = MIN(omp_get_max_threads(), (int)l->teams);
    if (threads == 1) {
        work(&s, 1);
    } else {
#pragma omp parallel num_threads(threads)
        work(&s, omp_get_num_threads());
    }
    if (s.stuck)
        deadlock_report(l);
}
