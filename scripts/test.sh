#!/usr/bin/env bash
# Usage: SLOW='PACKAGE...' scripts/test.sh PROGRAM...
# Runs the main end-to-end tests and all tests outside the SLOW packages. Then it names the PROGRAMs for want of which some could not run.
set -uo pipefail

# Most of a test with a control plane is waiting, so a few fit on each core.
status=0
# shellcheck disable=SC2046,SC2086 # Both are lists of packages.
go test -p 3 -parallel 3 -count=1 -timeout 30m $(go list ./... | grep -vxF "$(go list $SLOW)") || status=1
go test -parallel 3 -count=1 -run '^Test(AStuckPodIsFixedOnce|TheCommandLineFixesAndUndoes|CommandsThatFixNothing)' ./test/e2e || status=1

outcome=SKIPPED
[[ ${CI:-} == true ]] && outcome=FAILED
for program in "$@"; do
  command -v "$program" >/dev/null && continue
  case $program in
    chromium) advice="Install Chromium (on Debian: apt-get install chromium)" ;;
    prometheus-alertmanager) advice="Install Alertmanager under that name (on Debian: apt-get install prometheus-alertmanager)" ;;
    *) advice="Put it on PATH, or install micromamba so that make can fetch it from conda-forge" ;;
  esac
  echo "$outcome: the tests that need $program. $advice."
  [[ $outcome == FAILED ]] && status=1
done
exit "$status"
