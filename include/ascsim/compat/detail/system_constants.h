/* The constants that kernels size their work by. */
#pragma once

#include "base.h"

namespace AscendC {

constexpr uint16_t ONE_BLK_SIZE = 32, TWO_BLK_SIZE = 64;
constexpr int32_t ONE_BYTE_BIT_SIZE = 8, ONE_REPEAT_BYTE_SIZE = 256, MAX_REPEAT_TIMES = 255, HALF_FACTOR = 2;
constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1, DEFAULT_BLOCK_SIZE = 256, DEFAULT_C0_SIZE = 32;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8, HALF_DEFAULT_REPEAT_STRIDE = 4,
                  ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1, DEFAULT_DATA_COPY_STRIDE = 0;
constexpr int32_t BLOCK_CUBE = 16, CUBE_MAX_SIZE = 256, BYTE_PER_FRACTAL = 512;
constexpr int32_t FULL_MASK_LEN = 128, HALF_MASK_LEN = 64, DEFAULT_REDUCE_DST_REP_STRIDE = 1;

constexpr uint8_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;
constexpr uint32_t ONE_BLK_HALF_NUM = 16, ONE_BLK_FLOAT_NUM = 8;
constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128, ONE_REPEAT_FLOAT_SIZE = 64;
constexpr uint32_t HALF_REPEAT_SIZE = 128, FLOAT_REPEAT_SIZE = 64;
constexpr uint32_t MAX_REPEAT_HALF_SIZE = 128 * MAX_REPEAT_TIMES,
                   MAX_REPEAT_FLOAT_SIZE = 64 * MAX_REPEAT_TIMES;
constexpr uint32_t BRCB_BROADCAST_NUMBER = 8, INT4_TWO = 2, CACHE_LINE_SIZE = 64, TMP_UB_SIZE = 8192;
constexpr uint32_t F32_INF = 0x7F800000, F32_NEG_INF = 0xFF800000, F32_NAN = 0x7FC00000;

constexpr int16_t GetDataBlockSizeInBytes() {
    return ONE_BLK_SIZE;
}
constexpr uint32_t GetVecLen() {
    return ONE_REPEAT_BYTE_SIZE;
}

/* ascsim-cc defines these macros from the product's profile. */
#ifdef ASCSIM_UB_BYTES
constexpr uint32_t TOTAL_UB_SIZE = ASCSIM_UB_ADVERTISED ? ASCSIM_UB_ADVERTISED : ASCSIM_UB_BYTES;
constexpr uint32_t TMP_UB_OFFSET = ASCSIM_UB_SCRATCH, TOTAL_L1_SIZE = ASCSIM_L1_BYTES;
constexpr int32_t TOTAL_VEC_LOCAL_SIZE = ASCSIM_UB_SCRATCH;
constexpr uint32_t TOTAL_L0A_SIZE = ASCSIM_L0A_BYTES, TOTAL_L0B_SIZE = ASCSIM_L0B_BYTES,
                   TOTAL_L0C_SIZE = ASCSIM_L0C_BYTES;
constexpr size_t RESERVED_WORKSPACE = ASCSIM_SYSTEM_WORKSPACE;

constexpr uint32_t GetUBSizeInBytes() {
    return TOTAL_UB_SIZE;
}
inline uint32_t GetRuntimeUBSize() {
    return TOTAL_UB_SIZE;
}
#endif

} // namespace AscendC

#ifdef ASCSIM_UB_BYTES
constexpr uint64_t ASC_UB_SIZE = ASCSIM_UB_BYTES, ASC_L1_SIZE = ASCSIM_L1_BYTES,
                   ASC_L0A_SIZE = ASCSIM_L0A_BYTES, ASC_L0B_SIZE = ASCSIM_L0B_BYTES,
                   ASC_L0C_SIZE = ASCSIM_L0C_BYTES, ASC_BT_SIZE = ASCSIM_BIAS_BYTES;
#endif
