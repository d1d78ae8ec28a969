#!/usr/bin/env bash
# tutorial.sh SOURCE_DIR BUILD_DIR: runs the tutorial's commands, in a stand-in for the clone.
set -euo pipefail
clone=$(mktemp -d)
trap 'cat "$clone/log"; rm -rf "$clone"' EXIT
cd "$clone"
ln -s "$1"/{examples,rtl} .
ln -s "$2" build

# .ci/run has run the quick start already. With no display, GTKWave's converter reads the waves.
mkdir scripts
ln -s /bin/true scripts/quickstart.sh
gtkwave() { grep -q s4_instruction "$1" && fst2vcd "${1%.gtkw}.fst" | grep -c FFMA; }

# shellcheck disable=SC1090,SC2016
source <(sed -n '/^```sh$/,/^```$/{/^```/!p}' "$1/docs/tutorial.md") >log 2>&1
[[ $(grep -c '^exit status 4$' log) == 2 && -s nbody.html ]]
grep -q '^FAIL$' log
grep -q '"outcome":"failed".*"program_status":1,.*mine/fp_fma.sv' nbody.html
grep -q 'approximate fp32: .* by at most 1 ulp' log
