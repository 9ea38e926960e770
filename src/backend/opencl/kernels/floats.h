/* The conversions of numeric/convert.h, four at a time, by the device's own instructions. */

static inline float4 halves_to_floats(ushort4 bits) {
    return vload_half4(0, (const half *)&bits);
}

/* As from_float, to nearest. */
static inline uint4 floats_to_bits(float4 value, bool saturate) {
    uint4 bits = as_uint4(value);
    if (saturate)
        bits -= select((uint4)0, (uint4)1, isinf(value));
    return select(bits, (uint4)(saturate ? 0 : 0x7FFFFFFF), isnan(value));
}

/* As from_float, to nearest. */
static inline ushort4 floats_to_halves(float4 value, bool saturate) {
    ushort4 bits;
    vstore_half4_rte(saturate ? clamp(value, -65504.0f, 65504.0f) : value, 0, (half *)&bits);
    return select(bits, (ushort4)(saturate ? 0 : 0x7FFF), convert_short4(isnan(value)));
}
