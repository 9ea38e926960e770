/* What each floating-point operation gives, before rounding to its type. Every narrower type computes in
 * float.
 *
 * The text serves one float and a vector of them alike, so it has no include guard. Its includer defines:
 *   REAL, WORD, SIGNED  float, uint32_t and int32_t, or vectors of them
 *   NAMED(name)         the name of each function
 *   CHOOSE(test, a, b)  a where the comparison holds, else b; both are REAL
 *   CONSTANT(x), TO_WORD(real), TO_REAL(word), FROM_SIGNED(signed), FMA(a, b, c) and SQRT(real)
 *
 * In float, exp and ln are within 1 ULP of the true value, and rsqrt within 1.5. The rest round correctly. */

#define FLOAT_OP static inline __attribute__((always_inline)) REAL

FLOAT_OP NAMED(abs)(REAL x) {
    return TO_REAL(TO_WORD(x) & 0x7FFFFFFFu);
}

/* Zero, with its sign, in place of a magnitude below `least`. */
FLOAT_OP NAMED(flush)(REAL x, float least) {
    return CHOOSE(NAMED(abs)(x) < least, TO_REAL(TO_WORD(x) & 0x80000000u), x);
}

/* NaN wins, and +0 is above -0. */
FLOAT_OP NAMED(max)(REAL x, REAL y) {
    return CHOOSE(x == y, TO_REAL(TO_WORD(x) & TO_WORD(y)), CHOOSE((x > y) | (x != x), x, y));
}

FLOAT_OP NAMED(min)(REAL x, REAL y) {
    return CHOOSE(x == y, TO_REAL(TO_WORD(x) | TO_WORD(y)), CHOOSE((x < y) | (x != x), x, y));
}

FLOAT_OP NAMED(relu)(REAL x) {
    return CHOOSE(x <= 0.0f, CONSTANT(0.0f), x);
}

/* x = n ln 2 + r, and e^r by its series. 2^n is applied in two steps, to reach subnormals and infinity. */
FLOAT_OP NAMED(exp)(REAL x) {
    const float rounder = 0x1.8p23f;
    x = CHOOSE(x < -104.0f, CONSTANT(-104.0f), x);
    x = CHOOSE(x > 89.0f, CONSTANT(89.0f), x);
    REAL shifted = FMA(x, CONSTANT(0x1.715476p0f), CONSTANT(rounder)), n = shifted - rounder;
    REAL r = FMA(n, CONSTANT(-0x1.7f7d1cp-20f), FMA(n, CONSTANT(-0x1.62e4p-1f), x));
    REAL sum = FMA(r, CONSTANT(0x1.a01a02p-13f), CONSTANT(0x1.6c16c2p-10f));
    sum = FMA(sum, r, CONSTANT(0x1.111112p-7f));
    sum = FMA(sum, r, CONSTANT(0x1.555556p-5f));
    sum = FMA(sum, r, CONSTANT(0x1.555556p-3f));
    sum = FMA(sum, r, CONSTANT(0.5f));
    sum = FMA(FMA(sum, r, CONSTANT(1.0f)), r, CONSTANT(1.0f));
    WORD biased = TO_WORD(shifted) - (0x4B400000u - 2 * 127), first = biased >> 1;
    return sum * TO_REAL(first << 23) * TO_REAL((biased - first) << 23);
}

/* x = 2^n (1 + f) with 1 + f near 1, and ln(1 + f) = 2 atanh(s) by a fitted series, where s = f / (2 + f). */
FLOAT_OP NAMED(ln)(REAL x) {
    const uint32_t root_of_half = 0x3F3504F3u;
    WORD offset = TO_WORD(CHOOSE(x < 0x1p-126f, x * 0x1p23f, x)) - root_of_half;
    REAL n = FROM_SIGNED((SIGNED)offset >> 23) - CHOOSE(x < 0x1p-126f, CONSTANT(23.0f), CONSTANT(0.0f));
    REAL f = TO_REAL((offset & 0x7FFFFFu) + root_of_half) - 1.0f;
    REAL s = f / (f + 2.0f), z = s * s, half_square = 0.5f * f * f;
    REAL series = FMA(z, CONSTANT(0x1.e30bfep-3f), CONSTANT(0x1.243834p-2f));
    series = FMA(FMA(series, z, CONSTANT(0x1.999a7ep-2f)), z, CONSTANT(0x1.555554p-1f));
    REAL low = FMA(s, FMA(series, z, half_square), n * 0x1.7f7d1cp-20f) - half_square;
    REAL result = FMA(n, CONSTANT(0x1.62e4p-1f), low + f);
    return CHOOSE((x > 0.0f) & (x <= 0x1.fffffep127f), result,
                  CHOOSE(x == 0.0f, CONSTANT(bits_float(0xFF800000u)), SQRT(x)));
}

/* ELEMENT_MUL_ADD gives only its product, which is rounded before the sum. */
FLOAT_OP NAMED(apply)(element_operation operation, REAL x, REAL y) {
    switch (operation) {
    case ELEMENT_ADD:
    case ELEMENT_INDEX:
        return x + y;
    case ELEMENT_SUB:
        return x - y;
    case ELEMENT_MUL:
    case ELEMENT_MUL_ADD:
        return x * y;
    case ELEMENT_DIV:
        return x / y;
    case ELEMENT_MAX:
        return NAMED(max)(x, y);
    case ELEMENT_MIN:
        return NAMED(min)(x, y);
    case ELEMENT_LEAKY:
        return CHOOSE((SIGNED)TO_WORD(x) < 0, x * y, x);
    case ELEMENT_ABS:
        return NAMED(abs)(x);
    case ELEMENT_ABS_SUB:
        return NAMED(abs)(x - y);
    case ELEMENT_NEG:
        return TO_REAL(TO_WORD(x) ^ 0x80000000u);
    case ELEMENT_RELU:
        return NAMED(relu)(x);
    case ELEMENT_EXP:
        return NAMED(exp)(x);
    case ELEMENT_EXP_SUB:
        return NAMED(exp)(x - y);
    case ELEMENT_LN:
        return NAMED(ln)(x);
    case ELEMENT_SQRT:
        return SQRT(x);
    case ELEMENT_RSQRT:
        return 1.0f / SQRT(x);
    default:
        return x;
    }
}

#undef FLOAT_OP
#undef REAL
#undef WORD
#undef SIGNED
#undef NAMED
#undef CHOOSE
#undef CONSTANT
#undef TO_WORD
#undef TO_REAL
#undef FROM_SIGNED
#undef FMA
#undef SQRT
