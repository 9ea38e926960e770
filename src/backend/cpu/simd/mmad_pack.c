#include "backend/cpu/simd/mmad_pack.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    MAX_PIECE_SLOTS = 64
};

/* A piece's worth of wider elements. */
typedef uint32_t words __attribute__((vector_size(32), aligned(1), may_alias));
typedef int16_t shorts __attribute__((vector_size(32), aligned(1), may_alias));

static pthread_once_t prepared = PTHREAD_ONCE_INIT;
static pthread_key_t scratch_key;
static float small_floats[ASCSIM_FP4_E1M2 - ASCSIM_HIFLOAT8 + 1][256];

static void prepare_scratch(void) {
    pthread_key_create(&scratch_key, free);
}

static void prepare_small_floats(void) {
    for (size_t type = 0; type < COUNT_OF(small_floats); type++)
        for (uint32_t bits = 0; bits < 256; bits++)
            small_floats[type][bits] = to_float((ascsim_dtype)(ASCSIM_HIFLOAT8 + type), bits);
}

slot *SIMD(mmad_scratch)(size_t slots) {
    static _Thread_local slot *scratch;
    static _Thread_local size_t capacity;
    if (slots > capacity) {
        pthread_once(&prepared, prepare_scratch);
        free(scratch);
        capacity = round_up(slots, 4096);
        scratch = must(aligned_alloc(64, capacity * sizeof(slot)));
        pthread_setspecific(scratch_key, scratch);
    }
    return scratch;
}

factor SIMD(mmad_factor_of)(const uint8_t *memory, const uop_mmad *op, bool left) {
    static pthread_once_t tabulated = PTHREAD_ONCE_INIT;
    ascsim_dtype dtype = (ascsim_dtype)(left ? op->a_type : op->b_type);
    uint32_t bits = ascsim_dtype_bits(dtype), elements = 256 / bits;
    bool integer = ascsim_dtype_is_integer(dtype), sparse = !left && op->form == MMAD_SPARSE;
    elements *= sparse ? 2 : 1;
    factor f = {.op = op,
                .data = memory + op->head.address[left ? MMAD_A : MMAD_B],
                .extra = memory + op->head.address[left ? MMAD_A_SCALES : MMAD_B_SCALES],
                .lines = left ? op->a : op->b,
                .scale_lines = left ? op->a_scales : op->b_scales,
                .dtype = dtype,
                .sparse = sparse,
                .pieces = (op->k + elements - 1) / elements,
                .piece_slots = integer ? elements / 2 : elements};
    if (!integer && bits <= 8) {
        pthread_once(&tabulated, prepare_small_floats);
        f.values = small_floats[dtype - ASCSIM_HIFLOAT8];
    }
    return f;
}

ALWAYS_INLINE void widen_bytes(slot *dst, const uint8_t *src, bool is_signed) {
    FOR_EACH_UNROLLED (half, 2) {
#if defined(__AVX2__)
        __m128i bytes = _mm_loadu_si128((const void *)(src + half * 16));
        ((shorts *)dst)[half] =
            (shorts)(is_signed ? _mm256_cvtepi8_epi16(bytes) : _mm256_cvtepu8_epi16(bytes));
#else
        uint8x16_t bytes = vld1q_u8(src + half * 16);
        int16_t *out = (int16_t *)(dst + half * 8);
        vst1q_s16(out, is_signed ? vmovl_s8((int8x8_t)vget_low_u8(bytes))
                                 : (int16x8_t)vmovl_u8(vget_low_u8(bytes)));
        vst1q_s16(out + 8, is_signed ? vmovl_high_s8((int8x16_t)bytes) : (int16x8_t)vmovl_high_u8(bytes));
#endif
    }
}

ALWAYS_INLINE void widen_float(slot *dst, const uint8_t *src, const uop_mmad *op) {
    words bits = *(const words *)src;
    if (op->dropped_bits) {
        uint32_t unit = 1u << op->dropped_bits;
        words nan = (words)((bits & 0x7FFFFFFF) > 0x7F800000);
        words rounded = (bits + (unit / 2 - 1) + (bits >> op->dropped_bits & !op->ties_to_zero)) & -unit;
        bits = (nan & bits) | (~nan & rounded);
    }
    *(words *)dst = bits;
}

