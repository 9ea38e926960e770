#include "reorder/model.h"

static ascsim_dtype any_width(model *m) {
    return MODEL_PICK(m, ASCSIM_UINT8, ASCSIM_HALF, ASCSIM_FLOAT, ASCSIM_INT64);
}

/* Inactive lanes keep their random offsets, which lie far outside UB. */
static void offsets_round(model *m) {
    ascsim_dtype dtype = any_width(m);
    int size = size_of(dtype), per_repeat = size == 1 ? 128 : 256 / size,
        base = model_between(m, 0, 9) * size;
    bool scatter = model_between(m, 0, 1);
    ascsim_walk walk = model_walk(m, per_repeat);
    while (walk.repeats > 31 || (size == 1 && walk.form != ASCSIM_WALK_COUNT))
        walk = model_walk(m, per_repeat);
    ascsim_strides strides = walk.strides[scatter] =
        (ascsim_strides){1, size == 1 ? 4 : walk.strides[scatter].repeat};
    int slots = 8192 / size, step = scatter ? 2 * model_between(m, 0, 99) + 1 : model_between(m, 0, 99);
    for (int i = 0; i < walk.repeats * per_repeat; i++)
        if (walk_selects(&walk, per_repeat, i / per_repeat, i % per_repeat))
            model_set(m, AT_THIRD + 4 * i, 4, (i * step + 5) % slots * size);
    model_start(m);
    (scatter ? ascsim_scatter : ascsim_gather)(HERE, ub_at(AT_DST, dtype), ub_at(AT_SRC, dtype),
                                               ub_at(AT_THIRD, ASCSIM_UINT32), base, &walk);
    for (int i = 0; i < walk.repeats * per_repeat; i++) {
        if (!walk_selects(&walk, per_repeat, i / per_repeat, i % per_repeat))
            continue;
        int64_t picked = base + (int64_t)model_get(m, AT_THIRD + 4 * i, 4);
        int64_t walked = walk_offset(strides, size, i / per_repeat, i % per_repeat);
        model_move(m, AT_DST + (scatter ? picked : walked), AT_SRC + (scatter ? walked : picked), size);
    }
}

Test(gather, gather_and_scatter_match_a_plain_reference) {
    model_check("ascend-950", 200, offsets_round);
}

static void blocks_round(model *m) {
    ascsim_dtype dtype = any_width(m);
    int size = size_of(dtype), repeats = model_between(m, 0, 20);
    ascsim_strides strides = {model_between(m, 1, 9), model_between(m, 0, 17)};
    bool broadcast = model_between(m, 0, 1);
    for (int i = 0; i < repeats * 8; i++)
        model_set(m, AT_THIRD + 4 * i, 4, 32 * model_between(m, 0, 400));
    model_start(m);
    if (broadcast)
        ascsim_broadcast_blocks(HERE, ub_at(AT_DST, dtype), ub_at(AT_SRC, dtype), repeats, strides, true);
    else
        ascsim_gather_blocks(HERE, ub_at(AT_DST, dtype), ub_at(AT_SRC, dtype), ub_at(AT_THIRD, ASCSIM_UINT32),
                             repeats, strides);
    for (int i = 0; i < repeats * 8; i++)
        for (int byte = 0; byte < 32; byte += size)
            model_move(m, AT_DST + walk_offset(strides, 32, i / 8, i % 8) + byte,
                       AT_SRC + (broadcast ? i * size : (int64_t)model_get(m, AT_THIRD + 4 * i, 4) + byte),
                       size);
}

Test(gather, brcb_and_gatherb_match_a_plain_reference) {
    model_check("ascend-950", 100, blocks_round);
}

static void broadcast_in_place(model *m) {
    model_start(m);
    ascsim_broadcast_blocks(HERE, ub_at(0, ASCSIM_FLOAT), ub_at(0, ASCSIM_FLOAT), 1, (ascsim_strides){1, 8},
                            true);
    for (int i = 63; i >= 0; i--)
        model_move(m, 4 * i, i / 8 * 4, 4);
}

Test(gather, one_repeat_of_brcb_works_in_place) {
    model_check("atlas-a2", 1, broadcast_in_place);
}

