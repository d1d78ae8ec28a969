#!/usr/bin/env bash
# Runs the linters over the whole tree. Needs a configured build/, as scripts/test.sh leaves it.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

# The workloads and cases stay as they were published.
echo "clang-format" >&2
git ls-files -z '*.h' '*.cpp' '*.cu' '*.cuh' ':!examples/workloads' ':!tests/e2e/cases' |
  xargs -0 clang-format-19 --dry-run --Werror

echo "shellcheck" >&2
mapfile -t shell_scripts < <(git ls-files '*.sh')
shellcheck -x .ci/run examples/labs/check "${shell_scripts[@]}"

echo "verilator" >&2
for top in rtl/*/*_unit.sv; do
  folder=$(dirname "$top")
  verilator --lint-only -Wall --assert -y rtl/common -y "$folder" \
    rtl/common/*_pkg.sv "$folder"/*_pkg.sv "$top"
done

# clang-tidy spends most of its time on the libraries' headers, so it gets a few files that include
# all the sources, and every definition and include path of the build.
echo "clang-tidy" >&2
rm -rf build/lint && mkdir build/lint
batch() {
  git ls-files "${@:2}" | grep '\.cpp$' |
    awk '{ printf "#undef main\n#define main main%d\n#include \"%s\"\n", NR, $0 }' >"build/lint/$1.cpp"
}
# Files whose names clash are kept apart.
batch 1-software sw tools ':!sw/cudart/versions/cuda12.cpp'
batch 2-models base tb sc_models
batch 3-tests tests ':!tests/'{main.cpp,sw/ptx,fuzz,differential,tools/eval}
batch 4-compiler-tests tests/{sw/ptx,differential}
batch 5-more-tests tests/{tools/eval,fuzz}
batch 6-rest tests/main.cpp sw/cudart/versions/cuda12.cpp examples/own_dram \
  examples/labs/l2-replacement/solution examples/library
jq -r '.[].command | gsub("-isystem "; "-isystem")' build/compile_commands.json |
  while read -r command; do eval "printf '%s\n' $command"; done |
  grep -E '^-(D|I|isystem|std)' | sort -u >build/lint/compile_flags.txt
echo '-DWARPGLASS_PREFIX=""' >>build/lint/compile_flags.txt
printf '%s\0' build/lint/*.cpp |
  xargs -0 -n 1 -P "$(job_count)" clang-tidy-22 --quiet --config-file=.clang-tidy -p build/lint
