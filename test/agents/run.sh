#!/usr/bin/env bash
# Drives real agents through the hooks, against a scripted model. Linux only.
# usage: run.sh [codex|gemini|opencode]...
# AGENTS_DIR names a folder in which to keep the agents (about 1 GB) between runs.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
agents=${AGENTS_DIR:-$work/agents}
hosts=("$@")
[ $# -gt 0 ] || hosts=(codex gemini opencode)

declare -A packages=(
  [codex]=@openai/codex@0.177.4
  [gemini]=@google/gemini-cli@0.72.0
  [opencode]=opencode-ai@1.19.5
)
for host in "${hosts[@]}"; do
  package=${packages[$host]:?"$host is not one of: ${!packages[*]}"}
  npm ls --prefix "$agents" "$package" >/dev/null 2>&1 ||
    npm install --prefix "$agents" --save-exact --ignore-scripts --no-audit --no-fund --loglevel=error "$package"
done

# The agents get no network but loopback, nothing of this shell's environment, and an empty home.
# With process ids of their own, whatever they leave running ends with them.
path=$(dirname "$(command -v node)"):/usr/sbin:/usr/bin:/sbin:/bin
env -i PATH="$path" unshare --map-root-user --net --pid --fork --mount-proc \
  sh -c 'ip link set lo up && exec node "$@"' sh "$here/drive.mjs" "$agents" "$work" "${hosts[@]}"
