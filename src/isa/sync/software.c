/* The barriers that the device builds by polling a workspace in global memory. Here each word of a workspace
 * is a mailbox that the launch keeps, and the memory itself is only checked. */
#include "isa/sync/cross_core.h"

enum {
    GROUP_SLOT_BYTES = 512,
    TOKENS_KEPT = 4 /* no protocol lets a sender get this far ahead */
};

typedef enum protocol {
    SYNC_ALL,
    IB,
    TURNS,
    GROUP_ARRIVED,
    GROUP_LEFT
} protocol;

struct mailbox {
    protocol protocol;
    uint64_t address;
    uint32_t posted, taken;
    uint64_t tokens[TOKENS_KEPT];
};

/* Some mailboxes in a row, and what a core wants of them. Mailboxes change only while no core runs. */
typedef struct request {
    protocol protocol;
    uint64_t address, stride;
    uint32_t count;
    uint32_t number; /* the post that it waits for, or has made */
    uint64_t token;
    int64_t first_task; /* the GetBlockIdx that posts to the first mailbox, or -1 if that is unknown */
} request;

static mailbox *find(const launch *l, const request *r, uint32_t index) {
    for (mailbox *box = l->mailboxes; box < l->mailboxes + l->mailbox_count; box++)
        if (box->address == r->address + index * r->stride && box->protocol == r->protocol)
            return box;
    return NULL;
}

static uint32_t posts(const launch *l, const request *r, uint32_t index) {
    const mailbox *box = find(l, r, index);
    return box ? box->posted : 0;
}

/* IBSet's mailbox holds one signal at a time. */
static bool try_post(core *c, void *context, bool settled) {
    request *r = context;
    launch *l = c->launch;
    if (!settled)
        return false;
    mailbox *box = find(l, r, 0);
    if (!box) {
        box = APPEND(l->mailboxes, l->mailbox_count);
        *box = (mailbox){r->protocol, r->address};
    }
    if (r->protocol == IB && box->posted != box->taken)
        return false;
    r->number = ++box->posted;
    box->tokens[r->number % TOKENS_KEPT] = r->token;
    return true;
}

static uint32_t first_missing(const launch *l, const request *r) {
    uint32_t index = 0;
    while (index < r->count && posts(l, r, index) >= r->number)
        index++;
    return index;
}

static bool try_collect(core *c, void *context, bool settled) {
    request *r = context;
    if (!settled)
        return false;
    if (r->protocol != IB)
        return first_missing(c->launch, r) == r->count;
    mailbox *box = find(c->launch, r, 0);
    if (!box || box->posted == box->taken)
        return false;
    r->number = ++box->taken;
    return true;
}

static void explain_post(const core *c, const void *context, finding *f) {
    (void)c, (void)context;
    finding_note(f, NO_SITE, "no IBWait has taken the previous signal with this blockIdx and eventID");
    finding_help(f, "match each IBSet with one IBWait");
}

static void explain_collect(const core *c, const void *context, finding *f) {
    const request *r = context;
    const launch *l = c->launch;
    uint32_t index = r->protocol == IB ? 0 : first_missing(l, r);
    uint64_t task = (uint64_t)r->first_task + index, ratio = c->sub_blocks;
    if (r->first_task < 0)
        finding_note(f, NO_SITE, "no core has called %s with index %u",
                     r->protocol == GROUP_ARRIVED ? "Arrive" : "Wait", index);
    else if (task / ratio < l->teams)
        deadlock_blame(f, l->cores[(task / ratio + 1) * l->team_size - c->sub_blocks + task % ratio]);
    else
        finding_note(f, NO_SITE, "block %" PRIu64 " should have signalled, but %s", task / ratio,
                     task / ratio < l->blocks ? "has not" : "the launch has no such block");
    finding_help(f, "every core that takes part must signal as often as the others wait, on every path");
}

/* Returns how many posts the mailbox has had. */
static uint32_t post(const instruction *in, protocol kind, uint64_t address, uint32_t receivers) {
    core *c = in->core;
    request r = {kind, address, .token = new_token(c)};
    NOTIFY(c->device, EVENT_SIGNAL, .pipe = in->pipe, .core = c, .site = in->site, .name = in->name,
           .token = {r.token, receivers});
    hand_over_begin(c);
    core_block(c, &(core_wait){try_post, explain_post, &r, in->site, in->name});
    return r.number;
}

