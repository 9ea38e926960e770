#include "check/scene.h"

#include <omp.h>
#include <string.h>

typedef struct performance {
    const scene *scene;
    stage stage;
} performance;

static void enter(void *argument) {
    static const uint8_t zeros[32 << 10];
    static const ascsim_space cube_spaces[] = {ASCSIM_L1, ASCSIM_L0A, ASCSIM_L0B, ASCSIM_L0C};
    const performance *p = argument;
    if (ascsim_this_core_kind() & ASCSIM_CORE_VECTOR)
        test_poke(LOCAL(UB, UINT8, 0, sizeof zeros), zeros, sizeof zeros);
    for (size_t i = 0; ascsim_this_core_kind() & ASCSIM_CORE_CUBE && i < COUNT_OF(cube_spaces); i++)
        test_poke(ascsim_local_tensor(HERE, cube_spaces[i], 0, ASCSIM_UINT8, sizeof zeros), zeros,
                  sizeof zeros);
    p->scene->kernel(&p->stage);
}

char *perform(const scene *s, bool legal, const char *backend, int threads) {
    ascsim_device *device = test_device_with((ascsim_options){
        .product = s->product ? s->product : "atlas-a2", .backend = backend, .auto_sync = s->auto_sync});
    performance p = {s, {ascsim_malloc(HERE, device, SCENE_BYTES), legal}};
    ascsim_memset(HERE, device, p.stage.global, 0, SCENE_BYTES);
    omp_set_num_threads(threads);
    ascsim_launch(HERE, device, &(ascsim_kernel){s->name, enter, s->type}, MAX(s->blocks, 1), &p);
    char *text = text_copy(test_diagnostics(device));
    for (size_t i = 0; ascsim_diagnostic_at(device, i); i++)
        cr_expect(!legal && strcmp(ascsim_diagnostic_at(device, i)->rule, s->rule) == 0, "%s, %s form:\n%s",
                  s->name, legal ? "legal" : "faulty", text);
    ascsim_device_close(device);
    return text;
}

void play(const scene *scenes, size_t count) {
    for (const scene *s = scenes; s < scenes + count; s++) {
        char *alone = perform(s, false, "cpu", 1);
        cr_expect(strstr(alone, s->fragment), "%s: expected '%s', got:\n%s", s->name, s->fragment, alone);
        free(perform(s, true, "cpu", 1));
        for (int threads = 2; s->blocks > 1 && threads <= 4; threads *= 2) {
            char *spread = perform(s, false, "cpu", threads);
            cr_expect_str_eq(spread, alone, "%s on %d threads:\n%s\non one:\n%s", s->name, threads, spread,
                             alone);
            free(spread);
            free(perform(s, true, "cpu", threads));
        }
        free(alone);
    }
}
