#!/usr/bin/env bash
# tests/fuzz/run.sh readers|rewriter [SECONDS]: fuzzes the parsers with libFuzzer, in build/fuzz/.
# It needs clang with its runtime, and a finished build. Add what it finds to the tests.
set -euo pipefail
shopt -s globstar
cd "$(dirname "$0")/../.."
target=${1:?readers or rewriter} work=$PWD/build/fuzz/${1-}
mkdir -p "$work/corpus"

if [ "$target" = rewriter ]; then
    sources=(tools/cc/rewriter/**/*.c src/base/text.c)
    options=(-dict="$PWD/tests/fuzz/rewriter.dict" -max_len=600)
else
    sources=(src/base/*.c src/profile/*.c src/array/*.c src/numeric/value.c tools/common/words.c
        tools/ascsim/conform_vector.c tools/ascsim/test/{case,read,tensor,operator*}.c)
    options=(-max_len=1500 -malloc_limit_mb=20000)
    for file in examples/cases/*.yaml; do { printf c && cat "$file"; } >"$work/corpus/${file##*/}"; done
    { printf p && head -n 45 configs/atlas-a2.yaml && printf 'apis:\n  Cast: half>int8/ceil b16\n  Add: {types: half}\n'; } >"$work/corpus/profile"
    { printf v && sed -n 3p tests/conformance/load3d.jsonl; } >"$work/corpus/vector"
    printf "n\0\x93NUMPY\1\0\x39\0{'descr': '>i2', 'fortran_order': True, 'shape': (2, 1),}abcd" >"$work/corpus/npy"
fi

clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -D_GNU_SOURCE -Iinclude -Isrc -Itools \
    -Ibuild/generated "tests/fuzz/$target.c" "${sources[@]}" -Lbuild/lib -Wl,-rpath,"$PWD/build/lib" -lascsim -lyaml \
    -ljansson -lm -o "$work/fuzzer"
cd "$work"
./fuzzer corpus -max_total_time="${2-60}" -print_final_stats=1 "${options[@]}"
