#!/usr/bin/env bash
# usage: installed.sh SOURCE_DIR BUILD_DIR
set -euo pipefail
work=$(mktemp -d)
trap 'chmod -R u+w "$work" && rm -rf "$work"' EXIT
cd "$work"

cmake --install "$2" --prefix first >/dev/null
prefix="$work/moved here"
mv first "$prefix"
chmod -R a-w "$prefix"
touch installed
if find "$prefix" -type l -lname '/*' | grep .; then exit 1; fi # nothing leads back to the build

export PATH=$prefix/bin:$PATH XDG_CACHE_HOME=$work/cache
share=$prefix/share/warpglass
warpglass run "$share/examples/workloads/saxpy.cu" -- 1000 | grep -x PASS

mkdir mine
sed 's/guard & (sticky | last)/1'"'"'b0/' "$share/rtl/common/round_pkg.sv" >mine/round_pkg.sv
status=0
warpglass verify --op add.rn.f32 --set fp32.lanes=1 --rtl mine >/dev/null || status=$?
((status == 4))
warpglass synth delay_line --fpga none | grep '36 flip-flops'

cmake -S "$share/examples/library" -B client -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build client >/dev/null
client/one_fma | grep -F '31 * 2 + 0.5 = 62.5, after 5 clocks'

"$1/tests/package/toolkit.sh" "$1" "$prefix" -G Ninja -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_CUDA_ARCHITECTURES=native -DCMAKE_CUDA_RUNTIME_LIBRARY=Shared

if find "$prefix" -newer installed | grep .; then exit 1; fi # root could have written there
