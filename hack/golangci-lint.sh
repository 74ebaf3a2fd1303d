#!/usr/bin/env bash
# Usage: golangci-lint.sh VERSION ARGUMENT...
# Runs that version of golangci-lint, and first installs it beside the sandbox's servers if need be.
set -euo pipefail

version=$1
shift
dir=${SANDBOX_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/gardener-extension-azure-cloud-provider}/tools/golangci-lint-$version

if [[ ! -x $dir/bin/golangci-lint ]]; then
  echo "Installing golangci-lint $version" >&2
  if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$dir" --override-channels --channel=conda-forge --no-deps "golangci-lint=$version"
  else
    # Build the linter with this project's Go, because it refuses code for a newer Go than the one that built it.
    GOTOOLCHAIN=$(go env GOVERSION) GOOS='' GOBIN=$dir/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
  fi
fi

root=$(cd "$(dirname "$0")/.." && pwd -P)
# These four linters read the source of every dependency, which is too slow in the test modules. make vet runs govet's
# checks there.
if [[ $1 == run && $(pwd -P) != "$root" ]]; then
  set -- "$@" --disable=bodyclose,govet,staticcheck,unparam
fi

# Give each checkout its own cache. Cached findings contain absolute paths, so the findings of a deleted checkout would no
# longer match their exclusions, and would fail the run.
checkout=$(cksum <<<"$root" | cut -d' ' -f1)
export GOLANGCI_LINT_CACHE=${GOLANGCI_LINT_CACHE:-$dir/cache/$checkout}
exec "$dir/bin/golangci-lint" "$@"
