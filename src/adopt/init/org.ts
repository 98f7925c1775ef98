import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { gitEnvironment, runGit } from "../../git/command.js";
import { GateError } from "../../model/errors.js";
import { fileNames } from "../../policy/home.js";
import { originOf } from "../../policy/org/origin.js";
import { pinned } from "./pins.js";
import { isTaken, type Plan, settled } from "./plan.js";
import type { InitOptions } from "./repository.js";
import { template } from "./templates.js";
import { edited } from "./workflow-text.js";

/** What the example shows off, and no other org wants. */
const SAMPLES = [["policyUrl"], ["validators", "acme:licence"], ["allowedPlugins"], ["rollout"], ["exceptions"]];

/** `named` is the policy repository as `owner/repo[@branch]`. Without it, the folder's `origin` says. */
export async function planOrg(
  folder: string,
  named: string | undefined,
  { action, env }: Pick<InitOptions, "action" | "env">,
): Promise<Plan> {
  const root = resolve(folder);
  const reference = named ?? (await referenceOf(root, env));
  const [, name, owner, branch = "main"] = /^((\w[\w.-]*)\/[\w.-]+)(?:@(\w[\w./-]*))?$/.exec(reference) ?? [];
  if (name === undefined) {
    throw new GateError(
      "bad-repository",
      reference ? `${JSON.stringify(reference)} is not a repository's name.` : `${root} has no origin to name it by.`,
      "Name the policy repository, as in `steergate init --org acme/ci-policy`.",
    );
  }
  const managed = edited("org-policy/managed.yml", (document) => {
    for (const path of SAMPLES) document.deleteIn(path);
    document.set("managedBy", owner);
  });
  const texts = {
    "policy.yml": template("org-policy/policy.yml"),
    "managed.yml": managed,
    "action.yml": edited("org-policy/action.yml", (document) => document.set("name", `${owner} gate`)),
    ".github/workflows/ruleset.yml": template("org-policy/.github/workflows/ruleset.yml"),
    ".github/workflows/validate.yml": template("org-policy/.github/workflows/validate.yml"),
  };
  const filled = (text: string): string =>
    pinned(
      text.replace(/acme\/ci-policy(@main)?/g, (_sample, at) => (at ? `${name}@${branch}` : name)),
      action,
    );
  // policy.json stands in for policy.yml, since both together are an error.
  const twinOf = (path: string): string | undefined =>
    fileNames(path.replace(/\.yml$/, "")).find((twin) => isTaken(root, twin));
  return settled({
    root,
    found: [],
    files: Object.fromEntries(Object.entries(texts).map(([path, text]) => [twinOf(path) ?? path, filled(text)])),
    kept: [],
    todo: [
      "Edit policy.yml (defaults) and managed.yml (locks), and test them: steergate policy validate .",
      `Push these files to ${branch} in ${name}. Require reviews there, and the check "Validate".`,
      "If that repository is not public, open it to the organization: Settings > Actions > General > Access.",
      "Require .github/workflows/ruleset.yml in an organization ruleset: Require workflows to pass before merging.",
      "To send agents back to work, pass `steer-token` in that workflow. No policy under it may then have commands.",
      `Add \`extends: ${name}@${branch}\` to each repository's policy, so that local runs and hooks obey it too.`,
    ],
  });
}

async function referenceOf(root: string, env: NodeJS.ProcessEnv): Promise<string> {
  const { fullName } = existsSync(root) ? await originOf({ workspaceRoot: root, env }) : { fullName: undefined };
  if (fullName === undefined) return "";
  const branchOf = (ref: string): Promise<string> =>
    runGit(["symbolic-ref", "--short", ref], { cwd: root, env: gitEnvironment(env) }).then(
      (output) =>
        output
          .toString()
          .trim()
          .replace(/^origin\//, ""),
      () => "",
    );
  return `${fullName}@${(await branchOf("refs/remotes/origin/HEAD")) || (await branchOf("HEAD")) || "main"}`;
}
