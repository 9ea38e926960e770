/* The CPU backend: executes each micro-operation at once, by its fast path or else its plain definition. */
#include "backend/backend.h"
#include "backend/cpu/levels.h"
#include "base/base.h"
#include "simd_list.h"
#include "uop/run.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef bool (*fast_path)(uint8_t *memory, const uop *op);

typedef struct simd_level {
    const char *name, *title;
    bool (*usable)(void);
    fast_path paths[UOP_KIND_COUNT];
} simd_level;

typedef struct cpu_backend {
    backend interface;
    uint8_t *memory;
    const simd_level *level;
} cpu_backend;

#define DECLARE_PATH(kind, level) bool kind##_fast_##level(uint8_t *memory, const uop *op);
#define DECLARE_LEVEL(level) FAST_KINDS(DECLARE_PATH, level)
SIMD_LEVELS(DECLARE_LEVEL)

/* Best first. */
#define PATH(kind, level) [UOP_##kind] = kind##_fast_##level,
#define LEVEL(level) {#level, "cpu (" #level ")", level##_usable, {FAST_KINDS(PATH, level)}},
static const simd_level levels[] = {SIMD_LEVELS(LEVEL){"plain", "cpu (plain)", NULL, {NULL}}};

static void submit(backend *self, core *c, const uop *op, const region *regions, int region_count) {
    (void)c, (void)regions, (void)region_count;
    const cpu_backend *cpu = (cpu_backend *)self;
    fast_path fast = cpu->level->paths[op->kind];
    if (!fast || !fast(cpu->memory, op))
        uop_run(cpu->memory, op, 0, 1);
}

static void read_memory(backend *self, core *c, uint64_t address, void *host, uint64_t bytes) {
    (void)c;
    memmove(host, ((cpu_backend *)self)->memory + address, bytes);
}

static void write_memory(backend *self, core *c, uint64_t address, const void *host, uint64_t bytes) {
    (void)c;
    memmove(((cpu_backend *)self)->memory + address, host, bytes);
}

static void destroy(backend *self) {
    free(self);
}

backend *cpu_backend_open(uint8_t *memory, const char *simd, ascsim_error *error) {
    for (const simd_level *level = levels; level < levels + COUNT_OF(levels); level++) {
        if ((*simd && strcasecmp(simd, level->name) != 0) || (level->usable && !level->usable()))
            continue;
        cpu_backend *cpu = NEW(cpu_backend, 1);
        cpu->interface = (backend){.name = level->title,
                                   .submit = submit,
                                   .read = read_memory,
                                   .write = write_memory,
                                   .destroy = destroy};
        cpu->memory = memory;
        cpu->level = level;
        return &cpu->interface;
    }
    fail(error, "SIMD level '%s' is not available with this build and CPU; 'plain' always is", simd);
    return NULL;
}
