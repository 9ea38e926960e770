/* Comparing two arrays, and saying where they differ. */
#include "base/base.h"

#include <ascsim/array.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct mismatches {
    uint64_t count, first, last, worst;
    double worst_excess;
    uint64_t low[ASCSIM_MAX_RANK], high[ASCSIM_MAX_RANK];
    uint64_t depth; /* the farthest that one lies from the edge of the last two axes */
    unsigned edges; /* a bit for each of the four edges that one is nearest to */
} mismatches;

ascsim_tolerance ascsim_default_tolerance(ascsim_dtype dtype) {
    double unit = dtype == ASCSIM_HALF                              ? 1e-3
                  : dtype == ASCSIM_BFLOAT16                        ? 8e-3
                  : dtype == ASCSIM_FLOAT || dtype == ASCSIM_DOUBLE ? 1e-5
                                                                    : 0;
    return (ascsim_tolerance){unit, unit};
}

/* How far past the tolerance the values are; 0 if they match. */
static double excess(ascsim_value got, ascsim_value expected, ascsim_tolerance tolerance) {
    if (got.dtype == expected.dtype && got.bits == expected.bits)
        return 0;
    double a = ascsim_value_number(got), b = ascsim_value_number(expected);
    if (got.dtype >= ASCSIM_COMPLEX32 || !isfinite(a) || !isfinite(b))
        return got.dtype < ASCSIM_COMPLEX32 && (a == b || (isnan(a) && isnan(b))) ? 0 : INFINITY;
    /* Two 64-bit integers can be the same double. */
    double distance = got.dtype == expected.dtype && ascsim_dtype_is_integer(got.dtype) ? fmax(fabs(a - b), 1)
                                                                                        : fabs(a - b);
    return fmax(0, distance - tolerance.atol - tolerance.rtol * fabs(b));
}

/* The element's coordinates, as an array of that shape. */
static ascsim_array place_of(const ascsim_array *array, uint64_t index) {
    ascsim_array place = {.rank = array->rank};
    for (uint32_t d = array->rank; d--; index /= array->shape[d])
        place.shape[d] = index % array->shape[d];
    return place;
}

static void record(mismatches *m, const ascsim_array *array, uint64_t index, double by) {
    ascsim_array place = place_of(array, index);
    const uint64_t *at = place.shape;
    for (uint32_t d = 0; d < array->rank; d++) {
        m->low[d] = m->count ? MIN(m->low[d], at[d]) : at[d];
        m->high[d] = MAX(m->high[d], at[d]);
    }
    if (array->rank >= 2) {
        uint32_t y = array->rank - 2, x = y + 1, nearest = 0;
        uint64_t distances[] = {at[y], array->shape[y] - 1 - at[y], at[x], array->shape[x] - 1 - at[x]};
        for (uint32_t edge = 1; edge < COUNT_OF(distances); edge++)
            nearest = distances[edge] < distances[nearest] ? edge : nearest;
        m->depth = MAX(m->depth, distances[nearest]);
        m->edges |= 1u << nearest;
    }
    m->first = m->count++ ? m->first : index;
    m->last = index;
    if (by > m->worst_excess) {
        m->worst_excess = by;
        m->worst = index;
    }
}

static bool lies_on_border(const mismatches *m, const ascsim_array *array) {
    if (array->rank < 2 || __builtin_popcount(m->edges) < 2)
        return false;
    uint32_t y = array->rank - 2, x = y + 1;
    uint64_t ring = m->depth + 1;
    return 3 * ring <= MIN(array->shape[y], array->shape[x]) && m->high[y] - m->low[y] >= ring &&
           m->high[x] - m->low[x] >= ring && m->high[y] - m->low[y] + 2 * ring >= array->shape[y] - 1 &&
           m->count >= 4;
}

static void describe_pattern(FILE *out, const mismatches *m, const ascsim_array *array, uint32_t blocks) {
    uint64_t total = ascsim_array_elements(array), share = ceil_div(total, MAX(blocks, 1));
    if (m->count == total || m->count == 1)
        return;
    if (lies_on_border(m, array)) {
        fprintf(out, "; only the border of the last two axes, %" PRIu64 " deep, so look at the padding",
                m->depth + 1);
        return;
    }
    bool one_share = blocks > 1 && m->first / share == m->last / share,
         whole_share = one_share && m->last - m->first >= share / 2;
    bool tail = 2 * m->first >= total && total - 1 - m->last <= (m->last - m->first) / 8;
    if (tail && !whole_share)
        fprintf(out, "; only the last tile: the final %" PRIu64 " elements", total - m->first);
    else if (one_share)
        fprintf(out, "; only one core: block %" PRIu64 " of %u, if the blocks share the array evenly",
                m->first / share, blocks);
    bool any = false;
    for (uint32_t d = 0; d < array->rank; d++)
        any |= 2 * (m->high[d] - m->low[d] + 1) <= array->shape[d];
    for (uint32_t d = 0; any && d < array->rank; d++)
        fprintf(out, "%s%" PRIu64 ":%" PRIu64 "%s", d ? ", " : "; all within [", m->low[d], m->high[d] + 1,
                d + 1 == array->rank ? "]" : "");
}

bool ascsim_arrays_match(const ascsim_array *got, const ascsim_array *expected, ascsim_tolerance tolerance,
                         uint32_t blocks, ascsim_error *why) {
    uint64_t total = ascsim_array_elements(got);
    bool same_shape = got->rank == expected->rank &&
                      memcmp(got->shape, expected->shape, got->rank * sizeof *got->shape) == 0;
    if (total != ascsim_array_elements(expected) || (!same_shape && got->rank > 1 && expected->rank > 1))
        return fail(why, "the shape is %s, but %s is expected", ascsim_array_shape_text(got).text,
                    ascsim_array_shape_text(expected).text);
    mismatches m = {0};
    for (uint64_t i = 0; i < total; i++) {
        double by = excess(ascsim_array_get(got->data, got->dtype, i),
                           ascsim_array_get(expected->data, expected->dtype, i), tolerance);
        if (by > 0)
            record(&m, got, i, by);
    }
    if (!m.count)
        return true;
    char *text;
    size_t size;
    FILE *out = must(open_memstream(&text, &size));
    ascsim_array worst = place_of(got, m.worst);
    fprintf(out,
            "%" PRIu64 " of %" PRIu64
            " elements differ (rtol %g, atol %g); the worst is at %s: got %s, expected %s",
            m.count, total, tolerance.rtol, tolerance.atol, ascsim_array_shape_text(&worst).text,
            ascsim_value_text(ascsim_array_get(got->data, got->dtype, m.worst)).text,
            ascsim_value_text(ascsim_array_get(expected->data, expected->dtype, m.worst)).text);
    describe_pattern(out, &m, got, blocks);
    fclose(out);
    fail(why, "%s", text);
    free(text);
    return false;
}
