#!/bin/bash
# ascsim-cc: the language, products, libraries through CMake, and what it says when a build fails.
# shellcheck source=tests/support/script.sh
source "$ASCSIM_SOURCE/tests/support/script.sh"
cp -r "$ASCSIM_SOURCE/tests/toolchain/programs/." .
export ASCSIM_CACHE="$scratch/cache"

# As Windows saves it, under a name that a shell would split.
mkdir '算子 目录'
{ printf '\xef\xbb\xbf// 向量\n'; cat language.asc; } | sed 's/$/\r/' >'算子 目录/核 函数.asc'
ASCSIM_PRODUCT=Ascend910B4 expect 0 ascsim-cc -O0 --npu-arch=dav-2201 --cce-aicore-only '算子 目录/核 函数.asc' -lascendcl -o language
expect 0 ./language
omits fails
says 'k<<<1>>>() on Ascend910B4, dav-2201: 40 cores, L0C 131072'
ASCSIM_PRODUCT=atlas-a3 expect 0 ./language
says 'on Ascend910_9381'
ASCSIM_PRODUCT=ascend-950 expect 2 ./language
says 'compiled for Ascend910B4 and cannot run as ascend-950'

expect 2 ascsim-cc --product atlas-a2 --npu-arch dav-3510 language.asc
says 'not of the architecture dav-3510'
expect 2 ascsim-cc --kernel-type scalar language.asc
expect 2 ascsim-cc

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
set(CMAKE_ASC_ARCHITECTURES dav-2201)
find_package(ASC REQUIRED)
project(sample LANGUAGES ASC CXX)
ascendc_library(kernels SHARED per_core.asc)
ascendc_compile_options(kernels PRIVATE -O0)
add_executable(demo host.cpp)
target_link_libraries(demo PRIVATE kernels tiling_api platform)
END
expect 0 cmake -S . -B build "-DASC_DIR=$ASCSIM_BUILD/lib/cmake/ASC"
expect 0 cmake --build build
expect 0 build/demo
says '111 122 122 43'

printf '#include "adv_api/activation/softmaxflashv3.h"\n__global__ void k() {\n  AscendC::SoftmaxFlashV3();\n}\n' >layer.cpp
expect 2 ascsim-cc -c layer.cpp
says 'layer.cpp:3: error: SoftmaxFlashV3 is part of the high-level API, which is not implemented'

printf '__global__ void k(int) {}\nvoid f() {\n  k<<<1,\n0>>>(\n    mistake);\n}\n' >typo.asc
expect 2 ascsim-cc -c typo.asc
says 'typo.asc:5:'
omits 'not implemented'

printf '#ifdef __DAV_VEC__\nvoid helper() {}\n#endif\n' >apart.asc
expect 2 ascsim-cc -c apart.asc
says 'differs between cube and vector cores'

# An operator that takes a header from one neighbour and its tiling struct from another.
mkdir -p ops/norm/{my_norm,base}/op_kernel ops/norm/family/op_host
echo 'constexpr int BASE = 2;' >ops/norm/base/op_kernel/base.h
for op in Other MyNorm; do
    echo "BEGIN_TILING_DATA_DEF(${op}Data) TILING_DATA_FIELD_DEF(int, of$op); END_TILING_DATA_DEF;"
    echo "REGISTER_TILING_DATA_CLASS($op, ${op}Data)"
done >ops/norm/family/op_host/tiling.h
cat >ops/norm/my_norm/op_kernel/my_norm.cpp <<'END'
#include "../base/base.h"
#include "impl/dav_c220/kernel_operator_reg_others_impl.h"
template <int> void load(AscendC::LocalTensor<float> tile = {}) {
    static constexpr AscendC::IsResetLoad3dConfig config = {true, false};
    LoadData<float, config>(tile, tile, AscendC::LoadData3DParamsV2<float>());
}
extern "C" __global__ __aicore__ void my_norm(GM_ADDR y, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    static_assert(AscendC::IsSameType<__bf16, bfloat16_t>::value);
    load<0>();
    *y = sqrt(min(data.ofMyNorm, BASE));
}
END
expect 0 ascsim-cc -fsyntax-only ops/norm/my_norm/op_kernel/my_norm.cpp
