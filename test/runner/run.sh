#!/usr/bin/env bash
# Lints every workflow, then runs the Action under act and against Gitea. Linux only.
set -euo pipefail
cd "$(dirname "$0")/../.."

for tool in act actionlint gitea node zizmor; do
  if [ ! -x "${STEERGATE_TOOLS:-/nonexistent}/$tool" ]; then
    echo "There is no $tool in STEERGATE_TOOLS. Run .ci/install-tools.sh FOLDER, and set STEERGATE_TOOLS=FOLDER/bin." >&2
    exit 2
  fi
done
STEERGATE_TOOLS=$(realpath "$STEERGATE_TOOLS")

mapfile -t workflows < <(grep -rlE --include='*.yml' --include='*.yaml' '^jobs:' .github examples | sort)
mapfile -t actions < <(find action.yml examples -name action.yml)
echo "Linting ${#workflows[@]} workflows."
"$STEERGATE_TOOLS/actionlint" "${workflows[@]}"
"$STEERGATE_TOOLS/zizmor" --offline --quiet --config .github/zizmor.yml "${workflows[@]}" "${actions[@]}" .github/dependabot.yml
STEERGATE_TOOLS="$STEERGATE_TOOLS" node_modules/.bin/jiti test/adopt/lint-init.ts

# Every start of act opens a socket towards a public address, so it gets a network with nothing but loopback.
namespace=(unshare --net)
[ "$(id -u)" -eq 0 ] || namespace+=(--user --map-current-user --keep-caps)
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
env -i HOME="$home" PATH="$PATH:/usr/sbin:/sbin" STEERGATE_TOOLS="$STEERGATE_TOOLS" NO_COLOR=1 "${namespace[@]}" \
  bash -c 'ip link set lo up && exec node_modules/.bin/vitest run --config test/runner/vitest.config.ts "$@"' bash "$@"
