import { stringify } from "yaml";
import type { Found } from "./detect.js";
import { YAML_STYLE } from "./workflow-text.js";

const HEAD = `# What a pull request must satisfy. The gate reads this file from the default branch, so an edit applies once
# it is merged. To try one first: steergate check --policy-from worktree

# Secrets, conflict markers, weakened tests, loosened config and more. \`steergate list\` shows them all.
preset: recommended

# Where a task may write. The label \`scope:docs\`, on an issue or a pull request, holds the change to these paths.
# scopes:
#   docs: ["docs/**", "*.md"]

# A person takes over after this many steers, or after this many in a row that brought no progress.
automation:
  maxValidationAttempts: 30
  maxStalledAttempts: 3

# If you are the only maintainer, this lets you accept findings on your own pull requests.
# waivers: { by: writer }
`;

const LEVELS = `# Change a level with on, off, fail, review or warn. \`steergate explain ID\` shows a validator's options.
# regression:suppressions: fail`;

const COMMANDS = `# The project's own checks. They run the pull request's code, so they belong in a job with no secrets.
# {report} is a temporary file, and {files} the changed files. \`findings\` leaves out the problems that were there before.`;

const OTHER_CI = `# Waits for your other CI, and tells the agent what failed there.
# The gate's job needs \`actions: read\` and \`statuses: read\` for it.`;

export interface PolicyChoices {
  entries: Found["entries"];
  /** What is offered is written as a comment. */
  commands: "on" | "offered";
  otherCi: "on" | "offered" | "absent";
}

export function policyText({ entries, commands, otherCi }: PolicyChoices): string {
  const written = (text: string, state: string): string => (state === "on" ? text : text.replace(/^/gm, "# "));
  const blocks = [
    LEVELS,
    Object.keys(entries).length > 0 && `${COMMANDS}\n${written(stringify(entries, YAML_STYLE).trimEnd(), commands)}`,
    otherCi !== "absent" && `${OTHER_CI}\n${written("external:checks: on", otherCi)}`,
  ];
  return `${HEAD}\nvalidators:\n${blocks
    .filter(Boolean)
    .join("\n\n")
    .replace(/^(?=.)/gm, "  ")}\n`;
}
