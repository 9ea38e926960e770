#!/usr/bin/env bash
# Installs what is missing, builds into build/, and runs the demo, the tests or the benchmark.
set -euo pipefail
cd "$(dirname "$0")/.."

usage() {
    echo "usage: tools/dev.sh demo | test [CTEST_OPTION...] | bench [SUITE...] | build | install PACKAGE..." >&2
    exit 2
}

# install PACKAGE...: the Debian packages among these that are not installed yet.
install() {
    local missing=() package sudo=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. The build needs the equivalents of: $*"
        return
    fi
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
    done
    [ "${#missing[@]}" != 0 ] || return 0
    echo "Installing with apt-get: ${missing[*]}"
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# build TARGETS CMAKE_OPTION...
build() {
    local targets=$1
    shift
    echo "Building in build/"
    local generator=(-G Ninja)
    [ ! -f build/CMakeCache.txt ] || generator=()
    # shellcheck disable=SC2086
    cmake -S . -B build "${generator[@]}" --log-level=WARNING "$@" ${ASCSIM_CMAKE_OPTIONS-} >/dev/null
    # shellcheck disable=SC2086
    cmake --build build --parallel "$(nproc)" --target $targets >build/log 2>&1 || {
        cat build/log >&2
        exit 1
    }
}

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

command=${1-}
[ $# != 0 ] && shift
packages=(gcc g++ cmake make ninja-build pkg-config libyaml-dev libjansson-dev zlib1g-dev ocl-icd-opencl-dev)
compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null || packages+=(pocl-opencl-icd)
PATH=$PWD/build/bin:$PATH

case $command in
install)
    install "$@"
    ;;
build | demo)
    install "${packages[@]}"
    tests=()
    [ -f build/CMakeCache.txt ] || tests=(-DASCSIM_TESTS=OFF)
    build "ascsim_cli ascsim_static" "${tests[@]}"
    [ "$command" = demo ] || exit 0
    show ascsim run examples/padded_conv.asc
    # Status 1 says that the products differ, which is what the demo is there to show.
    show ascsim compare examples/padded_conv.asc -DZERO_POINT=-128 --html build/compare.html || [ $? = 1 ]
    printf '\nbuild/compare.html has the pictures. The programs are in build/bin.\n'
    ;;
test)
    install "${packages[@]}" libcriterion-dev libopenblas-dev git file dpkg-dev
    build all -DASCSIM_TESTS=ON -DASCSIM_BENCH=ON
    ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
    ;;
bench)
    install "${packages[@]}" libopenblas-dev
    build "ascsim_bench ascsim_cli" -DASCSIM_BENCH=ON
    ascsim-bench "$@"
    ;;
*)
    usage
    ;;
esac
