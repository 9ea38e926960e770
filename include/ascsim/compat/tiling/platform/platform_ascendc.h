/* The host's questions about the product, answered from its profile. */
#pragma once

#include <ascsim/host.h>

#include "../../detail/base.h"

// clang-format off
enum class NpuArch : uint32_t {
    DAV_1001 = 1001, DAV_2002 = 2002, DAV_2201 = 2201, DAV_3002 = 3002, DAV_3003 = 3003, DAV_3113 = 3113,
    DAV_3510 = 3510, DAV_5102 = 5102, DAV_RESV = 0xFFFF
};

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
enum class SocVersion {
    ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_95 = ASCEND950, ASCEND910_55,
    ASCEND910_93 = 12, KIRINX90 = 20, KIRIN9030, RESERVED_VERSION = 99999
};
// clang-format on

class PlatformAscendC {
public:
    uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
    uint32_t GetCoreNumAic() const { return ascsim_core_count(profile(), ASCSIM_KERNEL_CUBE); }
    uint32_t GetCoreNumAiv() const { return ascsim_core_count(profile(), ASCSIM_KERNEL_VECTOR); }
    uint32_t GetCoreNumVector() const { return number("cores.further_vector"); }
    uint32_t GetLibApiWorkSpaceSize() const { return number("buffers.system_workspace"); }
    uint32_t GetVecRegLen() const { return 256; }
    NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(number("compile.arch")); }
    SocVersion GetSocVersion() const {
        switch (GetCurNpuArch()) {
        // clang-format off
        case NpuArch::DAV_1001: return SocVersion::ASCEND910;
        case NpuArch::DAV_2002: return SocVersion::ASCEND310P;
        case NpuArch::DAV_2201: return SocVersion::ASCEND910B;
        case NpuArch::DAV_3002: return SocVersion::ASCEND310B;
        case NpuArch::DAV_3003: return SocVersion::KIRINX90;
        case NpuArch::DAV_3113: return SocVersion::KIRIN9030;
        case NpuArch::DAV_3510: return SocVersion::ASCEND950;
        default: return SocVersion::RESERVED_VERSION;
            // clang-format on
        }
    }

    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
        return ascsim_blocks_for_slices(slices, cubes, vectors);
    }
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
        return ascsim_blocks_for_slices(slices, cubes, vectors);
    }

    void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192U << static_cast<int>(size); }
    void GetCoreMemSize(const CoreMemType &type, uint64_t &size, ASCSIM_AT) const {
        constexpr ascsim_space spaces[] = {ASCSIM_L0A, ASCSIM_L0B, ASCSIM_L0C,     ASCSIM_L1,   ASCSIM_GM,
                                           ASCSIM_UB,  ASCSIM_GM,  ASCSIM_FIXPIPE, ASCSIM_BIAS, ASCSIM_GM};
        size = ascsim_host_buffer_bytes(at, spaces[static_cast<int>(type)]) -
               (type == CoreMemType::UB ? reserved_ : 0);
    }
    void GetCoreMemBw(const CoreMemType &, uint64_t &, ASCSIM_AT) const {
        ascsim_host_not_implemented(at, "GetCoreMemBw");
    }

private:
    static const ascsim_profile *profile() { return ascsim_device_profile(ascsim_host_device()); }
    static uint32_t number(const char *key) {
        return static_cast<uint32_t>(ascsim_profile_number(profile(), key));
    }
    uint32_t reserved_ = 0;
};

/* The answers are those of the product that the program runs as, whichever SoC it names. */
struct PlatformAscendCManager {
    static PlatformAscendC *GetInstance(const char * = nullptr) {
        static PlatformAscendC platform;
        return &platform;
    }
};

} // namespace platform_ascendc
