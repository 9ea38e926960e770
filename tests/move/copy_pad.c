#include "harness.h"

typedef struct padded_copy {
    ascsim_byte_bursts bursts;
    ascsim_copy_padding padding;
    ascsim_value preset; /* for SetPadValue, if it has a type */
    uint32_t loop_sizes[2], local_strides[2], global_strides[2];
} padded_copy;

static void copy_padded(ascsim_tensor dst, ascsim_tensor src, const void *parameters) {
    const padded_copy *p = parameters;
    bool load = src.space == ASCSIM_GM;
    ascsim_loop_path path = load ? ASCSIM_LOOP_GM_TO_UB : ASCSIM_LOOP_UB_TO_GM;
    if (p->preset.dtype)
        ascsim_set_copy_pad_value(HERE, p->preset);
    for (uint32_t i = 0; i < 2 && p->loop_sizes[0]; i++) {
        ascsim_set_loop_sizes(HERE, path, p->loop_sizes[0], p->loop_sizes[1]);
        ascsim_set_loop_strides(HERE, path, i, load ? p->global_strides[i] : p->local_strides[i],
                                load ? p->local_strides[i] : p->global_strides[i]);
    }
    if (load)
        ascsim_load_padded(HERE, dst, src, p->bursts, p->padding);
    else
        ascsim_store_unaligned(HERE, dst, src, p->bursts);
    if (p->loop_sizes[0])
        ascsim_set_loop_sizes(HERE, path, 1, 1);
}

/* `newer` stands for the rules of ascend-950. */
static void expect_load(move_case *t, const padded_copy *p, bool newer, size_t to, size_t from) {
    static const uint64_t undefined = UNDEFINED_BYTE;
    const ascsim_byte_bursts *b = &p->bursts;
    const uint64_t *value = p->padding.set_value ? &p->padding.bits : &p->preset.bits;
    size_t left = b->compact ? 0 : p->padding.left * t->size,
           right = b->compact ? 0 : p->padding.right * t->size;
    for (size_t i = 0; i < b->count && b->length; i++) {
        const uint8_t *burst = t->source + from + i * (b->length + b->src_gap);
        expect_repeated(t, to, left, value, t->size);
        memcpy(t->expected + to + left, burst, b->length);
        expect_repeated(t, to + left + b->length, right, value, t->size);
        to += left + b->length + right;
        if (b->compact && i + 1 < b->count)
            continue;
        const void *filler = b->compact ? t->source + from : burst;
        if (newer && (p->padding.set_value || t->to == ASCSIM_L1))
            filler = value;
        else if (left || right)
            filler = newer ? &undefined : value;
        expect_repeated(t, to, -to % 32, filler, t->size);
        to += -to % 32 + (size_t)b->dst_gap * 32;
    }
}

static void expect_store(move_case *t, const ascsim_byte_bursts *b, size_t to, size_t from) {
    size_t pitch = b->compact ? b->length : (b->length + 31) / 32 * 32 + (size_t)b->src_gap * 32;
    for (size_t i = 0; i < b->count; i++)
        memcpy(t->expected + to + i * (b->length + b->dst_gap), t->source + from + i * pitch, b->length);
}

static padded_copy pick_copy(move_case *t, bool newer) {
    uint32_t most = 32 / (uint32_t)t->size, length = pick(t, 0, 90 / (int64_t)t->size) * (uint32_t)t->size;
    bool load = t->from == ASCSIM_GM, sides = pick(t, 0, 1);
    int64_t global_gap = test_between(&t->rng, newer && load ? -(int64_t)length : 0, 9),
            local_gap = pick(t, 0, 2);
    padded_copy p = {{pick(t, 0, 5), length, load ? global_gap : local_gap, load ? local_gap : global_gap,
                      newer && !pick(t, 0, 2), false},
                     {pick(t, 0, 1), sides * pick(t, 0, most), sides * pick(t, 0, most), test_next(&t->rng)},
                     {t->dtype, test_next(&t->rng) >> (64 - 8 * t->size)},
                     {0},
                     {1312, 4000},
                     {503, 1601}};
    if (newer && t->to != ASCSIM_L1 && pick(t, 0, 1)) {
        p.loop_sizes[0] = pick(t, 1, 3);
        p.loop_sizes[1] = pick(t, 1, 3);
    }
    return p;
}

static void check_random_copy(move_case *t, bool newer) {
    padded_copy p = pick_copy(t, newer);
    for (size_t outer = 0; outer < p.loop_sizes[1] || !outer; outer++)
        for (size_t inner = 0; inner < p.loop_sizes[0] || !inner; inner++) {
            size_t local = inner * p.local_strides[0] + outer * p.local_strides[1];
            size_t global = inner * p.global_strides[0] + outer * p.global_strides[1];
            if (t->from == ASCSIM_GM)
                expect_load(t, &p, newer, local, global);
            else
                expect_store(t, &p.bursts, global, local);
        }
    move_check(t, copy_padded, &p);
}

Test(copy_pad, both_directions_match_a_reference_under_each_product_s_rules) {
    for (int newer = 0; newer < 2; newer++)
        FOR_EACH_TARGET (device, newer ? "ascend-950" : "atlas-a2", "on") {
            move_case *t = move_open(device, 10);
            for (int round = 0; round < 120; round++) {
                if (round % 4)
                    move_prepare(t, ASCSIM_GM, newer && round % 4 == 1 ? ASCSIM_L1 : ASCSIM_UB, pick_type(t));
                else
                    move_prepare(t, ASCSIM_UB, ASCSIM_GM, pick_type(t));
                check_random_copy(t, newer);
            }
        }
}

