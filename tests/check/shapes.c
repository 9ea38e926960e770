/* The checker's sets of bytes, against bitmaps. */
#include "check/races/shape.h"
#include "support/support.h"

#include <string.h>

enum {
    SPACE = 1 << 14,
    ROUNDS = 6000
};

typedef struct bitmap {
    bool has[SPACE];
} bitmap;

static region random_region(test_rng *rng, bool masked) {
    region r = {.address = SPACE / 2 + test_between(rng, -100, 100),
                .run = masked ? 32 : test_between(rng, 1, 24),
                .masked = masked};
    if (masked) {
        static const uint32_t usual[] = {0, UINT32_MAX, 0x33333333, 0xFFFF, 0x55555555};
        region_repeat(&r, test_between(rng, 1, 8), 32 * test_between(rng, 0, 3));
        for (int i = 0; i < 8; i++)
            r.mask[i] = test_next(rng) % 4 ? usual[test_next(rng) % 5] : (uint32_t)test_next(rng);
        r.mask[0] |= 1;
    }
    for (int64_t dims = test_between(rng, r.loops.dims, UOP_DIMS); r.loops.dims < dims;)
        region_repeat(&r, test_between(rng, 1, 3), test_between(rng, -8, 8) * (test_next(rng) % 2 ? 32 : 7));
    return r;
}

static void paint_region(bitmap *map, const region *r) {
    for (uint64_t i = 0; i < loops_total(&r->loops); i++)
        for (uint64_t byte = 0; byte < r->run; byte++)
            if (!r->masked || r->mask[i % r->loops.count[0]] >> byte & 1)
                map->has[r->address + loops_offset(&r->loops, r->stride, i) + byte] = true;
}

static void paint_shape(bitmap *map, const shape *s) {
    region r = {.address = s->first, .run = s->run};
    for (uint32_t d = 0; d < s->dims; d++)
        region_repeat(&r, s->count[d], (int64_t)s->stride[d]);
    cr_assert_eq(s->end, s->first + region_span(&r).end);
    paint_region(map, &r);
}

static shape random_shape(test_rng *rng, bitmap *map) {
    region r = random_region(rng, false);
    shape s;
    shape_set_region(&s, &r);
    paint_region(map, &r);
    return s;
}

Test(shapes, the_lowest_common_byte_is_exact) {
    test_rng rng = test_seed(1);
    int disjoint = 0;
    for (int round = 0; round < ROUNDS; round++) {
        bitmap first = {0}, second = {0};
        shape a = random_shape(&rng, &first), b = random_shape(&rng, &second);
        uint64_t expected = NO_BYTE;
        for (uint64_t byte = a.end; byte-- > a.first;)
            expected = first.has[byte] && second.has[byte] ? byte : expected;
        cr_assert_eq(shape_common_byte(&a, &b), expected, "round %d", round);
        disjoint += expected == NO_BYTE && a.first < b.end && b.first < a.end;
    }
    cr_assert_gt(disjoint, ROUNDS / 20, "too few cases interleave without touching");
}

Test(shapes, a_masked_region_keeps_its_bytes) {
    test_rng rng = test_seed(2);
    for (int round = 0; round < ROUNDS / 4; round++) {
        bitmap expected = {0}, actual = {0};
        region r = random_region(&rng, true);
        shape pieces[SHAPES_PER_REGION];
        paint_region(&expected, &r);
        for (int i = shapes_of_masked(&r, pieces); i-- > 0;)
            paint_shape(&actual, &pieces[i]);
        cr_assert(memcmp(&expected, &actual, sizeof actual) == 0, "round %d", round);
    }
}

Test(shapes, extending_gives_the_union_or_nothing) {
    test_rng rng = test_seed(3);
    int extended = 0;
    for (int round = 0; round < ROUNDS; round++) {
        bitmap expected = {0}, actual = {0};
        shape s = random_shape(&rng, &expected), next = s;
        uint64_t step = test_next(&rng) % 2 ? s.run : (uint64_t)test_between(&rng, 0, 300);
        step = round % 2 ? step : -step;
        for (int i = 0; i < 4; i++) {
            next.first += step;
            next.end += step;
            if (!shape_extend(&s, &next) && !shape_pair(&s, &next))
                break;
            paint_shape(&expected, &next);
            extended++;
        }
        paint_shape(&actual, &s);
        cr_assert(memcmp(&expected, &actual, sizeof actual) == 0, "round %d", round);
    }
    cr_assert_gt(extended, ROUNDS);
}
