#!/usr/bin/env bash
# usage: core_file.sh SOURCE_DIR
set -euo pipefail
cd "$1"
diff <(grep -o 'rtl/.*\.sv' warpglass.core | sort) <(find rtl -name '*.sv' | sort)
