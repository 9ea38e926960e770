/* The cube path: Mmad here, and the rest in the headers below. */
#pragma once

#include "cube_load.h"
#include "cube_retired.h"
#include "cube_store.h"

namespace ascsim {

/* Plain Mmad on an MX type is MmadMx. */
template <typename T>
inline constexpr ascsim_mmad_form form_of =
    dtype_of<T> == ASCSIM_FP4_E2M1 || dtype_of<T> == ASCSIM_FP4_E1M2 ||
            std::is_same_v<T, AscendC::mx_fp8_e4m3_t> || std::is_same_v<T, AscendC::mx_fp8_e5m2_t>
        ? ASCSIM_MMAD_MX
        : ASCSIM_MMAD_PLAIN;

} // namespace ascsim

namespace AscendC {

struct MmadParams {
    MmadParams() {}
    MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool accumulate, int32_t offset, bool sparse,
               bool winograd_a, bool winograd_b)
        : m(rows), n(columns), k(depth), isBias(accumulate), fmOffset(offset), enSsparse(sparse),
          enWinogradA(winograd_a), enWinogradB(winograd_b) {}
    MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit_flag, bool from_bias,
               bool from_zero)
        : m(rows), n(columns), k(depth), unitFlag(unit_flag), cmatrixSource(from_bias),
          cmatrixInitVal(from_zero) {}
    uint16_t m = 0, n = 0, k = 0;
    bool isBias = false;
    int32_t fmOffset = 0;
    bool enSsparse = false, enWinogradA = false, enWinogradB = false;
    uint8_t unitFlag = 0;
    bool kDirectionAlign = false, cmatrixSource = false, cmatrixInitVal = true, disableGemv = false;

    ascsim_mmad_params raw(ascsim_mmad_form form) const {
        return {m,
                n,
                k,
                ascsim::mmad_start(cmatrixInitVal && !isBias, cmatrixSource),
                form,
                unitFlag,
                kDirectionAlign,
                disableGemv,
                false};
    }
    ascsim_mmad_params raw_with_bias(ascsim_mmad_form form) const { return raw(form); }
};

class MmadBitModeParams {
public:
    MmadBitModeParams() {}
    MmadBitModeParams(const MmadParams &params) {
        SetM(params.m);
        SetK(params.k);
        SetN(params.n);
        SetUnitFlag(params.unitFlag);
        SetDisableGemv(params.disableGemv);
        SetCmatrixSource(params.cmatrixSource);
        SetCmatrixInitVal(params.cmatrixInitVal);
    }
    ASCSIM_BIT_FIELD(M, uint16_t, config0, 0, 12)
    ASCSIM_BIT_FIELD(K, uint16_t, config0, 12, 12)
    ASCSIM_BIT_FIELD(N, uint16_t, config0, 24, 12)
    ASCSIM_BIT_FIELD(UnitFlag, uint8_t, config0, 55, 2)
    ASCSIM_BIT_FIELD(DisableGemv, bool, config0, 61, 1)
    ASCSIM_BIT_FIELD(CmatrixSource, bool, config0, 62, 1)
    ASCSIM_BIT_FIELD(CmatrixInitVal, bool, config0, 63, 1)
    ASCSIM_BIT_FIELD(Config0, uint64_t, config0, 0, 64)

    ascsim_mmad_params raw(ascsim_mmad_form form) const {
        return {GetM(), GetN(),        GetK(), ascsim::mmad_start(GetCmatrixInitVal(), GetCmatrixSource()),
                form,   GetUnitFlag(), false,  GetDisableGemv(),
                true};
    }
    /* The BitMode overloads with a bias clear cmatrixInitVal. */
    ascsim_mmad_params raw_with_bias(ascsim_mmad_form form) const {
        ascsim_mmad_params params = raw(form);
        params.start = ASCSIM_FROM_BIAS;
        return params;
    }

private:
    uint64_t config0 = 0;
};

#define ASCSIM_MMAD(name, Params, form)                                                                      \
    template <typename T, typename U, typename S>                                                            \
    void name(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<S> &filter,             \
              const Params &params, ASCSIM_AT) {                                                             \
        ascsim_mmad(at, dst.raw(), fm.raw(), filter.raw(), params.raw(form));                                \
    }                                                                                                        \
    template <typename T, typename U, typename S, typename V>                                                \
    void name(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<S> &filter,             \
              const LocalTensor<V> &bias, const Params &params, ASCSIM_AT) {                                 \
        ascsim_mmad_bias(at, dst.raw(), fm.raw(), filter.raw(), bias.raw(), params.raw_with_bias(form));     \
    }
ASCSIM_MMAD(Mmad, MmadParams, ascsim::form_of<PrimT<U>>)
ASCSIM_MMAD(Mmad, MmadBitModeParams, ascsim::form_of<PrimT<U>>)
ASCSIM_MMAD(MmadMx, MmadParams, ASCSIM_MMAD_MX)
ASCSIM_MMAD(MmadMx, MmadBitModeParams, ASCSIM_MMAD_MX)
#undef ASCSIM_MMAD

template <typename T = int32_t, typename U = int8_t>
void MmadWithSparse(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<U> &filter,
                    const MmadParams &params, ASCSIM_AT) {
    ascsim_mmad(at, dst.raw(), fm.raw(), filter.raw(), params.raw(ASCSIM_MMAD_SPARSE));
}

enum class HF32Mode {
    ENABLE,
    DISABLE
};

enum class HF32TransMode {
    NEAREST_ZERO,
    NEAREST_EVEN
};

inline void SetHF32Mode(bool on, ASCSIM_AT) {
    ascsim_set_hf32(at, on);
}
inline void SetHF32Mode(HF32Mode mode, ASCSIM_AT) {
    ascsim_set_hf32(at, mode == HF32Mode::ENABLE);
}
inline void SetHF32TransMode(bool ties_to_zero, ASCSIM_AT) {
    ascsim_set_hf32_rounding(at, ties_to_zero);
}
inline void SetHF32TransMode(HF32TransMode mode, ASCSIM_AT) {
    ascsim_set_hf32_rounding(at, mode == HF32TransMode::NEAREST_ZERO);
}
inline void SetMMLayoutTransform(bool row_major, ASCSIM_AT) {
    ascsim_set_mmad_order(at, row_major);
}
inline void SetMMRowMajor(ASCSIM_AT) {
    ascsim_set_mmad_order(at, true);
}
inline void SetMMColumnMajor(ASCSIM_AT) {
    ascsim_set_mmad_order(at, false);
}

} // namespace AscendC