static void collect(const instruction *in, request r, bool observed) {
    core *c = in->core;
    core_block(c, &(core_wait){try_collect, explain_collect, &r, in->site, in->name});
    for (uint32_t i = 0; observed && i < r.count; i++)
        NOTIFY(c->device, EVENT_AWAIT, .pipe = ASCSIM_PIPE_ALL, .core = c, .site = in->site, .name = in->name,
               .token = {find(c->launch, &r, i)->tokens[r.number % TOKENS_KEPT]});
    hand_over_end(c);
}

static bool begin(instruction *in, ascsim_site at, const char *name, api_id api) {
    if (!isa_begin(in, at, name, api, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_ALL))
        return false;
    pipes_barrier(in->core, at, name, ASCSIM_PIPE_ALL);
    return true;
}

/* Returns the workspace's address. */
static uint64_t require_room(const instruction *in, const char *role, ascsim_tensor tensor,
                             ascsim_space space, int64_t bytes) {
    isa_require_place(in, role, tensor, space, space == ASCSIM_GM ? 1 : BLOCK_BYTES);
    uint64_t address = device_address(in->core->device, tensor.data);
    isa_check_bounds(in, &tensor, address, (byte_span){0, bytes}, ACCESS_WRITE);
    return address;
}

/* Called after the first signal has arrived, since the cores may have cleared the workspace themselves. */
static void require_zero(const instruction *in, ascsim_tensor word) {
    int32_t value;
    isa_scalar_access(in, word, &value, sizeof value, ACCESS_READ | SCALAR_BYPASSES_CACHE);
    if (value)
        finding_help(
            report(in->core, RULE_PARAM_RANGE, in->site,
                   "%s: gmWorkspace holds %d where it must start as 0, so the device would hang or not wait",
                   in->name, value),
            "clear the workspace before the launch");
}

static int64_t task_count(const core *c, bool vectors_only) {
    return (int64_t)c->launch->blocks * (vectors_only ? 1 : c->sub_blocks);
}

void ascsim_sync_all_soft(ascsim_site at, ascsim_tensor global, ascsim_tensor local, int32_t cores,
                          bool vectors_only) {
    instruction in;
    if (!begin(&in, at, "SyncAll", API_SyncAll_soft))
        return;
    const core *c = in.core;
    isa_require_range(&in, "usedCores", cores, 0, task_count(c, false));
    uint32_t count = (uint32_t)(cores ? cores : task_count(c, vectors_only));
    int64_t index = ascsim_task_index();
    uint64_t address = require_room(&in, "gmWorkspace", global, ASCSIM_GM, (int64_t)count * BLOCK_BYTES);
    require_room(&in, "ubWorkspace", local, ASCSIM_UB, (int64_t)count * BLOCK_BYTES);
    bool takes_part = index < count;
    uint32_t number = post(&in, SYNC_ALL, address + (uint64_t)index * BLOCK_BYTES, takes_part ? count : 0);
    collect(&in, (request){SYNC_ALL, address, BLOCK_BYTES, count, number}, takes_part);
    if (number == 1 && takes_part)
        require_zero(&in, ascsim_tensor_skip(global, index * BLOCK_BYTES));
}

static ascsim_tensor ib_word(const instruction *in, ascsim_tensor global, ascsim_tensor local, int32_t block,
                             int32_t id, bool vectors_only) {
    isa_require_range(in, "blockIdx", block, 0, task_count(in->core, false) - 1);
    isa_require_range(in, "eventID", id, 0, INT16_MAX);
    ascsim_tensor word =
        ascsim_tensor_skip(global, (task_count(in->core, vectors_only) * id + block) * BLOCK_BYTES);
    require_room(in, "gmWorkspace", word, ASCSIM_GM, BLOCK_BYTES);
    require_room(in, "ubWorkspace", local, ASCSIM_UB, BLOCK_BYTES);
    return word;
}

void ascsim_ib_set(ascsim_site at, ascsim_tensor global, ascsim_tensor local, int32_t block, int32_t id,
                   bool vectors_only) {
    instruction in;
    if (begin(&in, at, "IBSet", API_IBSet))
        post(&in, IB,
             device_address(in.core->device, ib_word(&in, global, local, block, id, vectors_only).data), 1);
}

