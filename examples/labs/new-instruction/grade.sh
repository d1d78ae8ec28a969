# shellcheck shell=bash disable=SC2154
grep -q '^+OPCODE(ISAD' "$work/isad.patch" || { echo "the patch adds no opcode ISAD" && exit 1; }

cd "$lab/../../.." || exit
cp -r CMakeLists.txt base cmake docs examples rtl sc_models sw tb tools "$scratch"
cd "$scratch" || exit
git apply -C1 --exclude='docs/*' --exclude='tests/*' "$work/isad.patch" || exit 2
# It runs very little, so it is not optimised.
cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-w -DWARPGLASS_TESTS=OFF >/dev/null || exit 2
for target in isa_tables warpglass; do
  cmake --build build --target $target >build.log || { tail -n 40 build.log && exit 2; }
done

build/bin/warpglass disasm "$lab/sad.cu" | grep ISAD || { echo "sad.cu has no ISAD" && exit 1; }
build/bin/warpglass verify int32 --gpu gf100 --count 200000 | tail -n 8
build/bin/warpglass run "$lab/isad.sass" || exit
build/bin/warpglass run --max-cycles 1000000 "$lab/sad.cu"