ALWAYS_INLINE void widen_piece(slot *restrict dst, const uint8_t *restrict src, const factor *f,
                               ascsim_dtype dtype) {
    switch (dtype) {
    case ASCSIM_HALF:
        FOR_EACH_UNROLLED (i, 16 / LANES)
            ((vfloat *)dst)[i] = floats_from_halves(((const vuint16 *)src)[i]);
        break;
    case ASCSIM_BFLOAT16:
        FOR_EACH_UNROLLED (i, 16 / LANES)
            ((vfloat *)dst)[i] = floats_from_bfloats(((const vuint16 *)src)[i]);
        break;
    case ASCSIM_FLOAT:
        widen_float(dst, src, f->op);
        break;
    case ASCSIM_INT8:
    case ASCSIM_UINT8:
        widen_bytes(dst, src, dtype == ASCSIM_INT8);
        break;
    case ASCSIM_INT4:
        for (int i = 0; i < 32; i++)
            dst[i] = (uint16_t)(((src[i] & 15) ^ 8) - 8) | (uint32_t)(((src[i] >> 4) ^ 8) - 8) << 16;
        break;
    case ASCSIM_FP4_E2M1:
        for (int i = 0; i < 32; i++) {
            dst[2 * i] = float_bits(f->values[src[i] & 15]);
            dst[2 * i + 1] = float_bits(f->values[src[i] >> 4]);
        }
        break;
    default:
        for (int i = 0; i < 32; i++)
            dst[i] = float_bits(f->values[src[i]]);
    }
}

ALWAYS_INLINE void widen_typed(slot *dst, size_t pitch, const uint8_t *src, uint32_t count, const factor *f,
                               ascsim_dtype dtype) {
    for (uint32_t line = 0; line < count; line++)
        widen_piece(dst + line * pitch, src + line * 32, f, dtype);
}

/* Puts the two elements that stand for each four where they belong, with zeros between. */
static void expand_sparse(slot *dst, size_t pitch, const factor *f, uint32_t first, uint32_t count,
                          uint32_t piece) {
    for (uint32_t line = 0; line < count; line++) {
        int16_t dense[64] = {0};
        const int8_t *src = (const int8_t *)f->data + mmad_offset(f->lines, 32, first + line, piece * 32);
        for (uint32_t i = 0; i < 32; i++)
            dense[mmad_sparse_depth(f->extra, f->lines, first + line, piece * 32 + i) % 64] += src[i];
        memcpy(dst + line * pitch, dense, sizeof dense);
    }
}

static void apply_scales(slot *dst, size_t pitch, const factor *f, uint32_t first, uint32_t count,
                         uint32_t piece) {
    for (uint32_t line = 0; line < count; line++) {
        for (uint32_t at = 0; at < f->piece_slots; at += 32) {
            float scale = mmad_scale(f->extra, f->scale_lines, first + line, piece * f->piece_slots + at);
            FOR_EACH_UNROLLED (i, 32 / LANES)
                ((vfloat *)(dst + line * pitch + at))[i] *= scale;
        }
    }
}

/* One piece of up to 16 lines. */
ALWAYS_INLINE void widen_fractal(slot *dst, size_t pitch, const factor *f, uint32_t first, uint32_t count,
                                 uint32_t piece) {
    const uint8_t *src = f->data + mmad_offset(f->lines, 32, first, piece * 32);
    if (f->sparse) {
        expand_sparse(dst, pitch, f, first, count, piece);
        return;
    }
#define WIDEN(type)                                                                                          \
    case type:                                                                                               \
        widen_typed(dst, pitch, src, count, f, type);                                                        \
        break;
    switch (f->dtype) {
        WIDEN(ASCSIM_HALF)
        WIDEN(ASCSIM_BFLOAT16)
        WIDEN(ASCSIM_FLOAT)
        WIDEN(ASCSIM_INT8)
        WIDEN(ASCSIM_UINT8)
        WIDEN(ASCSIM_INT4)
    case ASCSIM_FP4_E1M2:
        WIDEN(ASCSIM_FP4_E2M1)
    default:
        widen_typed(dst, pitch, src, count, f, ASCSIM_HIFLOAT8);
    }
#undef WIDEN
    if (f->op->form == MMAD_SCALED)
        apply_scales(dst, pitch, f, first, count, piece);
}

void SIMD(mmad_pack_rows)(slot *dst, size_t pitch, const factor *a, uint32_t first, uint32_t count) {
    const factor f = *a;
    for (uint32_t piece = 0; piece < f.pieces; piece++)
        widen_fractal(dst + piece * f.piece_slots, pitch, &f, first, count, piece);
    /* With an odd k, the last pair has one element too many. */
    if (ascsim_dtype_is_integer(f.dtype) && f.op->k % 2)
        for (uint32_t line = 0; line < count; line++)
            dst[line * pitch + f.op->k / 2] &= 0xFFFF;
}

void SIMD(mmad_pack_columns)(slot *panel, const factor *b, uint32_t first) {
    const factor f = *b;
    const size_t pitch = MAX_PIECE_SLOTS * sizeof(slot);
    _Alignas(64) slot lines[16][MAX_PIECE_SLOTS];
    for (uint32_t piece = 0; piece < f.pieces; piece++) {
        widen_fractal(lines[0], MAX_PIECE_SLOTS, &f, first, 16, piece);
        for (uint32_t at = 0; at < f.piece_slots; at += 4, panel += 4 * PANEL) {
            FOR_EACH_UNROLLED (half, 2)
                transpose_two((uint8_t *)(panel + half * 8), PANEL * sizeof(slot),
                              (const uint8_t *)&lines[half * 8][at],
                              (const uint8_t *)&lines[half * 8 + 4][at], pitch, sizeof(slot));
        }
    }
}
