#!/usr/bin/env bash
# shellcheck source=tests/support/script.sh
. "$ASCSIM_SOURCE/tests/support/script.sh"

mkdir "用例 folder" empty
cd "用例 folder"
cat >k.asc <<'END'
#include "kernel_operator.h"
#include <unistd.h>
using namespace AscendC;
struct Plan { uint8_t mode; int32_t add; };
__global__ __vector__ void step(GM_ADDR x, GM_ADDR y, int32_t count, GM_ADDR tiling) {
    Plan plan = *(__gm__ Plan *)tiling;
    if (plan.mode == 1) __builtin_abort();
    while (plan.mode == 2) sleep(1);
    GlobalTensor<int32_t> in, out;
    in.SetGlobalBuffer((__gm__ int32_t *)x + GetBlockIdx() * count);
    out.SetGlobalBuffer((__gm__ int32_t *)y + GetBlockIdx() * count);
    LocalTensor<int32_t> local(TPosition::VECCALC, 0, count);
    DataCopy(local, in, count);
    if (plan.mode != 3) PipeBarrier<PIPE_ALL>();
    Adds(local, local, plan.mode == 4 && GetBlockIdx() == 1 ? 0 : plan.add, count);
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, local, count);
}
END
sed 's/$/\r/; 1s/^/\xef\xbb\xbf/' >k.yaml <<'END'
# 中文注释
kernel: step
source: k.asc
blocks: 4
args: [x, y, 16, tiling]
products: Atlas-A2
inputs: {x: {dtype: INT32_T, shape: [64], fill: 0x10}}
outputs: {y: {dtype: int32, shape: [64], fill: 21}}
cases:
  - {name: right, tiling: [{uint8: 0}, {int32: 5}]}
  - {name: "crashes <&>", tiling: [{uint8: 1}, {int32: 5}]}
  - {name: hangs, timeout: 0.3, tiling: [{uint8: 2}, {int32: 5}]}
  - {name: races, tiling: [{uint8: 3}, {int32: 5}]}
  - {name: races as expected, diagnostics: [{rule: pipe-race, line: 15}], tiling: [{uint8: 3}, {int32: 5}]}
  - {name: is too clean, diagnostics: [pipe-race], tiling: [{uint8: 0}, {int32: 5}]}
  - {name: one core, tiling: [{uint8: 4}, {int32: 5}]}
END
cd ..
expect 1 ascsim test "用例 folder" --junit junit.xml --save saved
for line in "ok   right on atlas-a2" "the kernel crashed" "ran past its time limit of 0.3 s" "FAIL races on" \
    "ok   races as expected" "pipe-race was expected, but not reported" "2 passed, 5 failed, 0 skipped" \
    "y: 16 of 64 elements differ (rtol 0, atol 0); the worst is at [16]: got 16, expected 21; only one core: block 1 of 4"; do
    says "$line"
done
omits "done,"
grep -qF 'tests="7" failures="5"' junit.xml || die "the JUnit totals are wrong"
grep -qF 'name="crashes &#60;&#38;&#62; on atlas-a2"' junit.xml || die "a name became markup"
expect 0 ascsim test "用例 folder" --shard 1/4
says "2 passed, 0 failed"

# What was saved reads back, as does the same data raw.
tail -c 256 saved/right-atlas-a2-y.npy >y.bin
cat >again.yaml <<'END'
kernel: step
source: 用例 folder/k.asc
args: [x, x, 64, tiling]
tiling: {mode: {uint8: 0}, add: {int32: 0}}
inputs: {x: saved/right-atlas-a2-y.npy}
outputs: {x: {file: y.bin, dtype: int32}}
END
expect 0 ascsim test again.yaml

expect 0 ascsim test "$ASCSIM_SOURCE/examples/cases/conv2d.yaml"
says "skip conv2d on kirin-9030"
says "7 passed, 0 failed, 2 skipped"
expect 0 ascsim compare "$ASCSIM_SOURCE/examples/cases/conv2d.yaml"
says "atlas-train         A      same"
says "kirin-9030          -      unsupported"
expect 1 ascsim test --product kirin-9030 "$ASCSIM_SOURCE/examples/cases/conv2d.yaml"
says "nothing was tested"

sed 's/int8/half/' "$ASCSIM_SOURCE/examples/cases/conv2d.yaml" >half.yaml
expect 1 ascsim compare --products atlas-a2,kirin-x90 half.yaml
says "result: in the output y at half.yaml"
says "the type is float on atlas-a2, but half on kirin-x90"
says "cause: apis.Mmad is"

cat >good.yaml <<'END'
op: conv2d
params: {pads: 1, pad_value: 0}
inputs:
  x: {dtype: float16, shape: [1, 1, 6, 6], fill: 1}
  w: {dtype: fp16, shape: [1, 1, 3, 3], fill: 1}
outputs:
  y: {dtype: float, shape: [1, 1, 6, 6], fill: 9}
END
expect 1 ascsim test good.yaml
says "20 of 36 elements differ"
says "only the border"
sed -i 's/pad_value: 0/pad_value: 0x3C00/' good.yaml
expect 0 ascsim test good.yaml

bad() {
    sed "$1" good.yaml >bad.yaml
    expect 2 ascsim test bad.yaml
    says "$2"
}
bad 's/^params/parms/' "bad.yaml:2: unknown key 'parms' in a case file; did you mean 'params'"
bad 's/conv2d/conv3d/' "bad.yaml:1: unknown operator 'conv3d'; did you mean 'conv2d'"
bad 's/fp16/fp61/' "bad.yaml:5: unknown type 'fp61'"
bad 's/0x3C00/1e9/' "bad.yaml:2: pad_value: half cannot hold 1e9"
bad 's/3, 3]/30, 3]/' "the dilated filter is larger"
bad '4s/6, 6]/4000000000, 4000000000]/' "bad.yaml:4: an array of"
bad '4s/fill: 1/file: gone.npy/' "bad.yaml:4: gone.npy: cannot read it"
bad '4s/fill: 1/file: y.bin/' "bad.yaml:4: the data has the shape [128], but the case says [1, 1, 6, 6]"
bad '1s/$/\nproducts: [atlas-a2, acsend-950]/' "did you mean 'ascend-950'"
bad '1s/$/\ndiagnostics: [pad-losy]/' "did you mean 'pad-lossy'"
bad d "bad.yaml: the file is empty"
expect 2 ascsim test empty
says "no cases found"
expect 2 ascsim test good.yaml --shard 0/2
expect 2 ascsim test good.yaml --backend cuda
