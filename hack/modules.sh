#!/usr/bin/env bash
# Prints the folder of every Go module in the project, the main one (".") first.
set -euo pipefail
cd "$(dirname "$0")/.."

echo .
find . \( -name '.?*' -o -name bin -o -name dist -o -name testdata \) -prune -o -path './*/go.mod' -print | sed 's|/go.mod$||' | sort
