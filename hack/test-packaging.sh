#!/usr/bin/env bash
# Builds this machine's programs from a git clone, with `make dist` and with `go install`, removes the clone, and runs
# them. It also checks the Dockerfile, as far as that is possible without building an image.
set -euo pipefail
cd "$(dirname "$0")/.."
export CGO_ENABLED=0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
version=$(<VERSION)
os=$(go env GOOS) arch=$(go env GOARCH)
fail() { echo "Error: $*" >&2 && exit 1; }

# Commit the work tree to a scratch repository, so that the clone has the uncommitted changes but no ignored files.
snapshot() { git --git-dir="$scratch/origin" --work-tree=. -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false "$@"; }
git init --quiet --bare "$scratch/origin"
snapshot add --all
snapshot commit --quiet --no-verify --message=Snapshot
git clone --quiet "$scratch/origin" "$scratch/clone"
cp example/shoots/windows-1-34.yaml "$scratch/shoot.yaml"
cd "$scratch/clone"

grep -Eq '^(replace|exclude)\b' go.mod && fail "go install refuses a go.mod with replace or exclude."
grep -q "golang:$(go list -m -f '{{.GoVersion}}') " Dockerfile || fail "The Dockerfile's Go differs from that of go.mod."
mkdir "$scratch/context"
sed -n 's/^!//p' .dockerignore | while read -r path; do cp -R "$path" "$scratch/context"; done
go -C "$scratch/context" list -deps ./cmd/gardener-extension-* >/dev/null || fail ".dockerignore leaves out something that the images need."

make --no-print-directory dist PLATFORMS="$os/$arch" DIST_FLAGS=
mv dist "$scratch/dist"
programs=()
for file in "$scratch"/dist/*-"$version-$os-$arch"; do programs+=("$(basename "$file" "-$version-$os-$arch")"); done
# Use the same flags as make dist, so that both builds share the build cache.
GOBIN=$scratch/installed go install -ldflags='-s -w' "${programs[@]/#/./cmd/}"

charts=$(for file in charts/*/Chart.yaml; do basename "$(dirname "$file")"; done)
cd "$scratch"
rm -rf clone context

for program in "${programs[@]}"; do
  for path in "dist/$program-$version-$os-$arch" "installed/$program"; do
    if [[ $program == ccmctl ]]; then
      printed=$("$path" version)
      # Rendering needs all that is embedded: the image vector and the CRDs.
      rendered=$("$path" render -f shoot.yaml)
      [[ $rendered == *volumesnapshots.snapshot.storage.k8s.io* ]] || fail "$path renders no snapshot CRDs."
    else
      printed=$("$path" --version)
    fi
    [[ $printed == *"$version" ]] || fail "$path prints $printed, but VERSION holds $version."
  done
done

cd dist
for chart in $charts; do
  metadata=$(tar -xzOf "$chart-${version#v}.tgz" "$chart/Chart.yaml")
  grep -qxF "appVersion: $version" <<<"$metadata" || fail "Chart $chart does not carry $version."
done
if command -v sha256sum >/dev/null; then sha256sum --check --quiet SHA256SUMS; else shasum -a 256 --check --quiet SHA256SUMS; fi
(($(find . -type f | wc -l) == $(wc -l <SHA256SUMS) + 1)) || fail "SHA256SUMS does not cover every file."
echo "From make dist and from go install, outside the checkout: ${programs[*]}"
