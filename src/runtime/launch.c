/* Turning a launch into teams of cores. */
#include "runtime/core.h"
#include "runtime/fiber.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_BLOCKS = 65535
};

typedef struct team_shape {
    uint32_t cubes, vectors; /* both 0 for one core that has both units */
} team_shape;

static team_shape shape_of(const ascsim_profile *profile, ascsim_kernel_type type) {
    static const team_shape shapes[] = {
        [ASCSIM_KERNEL_VECTOR] = {0, 1},  [ASCSIM_KERNEL_CUBE] = {1, 0},    [ASCSIM_KERNEL_MIX_1_2] = {1, 2},
        [ASCSIM_KERNEL_MIX_1_1] = {1, 1}, [ASCSIM_KERNEL_MIX_1_0] = {1, 0}, [ASCSIM_KERNEL_MIX_0_1] = {0, 1}};
    team_shape shape = shapes[profile->vectors_per_cube && (unsigned)type < COUNT_OF(shapes) ? type : 0];
    shape.vectors = MIN(shape.vectors, profile->vectors_per_cube);
    return shape;
}

uint32_t ascsim_core_count(const ascsim_profile *profile, ascsim_kernel_type type) {
    return profile->cores * (shape_of(profile, type).cubes ? 1 : MAX(profile->vectors_per_cube, 1));
}

static core *core_create(const launch *l, uint32_t physical) {
    ascsim_device *device = l->device;
    uint64_t offsets[ASCSIM_SPACE_COUNT], bytes = 0;
    for (int space = 0; space < ASCSIM_SPACE_COUNT; space++) {
        offsets[space] = bytes;
        bytes += round_up(device->profile->buffer_bytes[space], PAGE_BYTES);
    }
    uint64_t address = memory_allocate(l->site, device, MAX(bytes, 1), true);
    if (!address)
        return NULL;
    core *c = NEW(core, 1);
    c->device = device;
    c->profile = device->profile;
    c->physical = physical;
    c->fiber = fiber_create();
    for (int space = ASCSIM_UB; space < ASCSIM_SPACE_COUNT; space++)
        c->own_base[space] = address + offsets[space];
    return c;
}

void core_destroy(core *c) {
    if (c) {
        isa_state_destroy(c);
        fiber_destroy(c->fiber);
    }
    free(c);
}

static bool form_team(launch *l, team_shape shape, uint32_t team) {
    uint32_t ratio = l->device->profile->vectors_per_cube;
    uint32_t first =
        shape.cubes || !ratio ? team * (1 + ratio) : team / ratio * (1 + ratio) + 1 + team % ratio;
    core **cores = l->cores + (size_t)team * l->team_size;
    for (uint32_t i = 0; i < l->team_size; i++) {
        core **slot = &l->device->cores[first + i];
        core *c = cores[i] = *slot = *slot ? *slot : core_create(l, first + i);
        if (!c)
            return false;
        bool cube = i < shape.cubes;
        c->launch = l;
        c->index = team * l->team_size + i;
        c->kind = cube ? ASCSIM_CORE_CUBE : shape.vectors ? ASCSIM_CORE_VECTOR : ASCSIM_CORE_BOTH;
        c->block = team;
        c->sub_block = cube ? 0 : i - shape.cubes;
        c->sub_blocks = cube ? 1 : MAX(shape.vectors, 1);
        c->instructions = 0;
        c->state = CORE_READY;
        memcpy(c->base, cores[0]->own_base, sizeof c->base);
        c->base[ASCSIM_UB] = c->own_base[ASCSIM_UB];
        c->base[ASCSIM_REGISTERS] = c->own_base[ASCSIM_REGISTERS];
    }
    if (l->team_size > 1)
        cores[0]->base[ASCSIM_UB] = cores[1]->own_base[ASCSIM_UB];
    return true;
}

void core_run_blocks(core *c) {
    const launch *l = c->launch;
    for (uint32_t block = c->block; block < l->blocks; block += l->teams) {
        ascsim_block_index = c->block = block;
        c->runs++;
        poll_news(&c->poll);
        c->tensor_start_count = 0;
        NOTIFY(c->device, EVENT_BLOCK_BEGIN, .core = c, .site = l->site);
        isa_block_begin(c);
        l->kernel.entry(l->argument);
        isa_block_end(c);
        NOTIFY(c->device, EVENT_BLOCK_END, .core = c, .site = l->site);
    }
    if (c->device->backend->release)
        c->device->backend->release(c->device->backend, c);
}

static bool run(launch *l) {
    ascsim_device *device = l->device;
    backend *b = device->backend;
    device->launches++;
    NOTIFY(device, EVENT_LAUNCH_BEGIN, .site = l->site, .name = l->kernel.name, .launch = l);
    crash_guard_process();
    if (b->begin)
        b->begin(b, l);
    output_capture(l);
    scheduler_run(l);
    output_release(l);
    sync_launch_end(l);
    for (size_t i = 0; i < launch_core_count(l); i++)
        poll_reset(&l->cores[i]->poll);
    ascsim_error cause;
    bool executed = !b->end || b->end(b, l, &cause) ||
                    report_host(device, RULE_BACKEND_FAILURE, l->site, "%s", cause.message);
    NOTIFY(device, EVENT_LAUNCH_END, .site = l->site, .name = l->kernel.name, .launch = l);
    return report_publish(device, l->cores, launch_core_count(l)) && executed;
}

bool ascsim_launch(ascsim_site at, ascsim_device *device, const ascsim_kernel *kernel, uint32_t blocks,
                   void *argument) {
    if (running_core) {
        report_fault(running_core, RULE_HOST_MISUSE, at, "a kernel cannot launch a kernel");
        core_abort(running_core);
    }
    if (!kernel || !kernel->entry)
        return report_host(device, RULE_HOST_MISUSE, at, "the launch has no kernel function");
    if (blocks < 1 || blocks > MAX_BLOCKS)
        return report_host(device, RULE_HOST_MISUSE, at, "a launch has 1 to %d blocks, not %u", MAX_BLOCKS,
                           blocks);
    team_shape shape = shape_of(device->profile, kernel->type);
    launch l = {.device = device,
                .site = at,
                .kernel = *kernel,
                .argument = argument,
                .blocks = blocks,
                .teams = MIN(blocks, ascsim_core_count(device->profile, kernel->type)),
                .team_size = MAX(shape.cubes + shape.vectors, 1)};
    l.kernel.name = kernel->name ? kernel->name : "(unnamed)";
    l.cores = NEW(core *, launch_core_count(&l));
    bool ok = true;
    for (uint32_t team = 0; ok && team < l.teams; team++)
        ok = form_team(&l, shape, team);
    ok = ok && run(&l);
    free(l.cores);
    return ok;
}
