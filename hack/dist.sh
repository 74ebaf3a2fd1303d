#!/usr/bin/env bash
# Usage: dist.sh FOLDER REGISTRY OS/ARCH...
# Writes the programs that fit each platform, the charts, the registrations and their checksums to FOLDER.
# With PUBLISH_ON set to a base image, it also pushes the images and the charts, and the registrations name their digests.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=$1 registry=$2
shift 2

programs_for() {
  case $1 in
    linux/*) echo ccmctl gardener-extension-azure-cloud-provider gardener-extension-azure-cloud-provider-admission ;;
    darwin/*) echo ccmctl ;;
    windows/*) echo ccmctl cloud-node-agent ;;
    *) echo "PLATFORMS: $1 is not linux/ARCH, darwin/ARCH or windows/ARCH." >&2 && return 2 ;;
  esac
}

package=(go run ./hack/packager -dist "$folder" -registry "$registry")
[[ -z ${PUBLISH_ON+set} ]] || package+=(-publish -base-image "$PUBLISH_ON")

# Check the arguments first, so that a mistake is reported before the long builds.
for platform; do programs_for "$platform" >/dev/null; done
"${package[@]}" -dry-run "$@"

for platform; do
  os=${platform%/*} arch=${platform#*/}
  for program in $(programs_for "$platform"); do
    file=$program-$(<VERSION)-$os-$arch$(GOOS=$os go env GOEXE)
    echo "Building $file" >&2
    # shellcheck disable=SC2086 # DIST_FLAGS is a list of words.
    CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build ${DIST_FLAGS-} -ldflags='-s -w' -o "$folder/$file" "./cmd/$program"
  done
done
"${package[@]}" "$@"

cd "$folder"
sha256=(sha256sum)
command -v sha256sum >/dev/null || sha256=(shasum -a 256)
find . -type f ! -name SHA256SUMS | cut -c3- | LC_ALL=C sort | tr '\n' '\0' | xargs -0 "${sha256[@]}" >SHA256SUMS
