#!/bin/bash
# Each way to get ascsim runs a padded convolution from outside the checkout.
# shellcheck source=tests/support/script.sh
source "$ASCSIM_SOURCE/tests/support/script.sh"
export ASCSIM_CACHE="$scratch/cache"
cp -r "$ASCSIM_SOURCE/tests/install/consumer" .

runs_example() {
    expect 0 "$1/bin/ascsim" run -O0 "$1/share/ascsim/examples/padded_conv.asc"
    says 'outputs match the reference'
}

finds_itself() {
    expect 0 "$1/bin/ascsim-cc" -M "$1/share/ascsim/examples/padded_conv.asc"
    omits "$ASCSIM_SOURCE/include"
}

builds_consumer() {
    expect 0 cmake -S consumer -B "$@"
    expect 0 cmake --build "$1" --parallel 2 --target convolve padded_conv
    expect 0 "$1/convolve"
    says 'sum 42'
    expect 0 "$1/padded_conv"
    says 'outputs match the reference'
}

# An installed tree works wherever it is moved to.
expect 0 cmake --install "$ASCSIM_BUILD" --prefix "$scratch/first"
prefix="$scratch/moved"
mv first "$prefix"
runs_example "$prefix"
finds_itself "$prefix"

cp "$prefix/share/ascsim/examples/padded_conv.asc" consumer
builds_consumer found "-DCMAKE_PREFIX_PATH=$prefix"
expect 0 cmake --build found --target convolve_static
expect 0 found/convolve_static

mkdir vendor_style
cat >vendor_style/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(sample LANGUAGES ASC)
add_executable(demo ../consumer/padded_conv.asc)
END
expect 0 cmake -S vendor_style -B vendor_style/build "-DCMAKE_PREFIX_PATH=$prefix" -DCMAKE_ASC_FLAGS=-O0
expect 0 cmake --build vendor_style/build
expect 0 vendor_style/build/demo

PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name ascsim.pc)")
export PKG_CONFIG_PATH
read -ra flags <<<"$(pkg-config --cflags --libs ascsim)"
expect 0 cc consumer/convolve.c "${flags[@]}" "-Wl,-rpath,$(pkg-config --variable=libdir ascsim)" -o by_pkg_config
expect 0 ./by_pkg_config

# What follows is the same for every build, so a sanitizer build leaves it to the plain one.
if grep -qi '^ASCSIM_SANITIZE:BOOL=on' "$ASCSIM_BUILD/CMakeCache.txt"; then
    exit 0
fi

pack() { expect 0 cpack --config "$ASCSIM_BUILD/CPackConfig.cmake" -B packages -G "$1"; }
pack TGZ
tar -xf packages/ascsim-*.tar.gz
finds_itself "$(echo "$scratch"/ascsim-*)"
if command -v dpkg-shlibdeps >/dev/null; then
    pack DEB
    expect 0 dpkg-deb --field packages/ascsim_*.deb Depends
    says libyaml
    dpkg-deb --extract packages/ascsim_*.deb root
    runs_example "$scratch/root/usr"
fi

mkdir repository
cp -r "$ASCSIM_SOURCE"/{CMakeLists.txt,cmake,configs,include,ops,src,tools} repository
git -C repository init -q -b main
git -C repository add .
git -C repository -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -q -m snapshot
builds_consumer fetched "-DREPOSITORY=file://$scratch/repository" -DASCSIM_OPENCL=OFF -DASCSIM_SIMD_LEVELS= -DCMAKE_BUILD_TYPE=None
