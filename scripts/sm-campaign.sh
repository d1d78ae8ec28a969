#!/usr/bin/env bash
# The long runs on the SM in RTL, which docs/sm/verification.md describes. Needs scripts/test.sh's build.
usage='usage: scripts/sm-campaign.sh (programs | kernels | cuda | faults | compare)...'
set -euo pipefail
export LC_ALL=C
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

warpglass=$root/build/bin/warpglass
two_sms=(--set chip.sms=2 --set chip.gpcs=1 --set launch.latency_cycles=0)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# measure PROGRAM [OPTION...]: prints its cycles, and its CPU seconds.
measure() {
  local TIMEFORMAT='%U %S'
  { time "$warpglass" run "${two_sms[@]}" --stats "$work/stats" "$@" &>"$work/log"; } 2>"$work/time" ||
    { cat "$work/log" >&2 && return 1; }
  echo "$(jq .totals.cycles "$work/stats") $(awk '{ print $1 + $2 }' "$work/time")"
}

compare() {
  local -A small=([saxpy]=4097 [sgemm]=33 [reduce]=2049 [bfs]=515 [histogram]=5003 [nbody]=67 [stencil_f64]=19)
  local name program
  for name in saxpy sgemm reduce bfs histogram nbody stencil_f64; do
    program=$work/$name
    "$warpglass" cc -o "$program" "$root/examples/workloads/$name.cu"
    # The small size goes first, so that what has to be verilated is not timed.
    echo "$name"
    measure "$program" -- "${small[$name]}"
    measure "$program" --rtl-sms all -- "${small[$name]}"
    measure "$program"
    measure "$program" --rtl-sms all
  done | paste - - - - - | awk '
    BEGIN { print "RTL over the model:  cycles, small  cycles, default   CPU time" }
    { small = 100 * ($4 / $2 - 1); full = 100 * ($8 / $6 - 1); slower = $9 / $7
      printf "%-20s %+12.1f%% %+15.1f%% %10.1f\n", $1, small, full, slower
      smalls += sqrt(small ^ 2); fulls += sqrt(full ^ 2); logs += log(slower) }
    END { printf "%-20s %12.1f%% %15.1f%% %10.1f\n", "mean", smalls / NR, fulls / NR, exp(logs / NR) }'
}

(($#)) || { echo "$usage" >&2 && exit 2; }
for part; do
  case $part in
    programs) "$warpglass" verify sm --count 10000000 ;;
    kernels)
      "$root/build/tests/differential_tester" --engine rtl --gpu gf100 --programs 10 --kernels 100 \
        -- --rtl-sms all "${two_sms[@]}"
      ;;
    cuda)
      REPEAT_ON_RTL_SMS=1 "$root/build/tests/e2e_tests" --filenames-as-tags \
        "$(printf '[#%s_test]~[footprint],' programs cuda_cases language runtime_rules host memory endings deadlock mistakes sass | sed 's/,$//')"
      ;;
    faults) "$root/build/tests/e2e_tests" '[sm-faults]' ;;
    compare) compare ;;
    *) echo "$usage" >&2 && exit 2 ;;
  esac
done
