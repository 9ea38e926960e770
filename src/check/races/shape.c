#include "check/races/shape.h"

#include "base/base.h"

/* Adds an outer loop, or folds it into the run or the loop below where they join up. */
static void wrap(shape *s, uint32_t count, uint64_t stride) {
    uint64_t reach = (count - 1) * stride;
    s->end += reach;
    if (!s->dims && stride <= s->run) {
        s->run += reach;
    } else if (s->dims && stride == s->count[s->dims - 1] * s->stride[s->dims - 1] &&
               (uint64_t)count * s->count[s->dims - 1] <= UINT32_MAX) {
        s->count[s->dims - 1] *= count;
    } else {
        s->count[s->dims] = count;
        s->stride[s->dims++] = stride;
    }
}

/* Sets `s` to the shape `piece` under the region's loops from `first_loop` on. */
static void nest(shape *s, const shape *piece, const region *r, uint32_t first_loop) {
    uint32_t counts[UOP_DIMS], dims = piece->dims;
    uint64_t strides[UOP_DIMS], first = piece->first;
    if (dims) {
        counts[0] = piece->count[0];
        strides[0] = piece->stride[0];
    }
    for (uint32_t d = first_loop; d < r->loops.dims; d++) {
        uint32_t count = r->loops.count[d];
        uint64_t stride = r->stride[d] < 0 ? -(uint64_t)r->stride[d] : (uint64_t)r->stride[d];
        if (count < 2 || !stride)
            continue;
        if (r->stride[d] < 0)
            first -= (count - 1) * stride;
        uint32_t place = dims++;
        for (; place && strides[place - 1] > stride; place--) {
            counts[place] = counts[place - 1];
            strides[place] = strides[place - 1];
        }
        counts[place] = count;
        strides[place] = stride;
    }
    shape_set_range(s, first, piece->run);
    for (uint32_t d = 0; d < dims; d++)
        wrap(s, counts[d], strides[d]);
}

void shape_set_region(shape *s, const region *r) {
    shape_set_range(s, r->address, r->run);
    nest(s, s, r, 0);
}

/* Appends a run to the pieces, each of which is one run or a row of equal runs. */
static int add_run(shape *pieces, int count, uint64_t first, uint64_t bytes) {
    shape *next = &pieces[count], *last = next - !!count;
    shape_set_range(next, first, bytes);
    return count && (shape_extend(last, next) || (!last->dims && shape_pair(last, next))) ? count : count + 1;
}

int shapes_of_masked(const region *r, shape pieces[SHAPES_PER_REGION]) {
    int count = 0;
    for (uint32_t step = 0; step < r->loops.count[0]; step++)
        for (uint64_t bits = r->mask[step]; bits;) {
            int start = __builtin_ctzll(bits), length = __builtin_ctzll(~(bits >> start));
            count = add_run(pieces, count, r->address + (uint64_t)(step * r->stride[0] + start), length);
            bits = bits >> (start + length) << (start + length);
        }
    for (int i = 0; i < count; i++)
        nest(&pieces[i], &pieces[i], r, 1);
    return count;
}

static bool same_loops(const shape *a, const shape *b, uint32_t dims) {
    for (uint32_t d = 0; d < dims; d++)
        if (a->count[d] != b->count[d] || a->stride[d] != b->stride[d])
            return false;
    return true;
}

bool shape_equal(const shape *a, const shape *b) {
    return a->first == b->first && a->run == b->run && a->dims == b->dims && same_loops(a, b, a->dims);
}

/* The inner `dims` loops of a shape, placed at `first`. */
typedef struct part {
    const shape *whole;
    uint32_t dims;
    uint64_t first, end;
} part;

static uint64_t outer_stride(part p) {
    return p.dims ? p.whole->stride[p.dims - 1] : 0;
}

