/* The copy and fill micro-operations themselves, in the shapes that any instruction may give them. */
#include "harness.h"

#include "isa/isa.h"
#include "uop/kinds/copy.h"
#include "uop/kinds/fill.h"

static void issue(ascsim_tensor dst, ascsim_tensor src, const void *record) {
    instruction in;
    isa_begin(&in, HERE, "test", API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_V);
    isa_issue(&in, (uop *)record, (const ascsim_tensor[]){dst, src}, 2);
}

/* Nests the loops of one operand in a random order, some with gaps and some backwards. */
static void pick_strides(move_case *t, const uop_copy *op, int64_t *stride, uint64_t *start, bool repeats) {
    uint32_t order[UOP_DIMS];
    for (uint32_t d = 0; d < op->loops.dims; d++) {
        uint32_t other = pick(t, 0, d);
        order[d] = d;
        order[d] = order[other];
        order[other] = d;
    }
    int64_t reach = (int64_t)op->run;
    *start = pick(t, 0, 1) * pick(t, 0, 9);
    for (uint32_t i = 0; i < op->loops.dims; i++) {
        uint32_t d = order[i];
        reach += repeats && !i && !pick(t, 0, 5) ? reach : pick(t, 0, 3) ? 0 : pick(t, 1, reach / 8 + 1);
        stride[d] = repeats && !pick(t, 0, 5) ? 0 : pick(t, 0, 9) ? reach : -reach;
        *start += stride[d] < 0 ? (uint64_t)reach * (op->loops.count[d] - 1) : 0;
        reach *= op->loops.count[d];
    }
}

static uop_copy pick_shape(move_case *t) {
    static const uint32_t runs[] = {1, 2, 4, 8, 32};
    uop_copy op = {UOP_HEAD(copy),
                   .run = pick(t, 0, 3) ? runs[pick(t, 0, 4)] : pick(t, 1, pick(t, 0, 3) ? 70 : 700)};
    int64_t room = 3000 / (int64_t)op.run;
    for (uint32_t dims = pick(t, 0, 1) ? 2 : pick(t, 0, UOP_DIMS); dims--;) {
        int64_t most = pick(t, 0, 2) ? 70 : 4;
        uint32_t count = pick(t, 1, MIN(room, most));
        copy_repeat(&op, count, 0, 0);
        room /= count;
    }
    pick_strides(t, &op, op.dst_stride, &op.head.address[0], false);
    pick_strides(t, &op, op.src_stride, &op.head.address[1], true);
    return op;
}

static void check_shape(move_case *t, bool filling) {
    uop_copy copy = pick_shape(t);
    uop_fill fill = {UOP_HEAD(fill), .run = copy.run, .loops = copy.loops,
                     .pattern = fill_pattern(test_next(&t->rng), 8U << pick(t, 0, 3))};
    fill.head.address[0] = copy.head.address[0];
    memcpy(fill.stride, copy.dst_stride, sizeof fill.stride);
    for (uint64_t step = 0; step < loops_total(&copy.loops); step++) {
        size_t to = copy.head.address[0] + loops_offset(&copy.loops, copy.dst_stride, step);
        size_t from = copy.head.address[1] + loops_offset(&copy.loops, copy.src_stride, step);
        if (filling)
            expect_repeated(t, to, copy.run, &fill.pattern, 8);
        else
            memcpy(t->expected + to, t->source + from, copy.run);
    }
    move_check(t, issue, filling ? (void *)&fill : &copy);
}

Test(shapes, any_nest_of_loops_moves_the_right_bytes) {
    FOR_EACH_TARGET (device, "atlas-a2", "off") {
        move_case *t = move_open(device, 40);
        int rounds = strstr(ascsim_device_backend(device), "cpu (") ? 3000 : 150;
        for (int round = 0; round < rounds; round++) {
            move_prepare(t, ASCSIM_GM, ASCSIM_UB, ASCSIM_UINT8);
            check_shape(t, round % 4 == 0);
        }
    }
}
