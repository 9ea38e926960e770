#include "uop/kinds/fill.h"
#include "backend/cpu/simd/runs.h"

FAST_PATH(fill) {
    const uop_fill *op = (const uop_fill *)head;
    uint64_t run = op->run, pattern = op->pattern;
    uint32_t count = op->loops.dims ? op->loops.count[0] : 1;
    int64_t stride = op->loops.dims ? op->stride[0] : 0;
    if (stride == (int64_t)run && pattern == pattern_at(pattern, run)) {
        run *= count;
        count = 1;
    }
    odometer at = {0};
    do {
        uint8_t *dst = memory + head->address[0] + at.dst;
        for (uint32_t i = 0; i < count; i++)
            fill_bytes(dst + i * stride, pattern, run);
    } while (odometer_step(&at, &op->loops, 1, op->stride, op->stride));
    return true;
}
