#!/usr/bin/env bash
# In a project of two floors, a library builds while it includes downwards, and not once it includes
# upwards.
set -euo pipefail
source_dir=$1
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cd "$project"

mkdir -p base/low tb/high
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(Floors LANGUAGES CXX)
include_directories(.)
include("$source_dir/cmake/Floors.cmake")
warpglass_floor(base low)
warpglass_floor(tb high)
END
echo 'add_library(low STATIC low.cpp)' >base/low/CMakeLists.txt
echo 'add_library(high STATIC high.cpp)' >tb/high/CMakeLists.txt
touch base/low/low.{h,cpp} tb/high/high.h
echo '#include "base/low/low.h"' >tb/high/high.cpp
cmake -B build -G "$3" -DCMAKE_CXX_COMPILER="$4"
cmake --build build

for upwards in '#include "tb/high/high.h"' '#  include <tb/high/high.h>' \
  '#include "../../tb/high/high.h"'; do
  rm -f build/base.checked # the edit may fall within the same tick of the clock
  echo "$upwards" >base/low/low.h
  if cmake --build build --target low >log 2>&1; then
    echo "The build let this pass: $upwards"
    exit 1
  fi
  grep -F "base/low/low.h: $upwards: this floor may use only base" log
done
