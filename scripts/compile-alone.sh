#!/usr/bin/env bash
# usage: scripts/compile-alone.sh [FILE.cpp...]
# Checks the syntax of each C++ file on its own, since a unity build hides a missing #include.
# Needs a configured build/, as scripts/test.sh leaves it.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
compile_flags >"$work/flags"

# Most of the time would go on these headers. So those of them that a file includes, and no others,
# are precompiled, once for all the files that include the same ones.
compile_alone() {
  local file=$1 flags included header preamble='' pch
  mapfile -t flags <"$work/flags"
  local clang=(clang++-19 "${flags[@]}" -w)
  included=$("${clang[@]}" -M "$file" | tr ' ' '\n') || return
  for header in string algorithm functional memory filesystem fmt/format.h systemc tests/testing.h; do
    if grep -qE "(^|/)$header\$" <<<"$included"; then preamble+="#include <$header>"$'\n'; fi
  done
  pch=$work/$(cksum <<<"$preamble" | tr ' ' -)
  (
    flock 9
    [[ -f $pch.pch ]] && exit
    echo "$preamble" >"$pch.h"
    "${clang[@]}" -fpch-instantiate-templates -x c++-header "$pch.h" -o "$pch.pch"
  ) 9>"$pch.lock"
  "${clang[@]}" -include-pch "$pch.pch" -fsyntax-only "$file"
}
export -f compile_alone
export work

if (($# == 0)); then
  mapfile -t files < <(git ls-files '*.cpp' ':!examples' ':!tests/package' ':!tests/e2e/cases')
  set -- "${files[@]}"
fi
# shellcheck disable=SC2016  # the inner shell expands it
printf '%s\0' "$@" | xargs -0 -n 1 -P "$(job_count)" bash -c 'compile_alone "$0"'
