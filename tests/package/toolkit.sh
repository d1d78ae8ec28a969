#!/usr/bin/env bash
# usage: toolkit.sh SOURCE_DIR PREFIX [CMAKE_OPTION]...   PREFIX is a build or an installation.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake -S "$1/tests/package/toolkit" -B "$work" -DCMAKE_CUDA_COMPILER="$2/cuda/bin/nvcc" \
  -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CUDA_ARCHITECTURES="75;80-real" "${@:3}" >/dev/null
cmake --build "$work" >/dev/null
for program in only_cuda mixed; do
  "$work/$program" | grep -x 42
  "$2/bin/warpglass" run --engine functional "$work/$program" | grep -x 42
done
