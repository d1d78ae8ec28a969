# shellcheck shell=bash
# What the other scripts share: the packages that Warpglass needs, and how to install and build.

# The names are the same on Debian 12 and 13.
build_packages=(g++ cmake ninja-build make pkg-config verilator libsystemc-dev libfmt-dev
  libcli11-dev libtomlplusplus-dev nlohmann-json3-dev libzstd-dev zlib1g-dev clang-19 libclc-19
  liblz4-dev libomp-19-dev libstb-dev)
# shellcheck disable=SC2034  # for the scripts that source this one
test_packages=("${build_packages[@]}" catch2 libmpfr-dev libosmesa6-dev gtkwave jq git)

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# install_missing PACKAGE...
install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. Going on, in the hope that you have the likes of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing with apt-get: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q)
  "${apt[@]}" update >&2 || true # one stale source must not stop the rest
  if ! "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2; then
    echo "Could not install them. As root, run this and then try again:" >&2
    echo "  apt-get update && apt-get install ${missing[*]}" >&2
    exit 1
  fi
}

# One for each core, and at most one for each GiB of memory.
job_count() {
  awk -v cores="$(nproc)" '/^MemTotal/ { gib = int($2 / 2^20 + 0.5) }
    END { print gib < 1 ? 1 : gib < cores ? gib : cores }' /proc/meminfo
}

configured() { [[ -f $root/build/CMakeCache.txt ]]; }

# configure [CMAKE_OPTION...]
configure() {
  configured || set -- -G Ninja "$@"
  cmake -S "$root" -B "$root/build" --log-level=WARNING "$@" >&2
}

# build TARGET...
build() { cmake --build "$root/build" --parallel "$(job_count)" --target "$@" >&2; }

# Every definition and include path of the build, one a line: enough to parse any of its files.
compile_flags() {
  jq -r '.[].command | gsub("-isystem "; "-isystem")' "$root/build/compile_commands.json" |
    while read -r command; do eval "printf '%s\n' $command"; done |
    grep -E '^-(D|I|isystem|std)' | sort -u
  echo '-DWARPGLASS_PREFIX=""'
}
