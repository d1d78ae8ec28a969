#!/usr/bin/env bash
# Installs what `warpglass synth` and `warpglass prove` run. What the distribution lacks goes into a
# folder of the user's own, at pinned versions, since gate counts change from one to the next.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

yosys_version=0.69
nextpnr_version=0.11.1
tools=${XDG_DATA_HOME:-$HOME/.local/share}/warpglass/tools

if ((EUID == 0)) && [[ -n ${SUDO_USER:-} ]]; then
  echo "Under sudo, $tools is filled for root. Run this again as $SUDO_USER." >&2
fi

mkdir -p "$tools/bin"
exec 9>"$tools/lock"
flock 9

# A tool appears in bin/ only once it has run, so an installation that was cut short is done again.
# So is one that no longer runs, as after an upgrade of Python.
# lacks TOOL VERSION
lacks() { ! grep -sqxF "# $2" "$tools/bin/$1" || ! "$tools/bin/$1" --version &>/dev/null; }

# publish TOOL VERSION PROGRAM
publish() {
  printf '#!/usr/bin/env bash\n# %s\nYOWASP_CACHE_DIR=%q exec %q "$@"\n' "$2" "$tools/compiled" "$3" \
    >"$tools/new"
  chmod +x "$tools/new"
  "$tools/new" --version >&2 || return # WebAssembly is compiled now, which takes a minute or two
  mv "$tools/new" "$tools/bin/$1"
}

# from_pypi TOOL VERSION
from_pypi() {
  echo "Installing $1 $2 from PyPI into $tools" >&2
  # The distribution's Python is the one that has python3-venv.
  (install_missing python3-venv) &&
    PATH=/usr/bin:$PATH python3 -m venv --clear "$tools/$1" &&
    "$tools/$1/bin/pip" install --quiet --disable-pip-version-check "yowasp-$1==$2.*" >&2 &&
    publish "$1" "$2" "$tools/$1/bin/yowasp-$1"
}

if lacks yosys $yosys_version; then
  rm -rf "$tools/yosys" "$tools/bin/yosys-abc"
  if command -v micromamba >/dev/null; then
    echo "Installing yosys $yosys_version from conda-forge into $tools" >&2
    micromamba create --quiet --yes --prefix "$tools/yosys" --override-channels \
      --channel conda-forge "yosys=$yosys_version" >&2
    ln -s "$tools/yosys/bin/yosys-abc" "$tools/bin/yosys-abc"
    publish yosys $yosys_version "$tools/yosys/bin/yosys"
  else
    install_missing berkeley-abc
    ln -s "$(command -v berkeley-abc)" "$tools/bin/yosys-abc" # that build has no ABC of its own to run
    from_pypi yosys $yosys_version
  fi
fi

# That is all that `prove` needs. Each of the others serves one part of `synth`.
without() { echo "Going on without $1." >&2; }
(install_missing opensta qflow-tech-osu018) || without "OpenSTA: synth needs --liberty none"
(install_missing nextpnr-ice40) || without "a router for ice40"

# Debian 13 has this one; Debian 12 and conda-forge do not.
if lacks nextpnr-ecp5 $nextpnr_version; then
  rm -f "$tools/bin/nextpnr-ecp5"
  if ! apt-cache show nextpnr-ecp5 2>/dev/null | grep '^Version' >/dev/null ||
    ! (install_missing nextpnr-ecp5); then
    from_pypi nextpnr-ecp5 $nextpnr_version || without "a router for ecp5"
  fi
fi