static void copy_round(model *m) {
    ascsim_dtype dtype = MODEL_PICK(m, ASCSIM_HALF, ASCSIM_FLOAT);
    int size = size_of(dtype), length = 256 / size;
    ascsim_walk walk = model_walk(m, length), given = walk;
    bool counter = walk.form == ASCSIM_WALK_FIRST && walk.repeats < 9 && model_between(m, 0, 1);
    model_start(m);
    if (counter) {
        walk.mask[0] = length = model_between(m, 1, 400);
        given.form = ASCSIM_WALK_REGISTER;
        ascsim_set_mask_count(HERE);
        ascsim_set_vector_mask(HERE, 0, length);
    }
    ascsim_masked_copy(HERE, ub_at(AT_DST, dtype), ub_at(AT_SRC, dtype), &given);
    ascsim_set_mask_norm(HERE);
    ascsim_reset_mask(HERE);
    for (int repeat = 0; repeat < walk.repeats; repeat++)
        for (int i = 0; i < length; i++)
            if (walk_selects(&walk, length, repeat, i))
                model_move(m, AT_DST + walk_offset(walk.strides[0], size, repeat, i),
                           AT_SRC + walk_offset(walk.strides[1], size, repeat, i), size);
}

Test(gather, copy_counts_each_repeat_in_counter_mode) {
    model_check("ascend-950", 80, copy_round);
}

/* The block is laid between its two pads, as in the vendor's aaa|abc, cba|abc and 0cb|abc. */
static void padding_round(model *m) {
    ascsim_dtype dtype = MODEL_PICK(m, ASCSIM_HALF, ASCSIM_INT32);
    int size = size_of(dtype), n = 32 / size, mode = model_between(m, 0, 2), right = model_between(m, 0, 1);
    ascsim_walk walk = model_walk(m, 8 * n);
    model_start(m);
    ascsim_vector_padding(HERE, ub_at(AT_DST, dtype), ub_at(AT_SRC, dtype), mode, right, &walk);
    for (int repeat = 0; repeat < walk.repeats; repeat++)
        for (int i = 0; i < 8 * n; i++) {
            if (!walk_selects(&walk, 8 * n, repeat, i))
                continue;
            uint64_t inward[17] = {0}; /* the block, from the padded side */
            for (int k = 0; k < n; k++)
                inward[right ? n - 1 - k : k] =
                    model_get(m, AT_SRC + walk_offset(walk.strides[1], size, repeat, i / n * n + k), size);
            int outward = right ? i % n : n - 1 - i % n;
            model_put(m, AT_DST + walk_offset(walk.strides[0], size, repeat, i), size,
                      inward[mode == ASCSIM_PAD_EDGE ? 0 : outward + (mode == ASCSIM_PAD_REFLECT)]);
        }
}

Test(gather, vector_padding_matches_a_plain_reference) {
    model_check("atlas-infer-aicore", 120, padding_round);
}

static void interleave_round(model *m) {
    ascsim_dtype dtype = any_width(m);
    int size = size_of(dtype), count = 2 * model_between(m, 0, 300), form = model_between(m, 0, 2);
    const int dst[] = {AT_DST, AT_FOURTH}, src[] = {AT_SRC, AT_THIRD};
    model_start(m);
    if (form == 2)
        ascsim_deinterleave_one(HERE, ub_at(dst[0], dtype), ub_at(dst[1], dtype), ub_at(src[0], dtype),
                                count);
    else
        (form ? ascsim_deinterleave : ascsim_interleave)(HERE, ub_at(dst[0], dtype), ub_at(dst[1], dtype),
                                                         ub_at(src[0], dtype), ub_at(src[1], dtype), count);
    for (int i = 0; i < (form == 2 ? count : 2 * count); i++)
        if (form)
            model_move(m, dst[i % 2] + i / 2 * size, src[i / count] + i % count * size, size);
        else
            model_move(m, dst[i / count] + i % count * size, src[i % 2] + i / 2 * size, size);
}

Test(gather, interleaving_matches_a_plain_reference) {
    model_check("ascend-950", 100, interleave_round);
}

static bool older_product;

