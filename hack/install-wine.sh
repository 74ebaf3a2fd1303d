#!/usr/bin/env bash
# Installs what `make test-windows` needs, if it is missing and apt can be used without a password.
set -euo pipefail

packages=(wine wine64 binutils-mingw-w64-x86-64)

if type wine wineserver x86_64-w64-mingw32-ld >/dev/null 2>&1; then
  exit 0
fi

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo --non-interactive "${as_root[@]}")

if [[ $(uname -m) != x86_64 ]] || ! type apt-get >/dev/null 2>&1 || ! "${as_root[@]}" true 2>/dev/null; then
  echo "The Windows tests need Linux on amd64, with Wine 8 or later and the MinGW linker. On Debian or Ubuntu:" >&2
  echo "  sudo apt-get install --no-install-recommends ${packages[*]}" >&2
  exit 1
fi

echo "Installing ${packages[*]}" >&2
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -qq --yes --no-install-recommends -o DPkg::Lock::Timeout=300 "${packages[@]}" >/dev/null
