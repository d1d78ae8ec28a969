#!/usr/bin/env bash
# Runs both set-up commands on the committed tree in a clean Debian root, which debootstrap makes.
# usage: sudo scripts/clean-root.sh 12|13 [FOLDER]
# The root is removed afterwards, unless it is given as FOLDER. MIRROR names another Debian mirror.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

case ${1-} in
  12) suite=bookworm ;;
  13) suite=trixie ;;
  *) echo "usage: $0 12|13 [FOLDER]" >&2 && exit 2 ;;
esac
((EUID == 0)) || { echo "$0: debootstrap and chroot need root" >&2 && exit 2; }
system=${2-}
if [[ -z $system ]]; then
  system=$(mktemp -d)
  trap 'rm -rf --one-file-system "$system"' EXIT
elif [[ -e $system ]]; then
  echo "$system exists; a clean root needs a new folder" >&2 && exit 2
fi

install_missing debootstrap git
debootstrap --variant=minbase "$suite" "$system" "${MIRROR:-http://deb.debian.org/debian}"
chmod 755 "$system"
cp /etc/hosts "$system/etc/hosts"
git -c safe.directory='*' clone --quiet "$root" "$system/warpglass"

# The mounts live in a namespace of their own, and end with it.
unshare --mount bash -e -s "$system" <<'INSIDE'
mount -t proc proc "$1/proc"
mount --rbind /dev "$1/dev"
chroot "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin ${http_proxy:+"http_proxy=$http_proxy"} \
  bash -c 'cd /warpglass && scripts/quickstart.sh && scripts/test.sh' </dev/null
INSIDE
echo "Both commands pass on Debian $1."
