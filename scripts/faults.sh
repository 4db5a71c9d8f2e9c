#!/usr/bin/env bash
# Usage: [SEED=1] [RUNS=215] [ONLY=17,42] [WIDTH=16] scripts/faults.sh
# Plays the fault runs that docs/contributing/safety-tests.md describes. The last line gives the counts.
set -euo pipefail
cd "$(dirname "$0")/../test/faults"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go test -tags long -c -o "$work/faults.test" .

# With CI set, a missing control plane fails the runs instead of skipping them.
CI=true "$work/faults.test" -test.run '^Test(SeededRuns|AnIncidentGetsOnePullRequestThroughCrashesAndLostReplies|ReceiversAreToldOnceThroughCrashesAndLostReplies)$' \
  ${SEED:+-seed "$SEED"} ${RUNS:+-runs "$RUNS"} ${ONLY:+-only "$ONLY"} ${WIDTH:+-width "$WIDTH"}
