/* Races between cores in global memory.
 *
 * Each core writes its accesses into a private journal, where neighbours from one line are joined, and hands
 * that to the shared ledger before it signals. An entry carries its own clock, so two entries can be judged
 * in either order. The ledger is checked whenever it has grown by half, and at the end of the launch. */
#include "check/races/races.h"

#include <stdlib.h>
#include <string.h>

/* A joined entry has the time of its oldest part, which can hide a race but never invents one. So a core's
 * latest entries are never joined, nor are those on different sides of one of its latest barriers. */
enum {
    EXACT_ENTRIES = 16,
    EXACT_ROUNDS = 16,
    JOIN_DISTANCE = 12,
    JOURNAL_LIMIT = 256,
    LEDGER_SLACK = 256,
    LEDGER_LIMIT = 1 << 16
};

struct ledger_entry {
    party by;
    knowledge *known;
    uint64_t number; /* among the entries of its core */
    uint32_t round;
    bool checked;
};

static ledger_entry *reserve(ledger *l, size_t more) {
    if (UNLIKELY(l->count + more > l->capacity)) {
        l->capacity = MAX(2 * l->capacity, l->count + more + 2 * EXACT_ENTRIES);
        l->entries = must(reallocarray(l->entries, l->capacity, sizeof *l->entries));
    }
    l->count += more;
    return l->entries + l->count - more;
}

/* Judging */

static bool precedes(const ledger_entry *a, const ledger_entry *b) {
    return a->by.access.time <= knowledge_of(b->known, a->by.core_index, (ascsim_pipe)a->by.access.pipe);
}

static void judge(race_checker *checker, const ledger_entry *a, const ledger_entry *b) {
    const memory_access *x = &a->by.access, *y = &b->by.access;
    if ((a->checked && b->checked) || a->by.core_index == b->by.core_index || precedes(a, b) ||
        precedes(b, a) || fill_alike(x, y))
        return;
    /* Between a write-back and another write, the entry for the whole line speaks. */
    if ((x->traits | y->traits) & TRAIT_WRITE_BACK && x->traits & y->traits & TRAIT_WRITE)
        return;
    /* A team finishes one block before it starts the next. */
    uint32_t teams = checker->launch->teams;
    if (x->block != y->block && x->block % teams == y->block % teams)
        return;
    uint64_t address = access_common_byte(x, y);
    if (address != NO_BYTE)
        clashes_add(checker, a->by, b->by, address);
}

static int by_address(const void *left, const void *right) {
    const ledger_entry *a = *(ledger_entry *const *)left, *b = *(ledger_entry *const *)right;
    ORDER_BY(a, b, by.access.bytes.first);
    return 0;
}

/* The entries of one kind whose range the sweep has entered. */
typedef struct open_entries {
    ledger_entry **items;
    size_t count;
    bool mixed; /* they are not all of one core */
} open_entries;

static void enter(open_entries *open, ledger_entry *e) {
    open->mixed |= open->count && open->items[0]->by.core_index != e->by.core_index;
    open->items[open->count++] = e;
}

/* A core does not race with itself, and most ranges belong to one core. */
static void meet(race_checker *checker, open_entries *open, const ledger_entry *e) {
    if (!open->count || (!open->mixed && open->items[0]->by.core_index == e->by.core_index))
        return;
    open_entries before = *open;
    *open = (open_entries){before.items};
    for (size_t i = 0; i < before.count; i++)
        if (before.items[i]->by.access.bytes.end > e->by.access.bytes.first) {
            judge(checker, before.items[i], e);
            enter(open, before.items[i]);
        }
}

static void sweep(race_checker *checker) {
    enum {
        READS,
        ATOMICS,
        WRITES,
        KINDS
    };
    size_t count = checker->ledger.count;
    ledger_entry **sorted = NEW(ledger_entry *, (1 + KINDS) * count);
    open_entries open[KINDS] = {{sorted + count}, {sorted + 2 * count}, {sorted + 3 * count}};
    for (size_t i = 0; i < count; i++)
        sorted[i] = &checker->ledger.entries[i];
    qsort(sorted, count, sizeof(ledger_entry *), by_address);
    for (size_t i = 0; i < count; i++) {
        unsigned traits = sorted[i]->by.access.traits;
        int kind = traits & TRAIT_ATOMIC ? ATOMICS : traits & TRAIT_WRITE ? WRITES : READS;
        for (int other = 0; other < KINDS; other++)
            if (other != kind || kind == WRITES)
                meet(checker, &open[other], sorted[i]);
        enter(&open[kind], sorted[i]);
    }
    free(sorted);
}

/* Staying small */

/* Whether one of the entries after `second`, up to `end`, goes on as from `first` to `second`. Without that,
 * pairing would tie unrelated accesses together and keep them from their real neighbours. */
static bool stride_recurs(const ledger_entry *first, const ledger_entry *second, const ledger_entry *end) {
    uint64_t expected = 2 * second->by.access.bytes.first - first->by.access.bytes.first;
    for (const ledger_entry *e = second + 1; e < end && e <= second + JOIN_DISTANCE; e++)
        if (e->by.access.bytes.first == expected)
            return true;
    return false;
}

/* Folds `next` into `into`, and drops it. Entries up to `end` may show that the two start a loop. */
static bool absorb(ledger_entry *into, ledger_entry *next, const ledger_entry *end) {
    memory_access *a = &into->by.access, *b = &next->by.access;
    if (!same_origin(a, b))
        return false;
    if (shape_equal(&a->bytes, &b->bytes) && into->checked)
        a->time = MAX(a->time, b->time);
    else if (shape_extend(&a->bytes, &b->bytes) ||
             (stride_recurs(into, next, end) && shape_pair(&a->bytes, &b->bytes)))
        a->time = MIN(a->time, b->time);
    else
        return false;
    if (next->number > into->number)
        knowledge_assign(&into->known, next->known);
    into->number = MAX(into->number, next->number);
    knowledge_drop(next->known);
    return true;
}