void ascsim_ib_wait(ascsim_site at, ascsim_tensor global, ascsim_tensor local, int32_t block, int32_t id,
                    bool vectors_only) {
    instruction in;
    if (!begin(&in, at, "IBWait", API_IBWait))
        return;
    ascsim_tensor word = ib_word(&in, global, local, block, id, vectors_only);
    request r = {IB, device_address(in.core->device, word.data), .count = 1, .first_task = block};
    collect(&in, r, true);
    if (find(in.core->launch, &r, 0)->taken == 1)
        require_zero(&in, word);
}

/* The mailbox of block `block`, counted round in a ring. */
static request turn_of(const instruction *in, ascsim_tensor global, ascsim_tensor local, int64_t block) {
    int64_t blocks = in->core->launch->blocks;
    uint64_t address = require_room(in, "gmWorkspace", global, ASCSIM_GM, blocks * BLOCK_BYTES);
    require_room(in, "ubWorkspace", local, ASCSIM_UB, (blocks + 1) * BLOCK_BYTES);
    block = block < 0 ? blocks - 1 : block;
    return (request){TURNS, address + (uint64_t)block * BLOCK_BYTES, .count = 1, .first_task = block};
}

void ascsim_turns_init(ascsim_site at, ascsim_tensor global, ascsim_tensor local) {
    instruction in;
    if (begin(&in, at, "InitDetermineComputeWorkspace", API_InitDetermineComputeWorkspace))
        turn_of(&in, global, local, 0);
}

void ascsim_turn_wait(ascsim_site at, ascsim_tensor global, ascsim_tensor local) {
    instruction in;
    if (!begin(&in, at, "WaitPreBlock", API_WaitPreBlock))
        return;
    int64_t index = ascsim_task_index();
    request own = turn_of(&in, global, local, index), before = turn_of(&in, global, local, index - 1);
    before.number = posts(in.core->launch, &own, 0) + (index > 0);
    if (before.number)
        collect(&in, before, true);
}

void ascsim_turn_pass(ascsim_site at, ascsim_tensor global, ascsim_tensor local) {
    instruction in;
    if (begin(&in, at, "NotifyNextBlock", API_NotifyNextBlock))
        post(&in, TURNS, turn_of(&in, global, local, ascsim_task_index()).address, 1);
}

uint64_t ascsim_group_workspace_bytes(const ascsim_group_barrier *barrier) {
    return (uint64_t)MAX(barrier->arrivers, barrier->waiters) * GROUP_SLOT_BYTES;
}

/* A group's signals follow the stores of MTE3. Returns the workspace's address, or 0 on a cube core. */
static uint64_t begin_group(instruction *in, ascsim_site at, const char *name,
                            const ascsim_group_barrier *barrier, uint32_t index, uint32_t count) {
    if (!isa_begin(in, at, name, API_GroupBarrier, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_MTE3))
        return 0;
    pipes_require_idle(in->core, at, "scalar code waits here");
    isa_require_range(in, "arriveSize", barrier->arrivers, 1, task_count(in->core, false));
    isa_require_range(in, "waitSize", barrier->waiters, 1, task_count(in->core, false));
    isa_require_range(in, "the index", index, 0, (int64_t)count - 1);
    return require_room(in, "groupWorkspace", ascsim_global_tensor(barrier->workspace, ASCSIM_UINT8),
                        ASCSIM_GM, (int64_t)ascsim_group_workspace_bytes(barrier));
}

void ascsim_group_arrive(ascsim_site at, ascsim_group_barrier *barrier, uint32_t index) {
    instruction in;
    uint64_t address = begin_group(&in, at, "GroupBarrier::Arrive", barrier, index, barrier->arrivers);
    if (!address)
        return;
    if (barrier->arrivals)
        collect(&in,
                (request){GROUP_LEFT, address, GROUP_SLOT_BYTES, barrier->waiters, barrier->arrivals, 0, -1},
                true);
    barrier->arrivals =
        post(&in, GROUP_ARRIVED, address + (uint64_t)index * GROUP_SLOT_BYTES, barrier->waiters);
}

void ascsim_group_wait(ascsim_site at, ascsim_group_barrier *barrier, uint32_t index) {
    instruction in;
    uint64_t address = begin_group(&in, at, "GroupBarrier::Wait", barrier, index, barrier->waiters);
    if (!address)
        return;
    collect(&in,
            (request){GROUP_ARRIVED, address, GROUP_SLOT_BYTES, barrier->arrivers, barrier->waits + 1, 0, -1},
            true);
    barrier->waits = post(&in, GROUP_LEFT, address + (uint64_t)index * GROUP_SLOT_BYTES, barrier->arrivers);
}
