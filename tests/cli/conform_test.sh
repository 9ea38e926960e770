#!/usr/bin/env bash
# shellcheck source=tests/support/script.sh
. "$ASCSIM_SOURCE/tests/support/script.sh"
vectors=$ASCSIM_SOURCE/tests/conformance/load3d.jsonl

expect 0 ascsim conform "$vectors"
says "400 passed, 0 failed"
ASCSIM_SIMD=plain expect 0 ascsim conform "$vectors"
says "cpu (plain)"
if [ "$ASCSIM_TEST_OPENCL" = 1 ]; then
    expect 0 ascsim conform --backend opencl "$vectors"
    says "400 passed, 0 failed"
    omits "on cpu"
fi

head -n 3 "$vectors" >three.jsonl
{ printf '\xef\xbb\xbf' && sed 's/$/\r\n\r/; s/"half"/"FP16"/; s/atlas-a2/Atlas-A2/' three.jsonl; } >"saved on 视窗.jsonl"
expect 0 ascsim conform "saved on 视窗.jsonl"
says "3 passed, 0 failed"

sed '1s/"padValue":18/"padValue":19/' three.jsonl >wrong.jsonl
expect 1 ascsim conform wrong.jsonl
says "wrong.jsonl:1: error: s1-0000"
says "2 passed, 1 failed"
sed '1s/"expect":"ok"/"expect":"unsupported"/' three.jsonl >runs.jsonl
expect 1 ascsim conform runs.jsonl
says "should have been refused"

bad() {
    sed "$1" three.jsonl >bad.jsonl
    expect 2 ascsim conform bad.jsonl
    says "$2"
}
bad '2s/.$//' "bad.jsonl:2: not one JSON object"
bad '2s/"strideH":1,//' "bad.jsonl:2: params.strideH is missing"
bad '3s/"set_repeat"/"set_repaet"/' "bad.jsonl:3: set_repaet is not a key"
bad '1s/"l1H":14/"l1H":-1/' "params.l1H must be a whole number from 0 to 65535"
bad '2s/"product":"atlas-a2"/"product":"atlas-b2"/' "bad.jsonl:2: unknown product 'atlas-b2'; did you mean 'atlas-a2'"
bad d "holds no vectors"
expect 2 ascsim conform missing.jsonl
says "missing.jsonl: cannot read it"
