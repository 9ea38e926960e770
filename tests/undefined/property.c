/* Random kernels, held against what really depends on junk: each runs once with the checks, and several times
 * without them on buffers that start with other bytes. */
#include "undefined/harness.h"

#include <string.h>

enum {
    SLOTS = SCENE_BYTES / 1024,
    WORDS = SCENE_BYTES / 4,
    TRIALS = 5,
    STEPS = 10
};

typedef struct trial {
    scene scene;
    uint64_t program, junk; /* seeds; no junk if 0 */
} trial;

static void spread_junk(const trial *t, ascsim_space space, size_t bytes) {
    uint8_t junk[2 * SCENE_BYTES];
    test_rng rng = {t->junk + space};
    test_random_bytes(&rng, junk, bytes);
    if (t->junk)
        test_poke(ascsim_local_tensor(HERE, space, 0, ASCSIM_UINT8, bytes), junk, bytes);
}

static ascsim_walk random_walk(test_rng *rng) {
    ascsim_walk walk = {(ascsim_walk_form)test_between(rng, ASCSIM_WALK_COUNT, ASCSIM_WALK_BITS)};
    walk.mask[0] = walk.form == ASCSIM_WALK_BITS ? test_next(rng) | 1
                                                 : (uint64_t)test_between(rng, 1, walk.form ? 64 : 256);
    walk.repeats = test_between(rng, 1, 2);
    for (int i = 0; i < 3; i++)
        walk.strides[i] =
            test_next(rng) % 2 ? (ascsim_strides){2, 16} : (ascsim_strides){1, test_between(rng, 8, 12)};
    return walk;
}

/* Random words, none above `mask`, in a slot that is not stored. */
static ascsim_tensor random_control(test_rng *rng, uint32_t mask) {
    uint32_t words[256];
    for (int i = 0; i < 256; i++)
        words[i] = (uint32_t)test_next(rng) & mask;
    ascsim_tensor control = slot(HERE, SLOTS, ASCSIM_UINT32);
    test_poke(control, words, sizeof words);
    return control;
}

static void move_through_workspace(const scene *s, test_rng *rng, ascsim_tensor dst, ascsim_tensor src) {
    ascsim_tensor parked = global(s->workspace + 4 * test_between(rng, 0, 40), ASCSIM_INT32);
    ascsim_byte_bursts bursts = {(uint32_t)test_between(rng, 1, 4), 4 * (uint32_t)test_between(rng, 1, 50)};
    ascsim_store_unaligned(HERE, parked, src, bursts);
    barrier();
    ascsim_load_padded(HERE, dst, parked, bursts, (ascsim_copy_padding){.set_value = true});
}

/* Integer sums and moves lose nothing, so whatever meets junk depends on it. */
static void random_step(const scene *s, test_rng *rng) {
    int first = (int)test_between(rng, 0, SLOTS - 1);
    ascsim_tensor dst = slot(HERE, first, ASCSIM_INT32);
    ascsim_tensor x = slot(HERE, (first + (int)test_between(rng, 1, SLOTS - 1)) % SLOTS, ASCSIM_INT32);
    ascsim_tensor y = slot(HERE, (first + (int)test_between(rng, 1, SLOTS - 1)) % SLOTS, ASCSIM_INT32);
    ascsim_walk walk = random_walk(rng);
    const ascsim_walk *count = ASCSIM_COUNT(test_between(rng, 1, 256));
    switch (test_between(rng, 0, 10)) {
    case 0:
        ascsim_binary(HERE, ASCSIM_ADD, dst, x, y, &walk);
        break;
    case 1:
        ascsim_duplicate(HERE, dst, ascsim_value_of(ASCSIM_INT32, 7), &walk);
        break;
    case 2:
        ascsim_select(HERE, dst, random_control(rng, UINT32_MAX), x, y, ASCSIM_SELECT_TENSORS, count);
        break;
    case 3:
        ascsim_gather(HERE, dst, x, random_control(rng, 0x3FC), 0, count);
        break;
    case 4:
        ascsim_scatter(HERE, dst, x, random_control(rng, 0x3FC), 0, ASCSIM_COUNT(1));
        break;
    case 5:
        ascsim_gather_mask(
            HERE, dst, x, random_control(rng, UINT32_MAX),
            (ascsim_gather_mask_params){.repeats = 3, .src_strides = {1, 8}, .pattern_stride = 1});
        break;
    case 6:
        walk.form = ASCSIM_WALK_BITS;
        ascsim_reduce_repeats(HERE, ASCSIM_REDUCE_SUM, dst, x, &walk, ASCSIM_ONLY_VALUE);
        break;
    case 7:
        ascsim_transpose(HERE, ascsim_tensor_as(dst, ASCSIM_UINT16), ascsim_tensor_as(x, ASCSIM_UINT16));
        break;
    case 8:
        ascsim_broadcast_blocks(HERE, dst, x, 3, (ascsim_strides){1, 8}, true);
        break;
    case 9:
        ascsim_binary(HERE, ASCSIM_MUL, dst, x, ascsim_tensor_as(random_control(rng, 1), ASCSIM_INT32),
                      &walk);
        break;
    default:
        move_through_workspace(s, rng, dst, x);
    }
    barrier();
}