static void gather_mask_round(model *m) {
    static const uint8_t builtin[] = {0, 0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
    ascsim_dtype dtype =
        MODEL_PICK(m, older_product ? ASCSIM_UINT16 : ASCSIM_UINT8, ASCSIM_UINT16, ASCSIM_UINT32);
    int size = size_of(dtype), pattern = model_between(m, 0, 1) ? model_between(m, 1, 7 - older_product) : 0;
    ascsim_gather_mask_params p = {model_between(m, 0, 1),
                                   model_between(m, 1, 300),
                                   model_between(m, 0, 9),
                                   {1, 8},
                                   model_between(m, 0, 2)};
    bool dense = model_between(m, 0, 1), counted = p.mode == ASCSIM_GATHER_COUNTED;
    if (!dense)
        p.src_strides = (ascsim_strides){model_between(m, 0, 3), model_between(m, 0, 20)};
    int dst = dense && !counted ? MODEL_PICK(m, AT_DST, AT_SRC) : AT_DST;
    model_start(m);
    uint64_t kept =
        pattern
            ? ascsim_gather_mask_builtin(HERE, ub_at(dst, dtype), ub_at(AT_SRC, dtype), pattern, p)
            : ascsim_gather_mask(HERE, ub_at(dst, dtype), ub_at(AT_SRC, dtype), ub_at(AT_THIRD, dtype), p);
    int length = counted && !older_product ? (int)p.count : 256 / size, place = 0;
    for (int n = 0; n < (counted && older_product ? p.count : p.repeats * length); n++) {
        int row = n / length, i = n % length;
        uint64_t bits =
            pattern ? builtin[pattern] : model_get(m, AT_THIRD + row * p.pattern_stride * 32 + i / 8, 1);
        uint64_t element = model_get(m, AT_SRC + walk_offset(p.src_strides, size, row, i), size);
        if (bits >> (i % 8) & 1)
            model_put(m, dst + place++ * size, size, element);
    }
    model_expect(m, "rsvdCnt", kept, place);
    model_expect(m, "its register", ascsim_last_kept_count(HERE), place);
    if (!older_product)
        model_expect(m, "AR", ascsim_kept_bytes(HERE), place * size);
}

Test(gather, gather_mask_matches_a_plain_reference) {
    model_check("ascend-950", 300, gather_mask_round);
}

Test(gather, gather_mask_counts_all_repeats_on_atlas_inference) {
    older_product = true;
    model_check("atlas-infer-aicore", 100, gather_mask_round);
}

typedef struct bad_offset {
    uint32_t offset;
    bool scatter;
} bad_offset;

static void use_offset(void *argument) {
    const bad_offset *bad = argument;
    uint32_t offsets[100];
    for (uint32_t i = 0; i < 100; i++)
        offsets[i] = i == 77 ? bad->offset : 4 * i;
    test_poke(ub_at(AT_THIRD, ASCSIM_UINT32), offsets, sizeof offsets);
    (bad->scatter ? ascsim_scatter
                  : ascsim_gather)(HERE, ascsim_local_tensor(HERE, ASCSIM_UB, AT_DST, ASCSIM_FLOAT, 128),
                                   ascsim_local_tensor(HERE, ASCSIM_UB, AT_SRC, ASCSIM_FLOAT, 128),
                                   ub_at(AT_THIRD, ASCSIM_UINT32), 0, ASCSIM_COUNT(100));
}

Test(gather, a_wild_offset_is_an_error_with_checks_off) {
    FOR_EACH_TARGET (device, "ascend-950", "off")
        for (int scatter = 0; scatter < 2; scatter++) {
            cr_assert_not(test_run(device, use_offset, &(bad_offset){1 << 20, scatter}));
            expect_rule(device, "out-of-bounds", "offset 77 points at byte 1048576");
            cr_assert_not(test_run(device, use_offset, &(bad_offset){(uint32_t)-4, scatter}));
            expect_rule(device, "out-of-bounds", "tests/reorder/gather.c");
            cr_assert_not(test_run(device, use_offset, &(bad_offset){6, scatter}));
            expect_rule(device, "misaligned", "offsets count bytes");
        }
}

Test(gather, offsets_are_held_to_their_tensor_and_to_being_distinct) {
    ascsim_device *device = test_device("ascend-950");
    test_run(device, use_offset, &(bad_offset){512, false});
    expect_rule(device, "out-of-bounds", "reads bytes 512..515 of a tensor that ends after 512");
    test_run(device, use_offset, &(bad_offset){0, true});
    expect_rule(device, "undocumented", "two offsets are equal");
    test_run(device, use_offset, &(bad_offset){0, false});
    test_run(device, use_offset, &(bad_offset){508, true});
    expect_clean(device);
    ascsim_device_close(device);
}

/* The results, which are no offsets, land on the offsets of the next repeat. */
static void overwrite_offsets(void *argument) {
    uint32_t offsets[256] = {0}, wild = 0x7FFFFFF0;
    (void)argument;
    test_poke(ub_at(AT_SRC, ASCSIM_UINT32), &wild, sizeof wild);
    test_poke(ub_at(AT_DST, ASCSIM_UINT32), offsets, sizeof offsets);
    ascsim_gather(HERE, ub_at(AT_DST + 256, ASCSIM_UINT32), ub_at(AT_SRC, ASCSIM_UINT32),
                  ub_at(AT_DST, ASCSIM_UINT32), 0, ASCSIM_COUNT(256));
}

Test(gather, overwritten_offsets_are_reported_and_stay_inside_the_buffer) {
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        test_run(device, overwrite_offsets, NULL);
        expect_rule(device, "operand-overlap", "a later repeat");
    }
}

