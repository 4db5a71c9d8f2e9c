#!/usr/bin/env bash
# Usage: scripts/image.sh NAME ARCHIVE
# Builds the Dockerfile with buildah, as root, and writes the image to an archive. Nothing is pulled:
# the Go base image is made from this machine's toolchain, and the build uses this machine's module and build caches.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
buildah() { command buildah --root "$work/storage" --runroot "$work/run" --storage-driver vfs "$@"; }

go mod download
base=$(buildah from scratch)
root=$(buildah mount "$base")
mkdir -p "$root"/{bin,usr/local} && mkdir -m 1777 "$root/tmp"
cp -rL "$(go env GOROOT)" "$root/usr/local/go"
cp -L /bin/sh "$root/bin/sh"
ldd /bin/sh | grep -o '/[^ ]*' | xargs cp -L --parents -t "$root" /etc/ssl/certs/ca-certificates.crt
buildah config --env PATH=/usr/local/go/bin:/bin --env GOPROXY=off --env GOMODCACHE=/modules --env GOCACHE=/cache "$base"
buildah commit --quiet --rm "$base" "$(grep -om1 'golang:[^ ]*' Dockerfile)" >/dev/null

buildah build --quiet --pull-never --isolation chroot --platform "linux/$(go env GOARCH)" --tag "$1" --build-arg VERSION=test \
  --volume "$(go env GOMODCACHE):/modules" --volume "$(go env GOCACHE):/cache" . >/dev/null
rm -f "$2"
buildah push --quiet "$1" "docker-archive:$2:$1"
