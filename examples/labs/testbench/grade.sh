# shellcheck shell=bash disable=SC2154
# One build holds every mutant, and +mutant=N on the bench's command line chooses one.
rtl=$(dirname "$(readlink -f "$(command -v warpglass)")")/../share/warpglass/rtl
mkdir "$scratch/rtl"
cp "$rtl"/core/{fp_fma,fma_unpack,fma_special}.sv "$scratch/rtl"
faults=()
while IFS=$'\t' read -r fault right wrong; do
  faults+=("$fault")
  file=$(grep -lF -e "$right" "$scratch"/rtl/{fp_fma,fma_*}.sv | sed -n 1p) ||
    { echo "the FMA no longer has: $right" && exit 2; }
  source=$(<"$file")
  echo "${source/"$right"/"(fp_fma.mutant == ${#faults[@]} ? ($wrong) : ($right))"}" >"$file"
done <"$lab/mutants.tsv"
# shellcheck disable=SC2016
sed -i '/^endmodule/i int mutant; initial if (!$value$plusargs("mutant=%d", mutant)) mutant = 0;' \
  "$scratch/rtl/fp_fma.sv"

cp "$work/bench.cpp" "$lab/fma.h" "$scratch"
verilator --cc --exe --build -Wno-fatal -Wno-lint --Mdir "$scratch/build" --top-module fp_fma \
  -CFLAGS -frounding-math -MAKEFLAGS OPT_GLOBAL=-O0 -y "$rtl/common" "$rtl"/common/*_pkg.sv \
  "$rtl/core/fp_pkg.sv" "$scratch"/rtl/*.sv "$scratch/bench.cpp" >/dev/null || exit 2

bench() { timeout 20 "$scratch/build/Vfp_fma" "+mutant=$1"; }
bench 0 || { echo "the bench fails the correct FMA" && exit 1; }
killed=0
for index in "${!faults[@]}"; do
  if bench $((index + 1)) >/dev/null 2>&1; then
    echo "survived: ${faults[index]}"
  else
    killed=$((killed + 1))
  fi
done
echo "$killed of ${#faults[@]} mutants killed"
((killed == ${#faults[@]}))
