import { GateError } from "../../model/errors.js";

export const PLACEHOLDER = "OWNER/steergate@v1";

/** A release of each action that a template uses, as its commit and its tag. */
const PINS: Readonly<Record<string, string>> = {
  "actions/checkout": "3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1",
  "actions/download-artifact": "3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1",
  "actions/setup-go": "b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0",
  "actions/setup-node": "820762786026740c76f36085b0efc47a31fe5020 # v7.0.0",
  "actions/setup-python": "5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0",
  "actions/upload-artifact": "bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0",
  "oven-sh/setup-bun": "0c5077e51419868618aeaa5fe8019c62421857d6 # v2.2.0",
};

export function checkAction(action: string): void {
  if (/^\w[\w.-]*\/[\w.-]+@\w[\w./-]*$/.test(action)) return;
  throw new GateError(
    "bad-action",
    `--action is ${JSON.stringify(action)}.`,
    "Write it as OWNER/steergate@REF, where REF is a commit's full id, a tag or a branch.",
  );
}

/** Names the gate's own action, and pins every other. What cannot be pinned from here is marked for zizmor. */
export function pinned(workflow: string, action: string): string {
  const [repository, ref] = action.split("@");
  return workflow
    .replaceAll(PLACEHOLDER, action)
    .replace(/repository: OWNER\/steergate(\s+)ref: v1/, `repository: ${repository}$1ref: "${ref}"`)
    .replace(/(?<=uses: )([^\s@]+)(?:@(\S+))?$/gm, (used, name: string, version = "") => {
      if (PINS[name]) return `${name}@${PINS[name]}`;
      return /^[0-9a-f]{40}$/.test(version) ? used : `${used} # zizmor: ignore[unpinned-uses]`;
    })
    .replace(
      /(?<=\$\{\{ secrets\.\w+ \}\}).*/g,
      " # zizmor: ignore[secrets-outside-env] every pull request's job would need the environment",
    );
}
