#!/usr/bin/env bash
# Usage: [VERSION=v1.2.3] scripts/dist.sh [OS/ARCH...]
# Fills dist with an archive for each target, and their checksums. Each target's first build takes minutes.
set -euo pipefail
cd "$(dirname "$0")/.."

targets=("$@")
[[ $# -gt 0 ]] || targets=(linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64)
version=${VERSION:-$(git describe --tags --always --dirty)}

fail() {
  echo "dist: $1" >&2
  exit 2
}

[[ $version =~ ^[A-Za-z0-9._+-]+$ ]] || fail "VERSION names the archives, so it takes only letters, digits and ._+-"
command -v shasum >/dev/null || fail "the checksums need shasum, which comes with Perl; install it"
known=$(go tool dist list)
for target in "${targets[@]}"; do
  grep -qxF -- "$target" <<<"$known" || fail "$target is not a target; give OS/ARCH, such as linux/amd64"
  [[ $target != windows/* ]] || command -v zip >/dev/null || fail "the archive for $target needs zip; install it"
done

rm -rf dist
for target in "${targets[@]}"; do
  os=${target%/*} arch=${target#*/}
  name=unstick_${version}_${os}_${arch}
  echo "Building $name"
  mkdir -p "dist/$name"
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -tags grpcnotrace -trimpath -ldflags "-s -w -X main.version=$version" -o "dist/$name/" ./cmd/unstick
  cp -R README.md CHANGELOG.md CONTRIBUTING.md docs "dist/$name"
  if [[ $os == windows ]]; then
    (cd dist && zip -qr "$name.zip" "$name")
  else
    tar -C dist -czf "dist/$name.tar.gz" "$name"
  fi
  rm -r "dist/$name"
done

cd dist
shasum -a 256 unstick_* >checksums.txt
cat checksums.txt