static void pad_twice(ascsim_tensor dst, ascsim_tensor src, const void *unused) {
    (void)unused;
    ascsim_byte_bursts bursts = {.count = 1, .length = 30};
    ascsim_load_padded(HERE, dst, src, bursts, (ascsim_copy_padding){true, 0, 2, 0x5A});
    ascsim_load_padded(HERE, ascsim_tensor_at(dst, 32), src, bursts,
                       (ascsim_copy_padding){false, 2, 0, 0x11});
}

Test(copy_pad, is_pad_leaves_its_value_in_the_register) {
    move_case *t = move_open(test_device("atlas-a2"), 11);
    move_prepare(t, ASCSIM_GM, ASCSIM_UB, ASCSIM_UINT8);
    memcpy(t->expected, t->source, 30);
    memset(t->expected + 30, 0x5A, 4);
    memcpy(t->expected + 34, t->source, 30);
    move_check(t, pad_twice, NULL);
    ascsim_device_close(t->device);
}

Test(copy_pad, a_pad_value_from_an_earlier_kernel_is_stale) {
    move_case *t = move_open(test_device("atlas-a2"), 12);
    move_prepare(t, ASCSIM_GM, ASCSIM_UB, ASCSIM_HALF);
    padded_copy p = {
        .bursts = {.count = 1, .length = 30}, .padding.right = 1, .preset = {ASCSIM_HALF, 0x3C00}};
    cr_assert(move_run(t, copy_padded, &p));
    expect_clean(t->device);
    p.preset.dtype = ASCSIM_NO_TYPE;
    move_run(t, copy_padded, &p);
    expect_rule(t->device, "stale-state", "pad value");
    ascsim_device_close(t->device);
}

static void leave_loop_mode_on(ascsim_tensor dst, ascsim_tensor src, const void *unused) {
    (void)dst, (void)src, (void)unused;
    ascsim_set_loop_sizes(HERE, ASCSIM_LOOP_GM_TO_UB, 2, 1);
}

static void expect_load_finding(const char *product, ascsim_dtype dtype, padded_copy p, const char *rule,
                                const char *fragment) {
    expect_finding(product, ASCSIM_GM, ASCSIM_UB, dtype, copy_padded, &p, rule, fragment);
}

Test(copy_pad, bad_calls_are_named) {
    ascsim_byte_bursts one = {.count = 1, .length = 8};
    expect_load_finding("atlas-a2", ASCSIM_HALF, (padded_copy){one, .padding.left = 17}, "param-range",
                        "leftPadding is 17");
    expect_load_finding("atlas-a2", ASCSIM_FLOAT, (padded_copy){.bursts = {.count = 1, .length = 6}},
                        "param-range", "not a multiple of 4");
    expect_load_finding("atlas-a2", ASCSIM_FLOAT, (padded_copy){.bursts = {2, 8, -8, 0, false, false}},
                        "param-range", "srcStride is -8");
    expect_load_finding("ascend-950", ASCSIM_FLOAT, (padded_copy){.bursts = {1, 65536, 0, 0, false, true}},
                        "param-range", "blockLen of DataCopyParams is 65536");
    expect_load_finding("atlas-a2", ASCSIM_FLOAT, (padded_copy){.bursts = {1, 8, 0, 0, true, false}},
                        "unsupported-api", "padding-mode");
    expect_load_finding("atlas-train", ASCSIM_HALF, (padded_copy){.bursts = one}, "unsupported-api",
                        "DataCopyPad");
    expect_load_finding("atlas-a2", ASCSIM_INT64, (padded_copy){one, .padding = {true, 0, 1, 7}},
                        "param-range", "only with 0");
    expect_load_finding("atlas-a2", ASCSIM_FLOAT,
                        (padded_copy){one, .padding.right = 1, .preset = {ASCSIM_INT32, 1}},
                        "pad-type-mismatch", "was set as int32");
    expect_load_finding("ascend-950", ASCSIM_HALF,
                        (padded_copy){one, .loop_sizes = {2, 1}, .local_strides = {48}}, "misaligned",
                        "loop1DstStride");
    expect_finding("ascend-950", ASCSIM_GM, ASCSIM_UB, ASCSIM_HALF, leave_loop_mode_on, NULL, "stale-state",
                   "ResetLoopModePara");
}

static void load_then_read_the_tail(ascsim_tensor dst, ascsim_tensor src, const void *parameters) {
    copy_padded(dst, src, parameters);
    ascsim_pipe_barrier(HERE, ASCSIM_PIPE_ALL);
    ascsim_get_value(HERE, dst, 15);
}

Test(copy_pad, padding_from_an_unset_register_is_undefined) {
    padded_copy p = {.bursts = {.count = 1, .length = 20}};
    move_case *t = move_open(test_device("atlas-a2"), 13);
    move_prepare(t, ASCSIM_GM, ASCSIM_UB, ASCSIM_HALF);
    expect_load(t, &p, false, 0, 0);
    move_check(t, load_then_read_the_tail, &p);
    p.padding.right = 1;
    move_run(t, load_then_read_the_tail, &p);
    expect_rule(t->device, "uninitialized", "");
    ascsim_device_close(t->device);
}
