#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the tests. Arguments go to CTest.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_missing "${test_packages[@]}"
"$root/scripts/install-tools.sh"
configure -DWARPGLASS_TESTS=ON
build all
ctest --test-dir "$root/build" --parallel "$(job_count)" --output-on-failure "$@"
