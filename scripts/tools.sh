#!/usr/bin/env bash
# Usage: scripts/tools.sh PROGRAM...
# Installs those that are not on PATH from conda-forge into .tools, and fails if it cannot.
set -euo pipefail

prefix=$PWD/.tools
missing=()
packages=()
for program in "$@"; do
  command -v "$program" >/dev/null && continue
  missing+=("$program")
  case $program in
    kube-* | kubelet) packages+=(kubernetes-server=1.34.3) ;;
    kubectl) packages+=(kubernetes-client=1.34.3) ;;
    helm) packages+=(kubernetes-helm=4.2.0) ;;
    kustomize) packages+=(kustomize=5.8.1) ;;
    moto_server) packages+=(moto=5.1.22) ;;
    mcp) packages+=(mcp=1.28.1) ;;
    golangci-lint) packages+=(golangci-lint=2.12.2) ;;
    actionlint) packages+=(actionlint=1.7.12) ;;
    syft) packages+=(syft=1.44.0) ;;
    *) packages+=("$program") ;;
  esac
done
[[ ${#missing[@]} -eq 0 ]] && exit 0

if ! command -v micromamba >/dev/null; then
  echo "Not on PATH: ${missing[*]}. Install them, or install micromamba so that make can." >&2
  exit 1
fi

echo "Installing ${missing[*]} into .tools"
action=create
[[ -d $prefix/conda-meta ]] && action=install
micromamba "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}"
