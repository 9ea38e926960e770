#include "uop/kinds/fractal_transpose.h"
#include "backend/cpu/simd/cube_vectors.h"

/* Even and odd rows trade nibbles, which leaves two squares of bytes: the even and the odd rows of the
 * result. */
static void transpose_nibbles(uint8_t *dst, const uint8_t *src, const uop_fractal_transpose *op) {
    vblock bytes[2][32], staged[64], *rows = op->dst_part == 512 ? (vblock *)dst : staged;
    const uint64_t low = 0x0F0F0F0F0F0F0F0F;
    for (int pair = 0; pair < 32; pair++) {
        const vblock *even = (const vblock *)(src + pair / 8 * op->src_part) + pair % 8 * 2;
        bytes[0][pair] = (even[0] & low) | (even[1] & low) << 4;
        bytes[1][pair] = (even[0] >> 4 & low) | (even[1] & ~low);
    }
    for (int i = 0; i < 4; i++) {
        const uint8_t *top = (const uint8_t *)bytes[i % 2] + i / 2 * 16;
        transpose_two((uint8_t *)&rows[i / 2 * 32 + i % 2], 64, top, top + 512, 32, 1);
    }
    for (int part = 0; part < 4 && rows == staged; part++)
        memcpy(dst + part * op->dst_part, &rows[part * 16], 512);
}

ALWAYS_INLINE void transpose_square(uint8_t *dst, const uint8_t *src, const uop_fractal_transpose *op,
                                    uint32_t bits) {
    if (bits == 4) {
        transpose_nibbles(dst, src, op);
    } else if (bits == 8) {
        for (int half = 0; half < 2; half++)
            transpose_two(dst + half * op->dst_part, 32, src + half * 16, src + op->src_part + half * 16, 32,
                          1);
    } else if (bits == 16) {
        for (int half = 0; half < 2; half++)
            transpose_two(dst + half * 256, 32, src + half * 16, src + 256 + half * 16, 32, 2);
    } else {
        FOR_EACH_UNROLLED (i, 8) {
            int64_t part = i / 4, quarter = i % 4;
            const uint8_t *top = src + quarter / 2 * op->src_part + part * 256 + quarter % 2 * 16;
            transpose_two(dst + part * op->dst_part + quarter * 128, 32, top, top + 128, 32, 4);
        }
    }
}

FAST_PATH(fractal_transpose) {
    const uop_fractal_transpose op = *(const uop_fractal_transpose *)head;
    if (head->flags & UOP_SERIAL)
        return false;
    for (uint32_t outer = 0; outer < op.count[1]; outer++) {
        uint8_t *dst = memory + head->address[0] + outer * op.dst_stride[1];
        const uint8_t *src = memory + head->address[1] + outer * op.src_stride[1];
        for (uint32_t inner = 0; inner < op.count[0]; inner++)
            transpose_square(dst + inner * op.dst_stride[0], src + inner * op.src_stride[0], &op, op.bits);
    }
    return true;
}
