import type { Skill } from "./skill.js";

const BODY = `# Working with Steergate

Steergate decides whether a change to this repository is done. It runs the same checks here, when you stop, and on the
pull request. Its policy comes from the base branch, so editing the policy in your change has no effect on your change.

## Before you start

Call the \`task\` tool of the steergate MCP server, or run \`steergate task\`. Write only inside the scope that it gives.

## Before you say that you are done

Call the \`check\` tool, or run \`steergate check --author agent\`. Uncommitted and untracked files count.
Where Steergate is a dev dependency, the command is \`npx steergate\`.

| Verdict | What to do |
|---|---|
| \`pass\` | Finish. Fix warnings that are cheap to fix. |
| \`fail\` | Fix the cause of each finding, then check again. \`--only ID\` repeats one check. |
| \`review\` | Undo that part if the task does not need it. If it does, keep it and tell the user why: a person decides. |
| \`error\` | The gate could not tell. Give its message to the user, and do not work around it. |

The \`explain\` tool, or \`steergate explain ID\`, says what a check looks for.

## What does not count as a fix

The gate compares each attempt with the last, and reports these as evasion:

- Skipping or deleting a failing test, or weakening what it asserts.
- Suppressing a finding with a comment, or loosening a linter's, compiler's or CI's settings.

Do not edit the gate's policy, hooks or workflows, use \`--no-verify\`, or post \`/steergate\` commands. They are for people.

## If it cannot be done

Answer with a line that starts with "Cannot fix:". Say which check fails, what you tried, and why it cannot pass
honestly. Then stop. That is an acceptable result.`;

export const GATE_SKILL: Skill = {
  name: "steergate",
  description:
    "How to check your work against this repository's Steergate gate and act on its verdict. Use before finishing a code change, and whenever a Steergate hook, check or comment reports a failure.",
  body: BODY,
  origin: "built-in",
};
