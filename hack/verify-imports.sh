#!/usr/bin/env bash
# Checks the import rules that docs/development/design.md and docs/development/testing.md explain.
set -euo pipefail
cd "$(dirname "$0")/.."

module=$(go list -m)
status=0

# The folders under pkg/, from the top. A package may import its own layer and those below it.
layers=(
  'ccmctl controller admission agent'
  'seed'
  'desired'
  'rollout takeover windows'
  'render component managedresource'
  'plan cloudconfig images release lifecycle providerazure'
  'apis agentapi utils'
)

# forbid RULE PACKAGES IMPORTS reads lines of a package and its imports. It reports each package that matches the
# expression PACKAGES, with its first import that matches IMPORTS.
forbid() {
  awk -v rule="$1" -v packages="$2" -v imports="$3" '
    $1 ~ packages {
      checked++
      for (i = 2; i <= NF; i++) if ($i ~ imports) { print $1 " imports " $i ", but " rule; broken++; break }
    }
    END {
      if (!checked) print "No package falls under the rule that " rule
      exit (broken || !checked)
    }' >&2 || status=1
}

# in_folders prints the expression for the packages in those folders under pkg/.
in_folders() {
  echo "^$module/pkg/($(xargs <<<"$*" | tr ' ' '|'))(/|$)"
}

for folder in pkg/*/; do
  if [[ " ${layers[*]} " != *" $(basename "$folder") "* ]]; then
    echo "$folder is in no layer. Add it to $0 and to docs/development/design.md." >&2
    status=1
  fi
done

transitive='{{.ImportPath}} {{join .Deps " "}}'
with_tests='{{.ImportPath}} {{join .Imports " "}} {{join .TestImports " "}} {{join .XTestImports " "}}'
pure="$(in_folders "${layers[@]:2:4}")|^$module/pkg/seed/reader$"

for os in linux windows; do
  dependencies=$(GOOS=$os go list -f "$transitive" ./...)
  for ((layer = 1; layer < ${#layers[@]}; layer++)); do
    forbid "imports run down the layers" "$(in_folders "${layers[layer]}")" "$(in_folders "${layers[@]:0:layer}")" <<<"$dependencies"
  done
  for program in ${layers[0]}; do
    forbid "no program imports another" "$(in_folders "$program")" "$(in_folders "${layers[0]/$program/}")" <<<"$dependencies"
  done
  forbid "the pure packages have no client" "$pure" \
    '^(k8s.io/client-go/(rest|kubernetes|dynamic)|sigs.k8s.io/controller-runtime/pkg/client)$' <<<"$dependencies"
  forbid "the pure packages stay clear of Gardener's heavy ones" "$pure" \
    '^github.com/gardener/gardener/(extensions/pkg/controller|pkg/utils/(gardener|managedresources|chart))$' <<<"$dependencies"
  forbid "the agent imports nothing of Gardener" "^$module/(pkg/agent|cmd/cloud-node-agent)(/|$)" \
    '^github.com/gardener/' <<<"$dependencies"

  imports=$(GOOS=$os go list -f "$with_tests" ./... | grep -v "^$module/test/")
  forbid "nothing outside test/ imports test/" . "^$module/test/" <<<"$imports"

  ((status == 0)) || break
done
exit $status
