#include "undefined/harness.h"

#include <string.h>

void barrier(void) {
    ascsim_pipe_barrier(HERE, ASCSIM_PIPE_ALL);
}

void copy(ascsim_tensor dst, ascsim_tensor src, uint64_t elements) {
    barrier();
    ascsim_data_copy(HERE, dst, src, elements);
    barrier();
}

void fill(ascsim_tensor dst, double value, int64_t elements) {
    ascsim_duplicate(HERE, dst, ascsim_value_of((ascsim_dtype)dst.dtype, value), ASCSIM_COUNT(elements));
}

void load(const scene *s, ascsim_tensor dst, uint64_t elements) {
    copy(dst, global(s->input, (ascsim_dtype)dst.dtype), elements);
}

void store(const scene *s, ascsim_tensor src, uint64_t elements) {
    copy(global(s->output, (ascsim_dtype)src.dtype), src, elements);
}

scene scene_open(ascsim_device *device, bool faulty) {
    uint8_t ones[SCENE_BYTES];
    memset(ones, 1, sizeof ones);
    return (scene){faulty, test_upload(device, ones, sizeof ones), ascsim_malloc(HERE, device, SCENE_BYTES),
                   ascsim_malloc(HERE, device, SCENE_BYTES)};
}

void scene_play(ascsim_device *device, scene *s, void (*kernel)(void *)) {
    uint8_t result[SCENE_BYTES];
    test_run(device, kernel, s);
    cr_assert(ascsim_download(HERE, device, result, s->output, sizeof result));
    ascsim_free(HERE, device, s->input);
    ascsim_free(HERE, device, s->output);
    ascsim_free(HERE, device, s->workspace);
}

void expect_twins_by(const char *rule, const char *product, void (*kernel)(void *), const char *fragment) {
    FOR_EACH_TARGET (device, product, "on") {
        scene s = scene_open(device, false);
        scene_play(device, &s, kernel);
        expect_clean(device);
        s = scene_open(device, true);
        scene_play(device, &s, kernel);
        const ascsim_diagnostic *found = ascsim_diagnostic_at(device, 0);
        cr_assert(ascsim_diagnostic_count(device, ASCSIM_WARNING) == 1 && found->note_count,
                  "expected one [%s]:\n%s", rule, test_diagnostics(device));
        cr_assert(!s.culprit || found->notes[0].site.line == s.culprit, "expected line %d:\n%s", s.culprit,
                  test_diagnostics(device));
        expect_rule(device, rule, fragment);
    }
}
