import * as z from "zod/mini";
import {
  AGENT_PATHS,
  type ChangedFile,
  count,
  defineValidator,
  described,
  type Finding,
  GATE_PATHS,
  OWNER_PATHS,
  pathMatcher,
  pathsOf,
  resultOf,
} from "../../src/sdk/builtin.js";

const CI_FILE =
  /^(\.(github|gitea|forgejo)\/(workflows\/[^/]+|actions\/.+\/action)|\.gitlab-ci|\.pre-commit-config)\.ya?ml$/;
/** The name covers the Action and the CLI; the inputs cover a fork or a wrapper under another name. */
const RUNS_THE_GATE = /^[^#\n]*(steergate|steer-token|org-policy|shard-reports)/im;

export default defineValidator({
  id: "boundary:protected-paths",
  description: "A person sees every change to the gate, its workflows, CODEOWNERS and agents' instructions",
  options: z.strictObject({
    paths: described(z._default(z.array(z.string().check(z.minLength(1))), []), "More globs to protect."),
  }),
  async run({ change, options, policy }) {
    const kinds = [
      { rule: "agent-file", what: "instructs or guards coding agents", matches: pathMatcher(AGENT_PATHS) },
      { rule: "gate-file", what: "is part of the gate", matches: pathMatcher([...GATE_PATHS, ...policy.ownPaths]) },
      { rule: "code-owners", what: "decides who must review", matches: pathMatcher(OWNER_PATHS) },
      { rule: "listed", what: "is protected by the policy", matches: pathMatcher(options.paths) },
    ];
    const findings: Finding[] = [];
    for (const file of change.files) {
      const paths = pathsOf(file);
      const kind =
        kinds.find(({ matches }) => paths.some(matches)) ??
        (paths.some((path) => CI_FILE.test(path)) && (await runsTheGate(file))
          ? { rule: "gate-workflow", what: "runs the gate" }
          : undefined);
      if (kind === undefined) continue;
      const subject = file.oldPath === undefined ? "This file" : `This file, moved from ${file.oldPath},`;
      const message = `${subject} ${kind.what}. Undo the change unless the task asks for it; if it does, a maintainer must accept it.`;
      findings.push({ path: file.path, rule: kind.rule, message });
    }
    return resultOf(findings, {
      clean: "No protected file changed.",
      found: `${count(findings.length, "protected file")} changed.`,
    });
  },
});

async function runsTheGate(file: ChangedFile): Promise<boolean> {
  const sides = await Promise.all([file.read("base"), file.read("head")]);
  return sides.some((text) => text !== undefined && RUNS_THE_GATE.test(text));
}
