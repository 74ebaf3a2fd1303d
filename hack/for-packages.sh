#!/usr/bin/env bash
# Usage: for-packages.sh 'PATTERN...' COMMAND...
# Runs the command on the packages that match, in whichever module they lie; "./..." means all modules. It then runs
# it again with GOOS=windows on those that have files which only Windows compiles.
set -euo pipefail
cd "$(dirname "$0")/.."

read -ra patterns <<<"$1"
shift
modules=$(hack/modules.sh)

module_of() {
  local module found=.
  for module in $modules; do
    [[ $1/ == "$module"/* ]] && found=$module
  done
  echo "$found"
}

files() {
  local line='{{$.Dir}}{{"\t"}}{{println .}}'
  go list -e -f "{{range .GoFiles}}$line{{end}}{{range .TestGoFiles}}$line{{end}}{{range .XTestGoFiles}}$line{{end}}" "$@" 2>/dev/null | sort
}

status=0
for module in $modules; do
  selected=()
  for pattern in "${patterns[@]}"; do
    if [[ $pattern == ./... ]]; then
      # A module may only pin tools, and have no package.
      [[ -z $(find "$module" -name '*.go' -print -quit) ]] || selected+=(./...)
    elif [[ $(module_of "$pattern") == "$module" ]]; then
      selected+=(".${pattern#"$module"}")
    fi
  done
  ((${#selected[@]})) || continue

  pushd "$module" >/dev/null
  echo "In $module: ${selected[*]}"
  "$@" "${selected[@]}" || status=1

  windows=()
  while read -r dir; do
    windows+=(".${dir#"$PWD"}")
  done < <(comm -13 <(files "${selected[@]}") <(GOOS=windows files "${selected[@]}") | cut -f1 | uniq)
  if ((${#windows[@]})); then
    echo "In $module, for Windows: ${windows[*]}"
    GOOS=windows "$@" "${windows[@]}" || status=1
  fi
  popd >/dev/null
done
exit $status