enum {
    SWAP_NEIGHBOURS,
    REVERSE,
    BROADCAST_TWICE,
    ODD_COUNT,
    KEEP_ALL,
    FAR_HALF
};

static void misuse(void *argument) {
    ascsim_tensor x = ub_at(AT_SRC, ASCSIM_FLOAT), y = ub_at(AT_DST, ASCSIM_FLOAT),
                  at = ub_at(AT_THIRD, ASCSIM_UINT32);
    int which = *(int *)argument;
    uint32_t offsets[128];
    for (uint32_t i = 0; i < 128; i++)
        offsets[i] = which == FAR_HALF ? 1 << 17 : 4 * (i ^ (which == REVERSE ? 127 : 1));
    test_poke(at, offsets, sizeof offsets);
    if (which == BROADCAST_TWICE)
        ascsim_broadcast_blocks(HERE, x, x, 2, (ascsim_strides){1, 8}, true);
    else if (which == ODD_COUNT)
        ascsim_interleave(HERE, y, ascsim_tensor_at(y, 64), x, x, 7);
    else if (which == KEEP_ALL)
        ascsim_gather_mask_builtin(HERE, y, x, 7,
                                   (ascsim_gather_mask_params){.repeats = 1, .src_strides = {1, 8}});
    else if (which == FAR_HALF)
        ascsim_gather(HERE, ub_at(AT_DST, ASCSIM_HALF),
                      ascsim_local_tensor(HERE, ASCSIM_UB, AT_SRC, ASCSIM_HALF, 70000), at, 0,
                      ASCSIM_COUNT(8));
    else
        ascsim_gather(HERE, x, x, at, 0, ASCSIM_COUNT(128));
}

Test(gather, misuse_is_named_and_its_twins_are_silent) {
    expect_from("atlas-a2", misuse, SWAP_NEIGHBOURS, "undocumented", "each repeat reads before it writes");
    expect_from("atlas-a2", misuse, REVERSE, "operand-overlap", "a later repeat");
    expect_from("atlas-a2", misuse, BROADCAST_TWICE, "operand-overlap", "a later repeat");
    expect_from("ascend-950", misuse, ODD_COUNT, "param-range", "must be even");
    expect_from("atlas-a2", misuse, ODD_COUNT, "unsupported-api", "Interleave");
    expect_from("atlas-infer-aicore", misuse, KEEP_ALL, "param-range", "src1Pattern is 7");
    expect_from("atlas-a2", misuse, KEEP_ALL, NULL, NULL);
    expect_from("ascend-950", misuse, FAR_HALF, "param-range", "at most 131071");
    expect_from("atlas-a2", misuse, FAR_HALF, NULL, NULL);
}
