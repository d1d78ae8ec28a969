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
  # Another unit's package would have constants that this one does not use.
  stem=${top%_unit.sv}
  verilator --lint-only -Wall --assert -y rtl/common -y "$(dirname "$top")" rtl/verilator.vlt \
    rtl/common/*_pkg.sv rtl/core/compare_pkg.sv "${stem%%[0-9]*}"*_pkg.sv "$top"
done
folders=()
for folder in rtl/*/ rtl/sm/*/; do folders+=(-y "$folder"); done
verilator --lint-only -Wall --assert "${folders[@]}" rtl/verilator.vlt rtl/common/*_pkg.sv \
  rtl/{core,sfu,dispatch,sm,sm/*}/*_pkg.sv rtl/sm/sm.sv
for block in multiplier adder align_shifter leading_zeros magnitude_adder; do
  verilator --lint-only -Wall --assert -y examples/structural "examples/structural/wg_$block.sv"
done

echo "each file alone" >&2
scripts/compile-alone.sh

# clang-tidy gets the build's own batches, and then the files that only other projects build.
echo "clang-tidy" >&2
tidy=(clang-tidy-22 --quiet --config-file=.clang-tidy)
jq -r '.[].file' build/compile_commands.json | sort -u |
  xargs -d '\n' -n 1 -P "$(job_count)" "${tidy[@]}" -p build --extra-arg=-Wno-error \
    --extra-arg=-Wno-unknown-warning-option
mapfile -t flags < <(compile_flags)
"${tidy[@]}" base/support/client/*.cpp examples/{library,labs/l2-replacement/solution}/*.cpp \
  -- "${flags[@]}"
