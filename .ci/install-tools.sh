#!/usr/bin/env bash
# Installs what `npm run test:runner` needs into a folder. Then set STEERGATE_TOOLS to its bin/.
set -euo pipefail

if [ $# -ne 1 ]; then
  echo "Usage: $0 FOLDER" >&2
  exit 2
fi
if ! command -v micromamba >/dev/null; then
  echo "micromamba is not on PATH. Install it, or set STEERGATE_TOOLS to a folder with act, gitea, actionlint, zizmor and Node 24." >&2
  exit 2
fi

micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge \
  act=0.2.87 actionlint=1.7.12 gitea=1.25.5 nodejs=24 zizmor=1.23.1
