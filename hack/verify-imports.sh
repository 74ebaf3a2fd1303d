#!/usr/bin/env bash
# Checks the import rules that docs/development.md explains.
set -euo pipefail
cd "$(dirname "$0")/.."

module=$(go list -m)
status=0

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

transitive='{{.ImportPath}} {{join .Deps " "}}'
direct='{{.ImportPath}} {{join .Imports " "}} {{join .TestImports " "}} {{join .XTestImports " "}}'
core="^$module/pkg/(images|release|cloudconfig|plan|component|render)(/|$)"

for os in linux windows; do
  dependencies=$(GOOS=$os go list -f "$transitive" ./...)
  forbid "the core has no client" "$core" \
    '^(k8s.io/client-go/(rest|kubernetes|dynamic)|sigs.k8s.io/controller-runtime/pkg/client)$' <<<"$dependencies"
  forbid "the core stays clear of Gardener's heavy packages" "$core" \
    '^github.com/gardener/gardener/(extensions/pkg/controller|pkg/utils/(gardener|managedresources|chart))$' <<<"$dependencies"
  forbid "the agent imports nothing of Gardener" "^$module/(pkg/agent|cmd/cloud-node-agent)(/|$)" \
    '^github.com/gardener/' <<<"$dependencies"

  imports=$(GOOS=$os go list -f "$direct" ./... | grep -v "^$module/test/")
  forbid "nothing outside test/ imports test/" . "^$module/test/" <<<"$imports"

  ((status == 0)) || break
done
exit $status
