#!/usr/bin/env bash
# Measures the simulator, without compiling the CUDA source. Each measure is a table for each chip:
#   speed    CPU time and peak memory on each engine, against GPGPU-Sim where ../shared has its times
#   threads  wall time on one thread over that on two, whose statistics must be the same
#   size     time an instruction, and memory, at ten times the work
#   start    wall time of a repeated run that stops at its first cycle
usage='usage: scripts/bench.sh [-g "gf100 gv100"] [-e "rtl model functional"]
                        [-m "speed threads size start"] [WORKLOAD...]'
set -euo pipefail
export LC_ALL=C
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

gpus="gf100 gv100" engines="rtl model functional" measures="speed threads size start"
while getopts g:e:m: option; do
  case $option in
    g) gpus=$OPTARG ;;
    e) engines=$OPTARG ;;
    m) measures=$OPTARG ;;
    *) echo "$usage" >&2 && exit 2 ;;
  esac
done
shift $((OPTIND - 1))
(($#)) || set -- saxpy sgemm reduce bfs histogram nbody stencil_f64 wmma_gemm
declare -A tenfold=([saxpy]=5242880 [sgemm]=352 [reduce]=2621440 [bfs]=163840
  [histogram]=10485760 [nbody]=3240 [stencil_f64]=810 [wmma_gemm]=560)

install_missing "${build_packages[@]}" time
configured || configure -DWARPGLASS_TESTS=OFF
build warpglass units
warpglass=$root/build/bin/warpglass
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# measure COMMAND...: prints its CPU seconds, peak MiB and wall seconds, or its output if it fails.
measure() {
  /usr/bin/time -o "$work/time" -f '%U %S %M %e' "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && return 1; }
  awk '{ print $1 + $2, $3 / 1024, $4 }' "$work/time"
}

# The peer's times are from a machine on which this yardstick took 1.38 s.
peer=$root/../shared/workloads/peer.tsv scale=1
if [[ ! -f $peer || $measures != *speed* ]]; then
  peer=/dev/null
elif [[ -x /usr/bin/python3 ]]; then
  scale=$(for _ in 1 2 3 4 5; do measure /usr/bin/python3 -c 'sum(range(10**8))'; done |
    sort -n | awk 'NR == 3 { print $1 / 1.38 }')
  echo "The peer's times are multiplied by $scale for this machine."
else
  echo "The peer's times are not rescaled: the yardstick needs the distribution's python3."
fi

for workload; do "$warpglass" cc -o "$work/$workload" "$root/examples/workloads/$workload.cu"; done

# simulate WORKLOAD [OPTION...]: prints its warp instructions, and then what `measure` does.
simulate() {
  local cost
  cost=$(measure "$warpglass" run --gpu "$gpu" --stats "$work/stats" "$work/$1" "${@:2}")
  echo "$(grep -m1 '"warp_instructions"' "$work/stats" | tr -dc 0-9) $cost"
}

# ratios HEADING: a table of its input, with the geometric mean of the first figures.
ratios() {
  awk -v heading="$gpu rtl: $1" 'BEGIN { print "\n" heading }
    { printf "%-18s %6.2f", $1, $2; sum += log($2); $1 = $2 = ""; print }
    END { printf "%-18s %6.2f\n", "geometric mean", exp(sum / NR) }'
}

speed() {
  for engine in $engines; do
    for workload; do echo "$workload $(simulate "$workload" --engine "$engine")"; done |
      awk -v gpu="$gpu" -v engine="$engine" -v scale="$scale" -f "$root/scripts/bench.awk" "$peer" -
  done
}

threads() {
  for workload; do
    one=$(simulate "$workload") && mv "$work/stats" "$work/one"
    two=$(simulate "$workload" --threads 2) && cmp "$work/stats" "$work/one" >&2
    echo "$workload $one $two" | awk '{ print $1, $5 / $9, "(" $5 " s, " $9 " s)" }'
  done | ratios "two threads against one"
}

size() {
  for workload; do
    echo "$workload $(simulate "$workload") $(simulate "$workload" -- "${tenfold[$workload]}")" |
      awk '{ printf "%s %f (%.0f MiB, %.0f MiB)\n", $1, $7 / $6 / ($3 / $2), $4, $8 }'
  done | ratios "time an instruction at ten times the size, against the default"
}

start() {
  for workload; do
    for _ in compile repeat; do # the limit is a fault
      /usr/bin/time -q -o "$work/time" -f "$workload %e" "$warpglass" run --gpu "$gpu" --max-cycles 1 \
        "$root/examples/workloads/$workload.cu" >/dev/null 2>&1 || true
    done
    cat "$work/time"
  done | ratios "seconds to the first cycle, and out again"
}

for gpu in $gpus; do
  runnable=()
  for workload; do [[ $workload == wmma_gemm && $gpu != gv100 ]] || runnable+=("$workload"); done
  for name in $measures; do
    case $name in
      speed) speed "${runnable[@]}" ;;
      threads) threads "${runnable[@]}" ;;
      size) size "${runnable[@]}" ;;
      start) start "${runnable[@]}" ;;
      *) echo "$usage" >&2 && exit 2 ;;
    esac
  done
done
