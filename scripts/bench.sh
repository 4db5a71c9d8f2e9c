#!/usr/bin/env bash
# Usage: [SEED=1] scripts/bench.sh [SECTION...]
# Measures the sections that docs/contributing/benchmarks.md describes, or all of them, and ends with a table.
set -euo pipefail
cd "$(dirname "$0")/../test/bench"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The program is built as a release is.
export CGO_ENABLED=0
go build -tags grpcnotrace -trimpath -ldflags "-s -w" -o "$work/unstick" ../../cmd/unstick
go test -trimpath -tags long,grpcnotrace -c -o "$work/bench.test" .

# With CI set, a missing control plane fails the run instead of skipping it.
CI=true "$work/bench.test" -test.run '^TestTargets$' -test.v -unstick "$work/unstick" -sections "$*" ${SEED:+-seed "$SEED"}
