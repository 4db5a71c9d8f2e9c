#!/usr/bin/env bash
# Usage: scripts/test.sh PROGRAM...
# Runs every test, then names the PROGRAMs for want of which some could not run.
set -uo pipefail

# Most of a test with a control plane is waiting, so a few fit on each core.
go test -p 2 -parallel 3 -count=1 -timeout 30m ./...
status=$?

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
