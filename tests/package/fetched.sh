#!/usr/bin/env bash
# usage: fetched.sh SOURCE_DIR
# It builds what is committed on the branch main.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export XDG_CACHE_HOME=$work/cache

cmake -S "$1/examples/library" -B build -G Ninja -DWARPGLASS_URL="file://$1" \
  -DCMAKE_BUILD_TYPE=Release >/dev/null
cmake --build build --parallel "$(nproc)" --target one_fma warpglass >/dev/null
mkdir empty && cd empty
../build/one_fma
../build/_deps/warpglass-build/bin/warpglass run \
  ../build/_deps/warpglass-src/examples/workloads/saxpy.cu -- 1000 | grep -x PASS