static int by_origin(const void *left, const void *right) {
    const ledger_entry *a = left, *b = right;
    ORDER_BY(a, b, by.core_index);
    ORDER_BY(a, b, checked);
    ORDER_BY(a, b, by.access.block);
    ORDER_BY(a, b, by.access.site.line);
    ORDER_BY(a, b, by.access.traits);
    ORDER_BY(a, b, by.access.pipe);
    ORDER_BY(a, b, round);
    ORDER_BY(a, b, by.access.bytes.first);
    ORDER_BY(a, b, number);
    return 0;
}

/* Joins the older entries of each core. For the while, `checked` marks those. */
static void fold(race_checker *checker) {
    ledger *l = &checker->ledger;
    ledger_entry *latest = NEW(ledger_entry, checker->core_count);
    for (size_t i = 0; i < l->count; i++)
        if (l->entries[i].number > latest[l->entries[i].by.core_index].number)
            latest[l->entries[i].by.core_index] = l->entries[i];
    for (ledger_entry *e = l->entries; e < l->entries + l->count; e++) {
        e->checked = e->number + EXACT_ENTRIES < latest[e->by.core_index].number;
        if (e->round + EXACT_ROUNDS < latest[e->by.core_index].round)
            e->round = 0;
    }
    free(latest);
    qsort(l->entries, l->count, sizeof *l->entries, by_origin);
    size_t kept = 1;
    for (ledger_entry *e = l->entries + 1; e < l->entries + l->count; e++) {
        ledger_entry *last = &l->entries[kept - 1];
        if (!e->checked || !last->checked || last->by.core_index != e->by.core_index ||
            last->round != e->round || !absorb(last, e, l->entries + l->count))
            l->entries[kept++] = *e;
    }
    l->count = kept;
}

/* Scattered accesses cannot be joined. Past the limit the older ones go: reads first, then writes too. */
static void shed(ledger *l, unsigned spared_traits) {
    if (l->count <= LEDGER_LIMIT)
        return;
    size_t kept = 0;
    for (ledger_entry *e = l->entries; e < l->entries + l->count; e++)
        if (e->checked && !(e->by.access.traits & spared_traits))
            knowledge_drop(e->known);
        else
            l->entries[kept++] = *e;
    l->count = kept;
}

static void settle(race_checker *checker) {
    ledger *l = &checker->ledger;
    sweep(checker);
    fold(checker);
    shed(l, TRAIT_WRITE);
    shed(l, 0);
    for (size_t i = 0; i < l->count; i++)
        l->entries[i].checked = true;
    l->settled = l->count;
}

void ledger_flush(watched_core *w) {
    race_checker *checker = w->checker;
    ledger *journal = &w->journal, *shared = &checker->ledger;
    if (!journal->count)
        return;
    pthread_mutex_lock(&checker->lock);
    memcpy(reserve(shared, journal->count), journal->entries, journal->count * sizeof *journal->entries);
    if (shared->count > shared->settled + shared->settled / 2 + LEDGER_SLACK)
        settle(checker);
    pthread_mutex_unlock(&checker->lock);
    journal->count = journal->settled = 0;
}

/* Joins `e` to one of the last few entries before `end` that began with the same knowledge. */
static bool absorb_nearby(ledger *journal, size_t end, ledger_entry *e) {
    for (size_t i = end; i-- > 0 && i + JOIN_DISTANCE >= end;)
        if (journal->entries[i].known == e->known &&
            absorb(&journal->entries[i], e, journal->entries + journal->count))
            return true;
    return false;
}

static void compact(ledger *journal) {
    size_t kept = journal->settled, exact = journal->count - EXACT_ENTRIES;
    for (size_t i = journal->settled; i < exact; i++)
        if (!absorb_nearby(journal, kept, &journal->entries[i]))
            journal->entries[kept++] = journal->entries[i];
    memmove(journal->entries + kept, journal->entries + exact, EXACT_ENTRIES * sizeof *journal->entries);
    journal->settled = kept;
    journal->count = kept + EXACT_ENTRIES;
}

void ledger_add(watched_core *w, const memory_access *a, knowledge *known) {
    ledger *journal = &w->journal;
    if (w->checker->core_count == 1)
        return;
    if (journal->settled > JOURNAL_LIMIT)
        ledger_flush(w);
    ledger_entry *e = reserve(journal, 1);
    access_copy(&e->by.access, a);
    e->by.core_index = w->core->index;
    e->known = knowledge_share(known);
    e->number = ++w->entries_made;
    e->round = w->round;
    e->checked = false;
    if (journal->count - journal->settled == 4 * EXACT_ENTRIES)
        compact(journal);
}

void ledger_mark_polls(watched_core *w, uint64_t time, uint64_t address) {
    for (size_t i = w->journal.count; i-- > w->journal.settled;) {
        memory_access *a = &w->journal.entries[i].by.access;
        if (a->time == time && a->bytes.first == address && !is_write(a))
            a->traits |= TRAIT_POLLS;
        if (a->time < time && !is_write(a))
            break;
    }
}

void ledger_close(race_checker *checker) {
    ledger *l = &checker->ledger;
    if (l->count)
        sweep(checker);
    while (l->count)
        knowledge_drop(l->entries[--l->count].known);
    l->settled = 0;
}