/* Splits the part with the coarser loop, and visits only the steps that reach into the other. */
static uint64_t lowest_common(part a, part b, uint64_t best) {
    if (outer_stride(a) < outer_stride(b))
        return lowest_common(b, a, best);
    if (!a.dims)
        return MIN(best, MAX(a.first, b.first));
    uint64_t stride = outer_stride(a), count = a.whole->count[a.dims - 1];
    uint64_t length = a.end - a.first - (count - 1) * stride;
    uint64_t step = a.first + length > b.first ? 0 : (b.first - a.first - length) / stride + 1;
    for (; step < count && a.first + step * stride < MIN(b.end, best); step++) {
        uint64_t first = a.first + step * stride;
        best = lowest_common((part){a.whole, a.dims - 1, first, first + length}, b, best);
    }
    return best;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

/* Tiles side by side in one matrix interleave, yet keep to their own columns. */
static bool in_other_columns(const shape *a, const shape *b) {
    uint64_t period = 0;
    for (uint32_t d = 0; d < a->dims; d++)
        period = common_divisor(a->stride[d], period);
    for (uint32_t d = 0; d < b->dims; d++)
        period = common_divisor(b->stride[d], period);
    if (period < a->run + b->run)
        return false;
    uint64_t distance = (b->first % period + period - a->first % period) % period;
    return distance >= a->run && distance + b->run <= period;
}

uint64_t shape_common_byte(const shape *a, const shape *b) {
    if (a->end <= b->first || b->end <= a->first || in_other_columns(a, b))
        return NO_BYTE;
    return lowest_common((part){a, a->dims, a->first, a->end}, (part){b, b->dims, b->first, b->end}, NO_BYTE);
}

static bool congruent(const shape *a, const shape *b) {
    return a->dims == b->dims && same_loops(a, b, a->dims);
}

/* Both have the same loops, and the runs of `high` continue those of `low`. */
static bool widen(shape *sum, const shape *low, const shape *high) {
    if (high->first > low->first + low->run || !congruent(low, high))
        return false;
    shape_set_range(sum, low->first, MAX(low->run, high->first - low->first + high->run));
    for (uint32_t d = 0; d < low->dims; d++)
        wrap(sum, low->count[d], low->stride[d]);
    return true;
}

/* How many steps `s` makes of the outer loop of `model`, or 0 if it is not made of such steps. */
static uint64_t steps_of(const shape *s, const shape *model) {
    uint32_t outer = model->dims - 1;
    if (s->run != model->run || s->dims < outer || !same_loops(s, model, outer))
        return 0;
    return s->dims == outer ? 1 : s->stride[outer] == model->stride[outer] ? s->count[outer] : 0;
}

/* Both are steps of one loop, and those of `high` continue those of `low`. */
static bool lengthen(shape *sum, const shape *low, const shape *high) {
    const shape *model = low->dims >= high->dims ? low : high;
    if (!model->dims)
        return false;
    uint64_t before = steps_of(low, model), after = steps_of(high, model);
    if (!before || !after || before + after > UINT32_MAX ||
        high->first != low->first + before * model->stride[model->dims - 1])
        return false;
    *sum = *model;
    sum->first = low->first;
    sum->end = high->end;
    sum->count[model->dims - 1] = (uint32_t)(before + after);
    return true;
}

bool shape_extend(shape *s, const shape *next) {
    const shape *low = s->first <= next->first ? s : next, *high = low == s ? next : s;
    shape sum;
    if (!low->dims && (high->end <= low->end || (!high->dims && high->first <= low->end))) {
        shape_set_range(s, low->first, MAX(low->end, high->end) - low->first);
        return true;
    }
    if (!widen(&sum, low, high) && !lengthen(&sum, low, high))
        return false;
    *s = sum;
    return true;
}

bool shape_pair(shape *s, const shape *next) {
    uint64_t first = MIN(s->first, next->first), distance = MAX(s->first, next->first) - first;
    if (s->dims == UOP_DIMS || s->run != next->run || !congruent(s, next) ||
        (s->dims && distance <= s->stride[s->dims - 1]))
        return false;
    s->end -= s->first - first;
    s->first = first;
    wrap(s, 2, distance);
    return true;
}
