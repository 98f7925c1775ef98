import * as z from "zod/mini";
import {
  AGENT_PATHS,
  type Change,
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
  withLocalUses,
} from "../../src/sdk/builtin.js";

const CI_FILE = /^(\.(github|gitea|forgejo)\/workflows\/[^/]+|.+\/action|\.gitlab-ci|\.pre-commit-config)\.ya?ml$/;
/** The name covers the Action and the CLI; the inputs cover a fork or a wrapper under another name. */
const RUNS_THE_GATE = /^[^#\n]*(steergate|steer-token|org-policy|shard-reports)/im;
/** Often symbolic links, or inside a folder that is one. Finding every link would take a listing of the whole tree. */
const OFTEN_LINKED = [
  ...["yml", "yaml", "json", "jsonc"].map((extension) => `.steergate/policy.${extension}`),
  ...["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".cursorrules", ".github/copilot-instructions.md"],
  ...[".claude/settings.json", ".mcp.json"],
];
const BYTE_ORDER_MARK_BYTES = 3;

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
    const links = await changedThroughLinks(change);
    const findings: Finding[] = [];
    for (const file of change.files) {
      const link = links.get(file);
      const paths = link === undefined ? pathsOf(file) : [...pathsOf(file), link];
      const kind =
        kinds.find(({ matches }) => paths.some(matches)) ??
        (paths.some((path) => CI_FILE.test(path)) && (await runsTheGate(file, change))
          ? { rule: "gate-workflow", what: "runs the gate", matches: undefined }
          : undefined);
      if (kind === undefined) continue;
      const moved = file.oldPath === undefined ? "This file" : `This file, moved from ${file.oldPath},`;
      const subject =
        link && !pathsOf(file).some((path) => kind.matches?.(path)) ? `This file, linked with ${link},` : moved;
      const message = `${subject} ${kind.what}. Undo the change unless the task asks for it; if it does, a maintainer must accept it.`;
      findings.push({ path: file.path, rule: kind.rule, message });
    }
    return resultOf(findings, {
      clean: "No protected file changed.",
      found: `${count(findings.length, "protected file")} changed.`,
    });
  },
});

/** The changed files that alter what one of those paths reads as, each with that path. */
async function changedThroughLinks({ files, read }: Change): Promise<Map<ChangedFile, string>> {
  const links = new Map<ChangedFile, string>();
  const changed = new Set(files.flatMap(pathsOf));
  const follow = async (link: string): Promise<void> => {
    if (changed.has(link)) return;
    const [before, after] = await Promise.all([read("base", link), read("head", link)]);
    if (before === after) return;
    const [side, text] = after === undefined ? (["base", before] as const) : (["head", after] as const);
    const bytes = Buffer.byteLength(text ?? "");
    for (const file of files) {
      const couldHoldIt = Math.abs((side === "head" ? file.size : file.oldSize) - bytes) <= BYTE_ORDER_MARK_BYTES;
      const isTarget = couldHoldIt && (await file.read(side)) === text;
      if (isTarget || link.startsWith(`${file.path}/`)) links.set(file, link);
    }
  };
  await Promise.all(OFTEN_LINKED.map(follow));
  return links;
}

/** Itself, or through an action or a workflow of this repository. */
async function runsTheGate({ path, oldPath = path }: ChangedFile, { read }: Change): Promise<boolean> {
  const sides = await Promise.all([
    withLocalUses([oldPath], (used) => read("base", used)),
    withLocalUses([path], (used) => read("head", used)),
  ]);
  return sides.some((files) => [...files.values()].some((text) => RUNS_THE_GATE.test(text)));
}