static void vector_kernel(void *argument) {
    const trial *t = argument;
    test_rng rng = {t->program};
    spread_junk(t, ASCSIM_UB, SCENE_BYTES);
    for (int i = 0; i < SLOTS; i++)
        load(&t->scene, slot(HERE, i, ASCSIM_INT32), 8 * (uint64_t)test_between(&rng, 1, 32));
    for (int step = 0; step < STEPS; step++)
        random_step(&t->scene, &rng);
    store(&t->scene, ascsim_local_tensor(HERE, ASCSIM_UB, 0, ASCSIM_INT32, WORDS), WORDS);
}

/* All of the tensor but for a few holes. */
static void load_with_holes(test_rng *rng, ascsim_tensor dst) {
    uint8_t ones[2048];
    memset(ones, 1, sizeof ones);
    for (int64_t at = 0, bytes; at < dst.bytes; at += bytes + test_between(rng, 0, 12)) {
        bytes = test_between(rng, 1, 900);
        test_poke(ascsim_tensor_skip(dst, at), ones,
                  (size_t)(at + bytes > dst.bytes ? dst.bytes - at : bytes));
    }
}

static void cube_kernel(void *argument) {
    const trial *t = argument;
    test_rng rng = {t->program};
    spread_junk(t, ASCSIM_L1, SCENE_BYTES);
    ascsim_tensor map = ascsim_local_tensor(HERE, ASCSIM_L1, 0, ASCSIM_INT8, 2048);
    ascsim_tensor weights = ascsim_local_tensor(HERE, ASCSIM_L1, 2048, ASCSIM_INT8, 2048);
    ascsim_tensor a = ascsim_local_tensor(HERE, ASCSIM_L0A, 0, ASCSIM_INT8, 2048);
    ascsim_tensor b = ascsim_local_tensor(HERE, ASCSIM_L0B, 0, ASCSIM_INT8, 2048);
    ascsim_tensor c = ascsim_local_tensor(HERE, ASCSIM_L0C, 0, ASCSIM_INT32, WORDS);
    load_with_holes(&rng, map);
    load_with_holes(&rng, weights);
    ascsim_load3d_v2(HERE, a, map, &(ascsim_load3d_setup){true, true, {8, 8, 1, 1, 1, 1}, 1},
                     &(ascsim_load3d_tile){{3, 3, 1, 1, 1, 1},
                                           32,
                                           16 * (uint32_t)test_between(&rng, 0, 2),
                                           32,
                                           32 * (uint32_t)test_between(&rng, 0, 7),
                                           64});
    if (test_next(&rng) % 2)
        ascsim_load2d(HERE, b, weights, (ascsim_load2d_params){.repeats = 4, .src_stride = 1});
    else
        ascsim_load_transposed(HERE, b, weights, (ascsim_load_transposed_params){0, 2, 1, 1});
    barrier();
    uint32_t m = (uint32_t)test_between(&rng, 17, 32), n = (uint32_t)test_between(&rng, 17, 32);
    ascsim_mmad(HERE, c, a, b, (ascsim_mmad_params){m, n, (uint32_t)test_between(&rng, 33, 64)});
    barrier();
    ascsim_fixpipe(HERE, global(t->scene.output, ASCSIM_INT32), c,
                   (ascsim_store_params){n, m, 32, 32, ASCSIM_STORE_ND},
                   (ascsim_fixpipe_setup){.matrices = 1});
}

static void find_dependence(ascsim_device *device, trial t, void (*kernel)(void *), bool *depends) {
    uint32_t results[TRIALS][WORDS];
    for (int i = 0; i < TRIALS; i++) {
        t.junk = t.program * TRIALS + 16 * (uint64_t)i + 1;
        cr_assert(test_run(device, kernel, &t), "%s", test_diagnostics(device));
        ascsim_download(HERE, device, results[i], t.scene.output, SCENE_BYTES);
        for (int word = 0; word < WORDS; word++)
            depends[word] = i && (depends[word] || results[i][word] != results[0][word]);
    }
}

static void hold_reports_against_dependence(const char *product, void (*kernel)(void *), int programs) {
    ascsim_device *checked = test_device(product);
    ascsim_device *unchecked = test_device_with((ascsim_options){.product = product, .checks = "off"});
    scene plain = scene_open(unchecked, false), watched = scene_open(checked, false);
    test_rng rng = test_seed(4);
    int reported = 0;
    for (int i = 0; i < programs; i++) {
        trial t = {watched, test_next(&rng)};
        bool depends[WORDS];
        ascsim_memset(HERE, checked, watched.output, 0, SCENE_BYTES);
        find_dependence(unchecked, (trial){plain, t.program}, kernel, depends);
        cr_assert(test_run(checked, kernel, &t), "%s", test_diagnostics(checked));
        for (size_t word = 0; word < WORDS; word++) {
            uint32_t value;
            ascsim_diagnostics_clear(checked);
            ascsim_download(HERE, checked, &value, watched.output + 4 * word, sizeof value);
            bool seen = ascsim_diagnostic_at(checked, 0);
            if (seen != depends[word])
                cr_assert(false, "program %d, word %zu: %s", i, word,
                          seen ? test_diagnostics(checked) : "missed");
            reported += seen;
        }
    }
    cr_assert(reported > programs * WORDS / 10 && reported < programs * WORDS / 10 * 9, "%d", reported);
    ascsim_device_close(checked);
    ascsim_device_close(unchecked);
}

Test(undefined, vector_words_are_reported_exactly_if_they_depend_on_junk) {
    hold_reports_against_dependence("ascend-950", vector_kernel, 150);
}

Test(undefined, cube_words_are_reported_exactly_if_they_depend_on_junk) {
    hold_reports_against_dependence(A2, cube_kernel, 60);
}
