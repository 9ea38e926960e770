// An operator's kernel: it has no host program, and no definition of its tiling struct.
#include "ascendc/host_api/tiling/template_argument.h"
#include "kernel_operator.h"

ASCENDC_TPL_ARGS_DECL(Ramp, ASCENDC_TPL_UINT_DECL(step, ASCENDC_TPL_1_BW, ASCENDC_TPL_UI_LIST, 0, 1));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY),
                                     ASCENDC_TPL_UINT_SEL(step, ASCENDC_TPL_UI_LIST, 0, 1)));

constexpr int PAIR = 99;

template <int step> __global__ __aicore__ void ramp(GM_ADDR y, int8_t start, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    GET_TILING_DATA_MEMBER(RampTilingData, count, count, tiling);
    GET_TILING_DATA_PTR_WITH_STRUCT(RampTilingData, whole, tiling);
    COPY_TILING_WITH_ARRAY(int16_t, 2, whole->line.steps, steps);
    COPY_TILING_WITH_STRUCT(Line, whole->line, line);
    if (TILING_KEY_IS(7)) {
#if ORIG_DTYPE_Y == DT_INT32
        for (int i = 0; i < count; i++)
            reinterpret_cast<__gm__ DTYPE_Y *>(y)[i] =
                start + i * data.line.steps[step] + (*steps)[0] * line->steps[0];
#endif
    }
}
