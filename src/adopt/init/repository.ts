import { textOf } from "../../../validators/shared/documents/values.js";
import { gateFaults, modeOfStep, runsTheGate, stepsIn } from "../../action/workflow-steps.js";
import { readWorkflow } from "../../action/workflow-yaml.js";
import { splitNul } from "../../git/command.js";
import type { Repository } from "../../git/repository.js";
import { GateError } from "../../model/errors.js";
import { count } from "../../model/text.js";
import { folderSource } from "../../policy/folder-source.js";
import type { Scratch } from "../../process/scratch.js";
import { alwaysGuarded, askForOwners, readCodeOwners } from "../codeowners.js";
import { executing, isOn, POLICY_PATHS, rulesWithoutPlugins } from "../rules.js";
import { parseWorkflow } from "../workflows.js";
import { workflowsOnDisk } from "../workflows-on-disk.js";
import { detect, NOTHING_FOUND } from "./detect.js";
import { pinned } from "./pins.js";
import { isTaken, type Plan, settled } from "./plan.js";
import { policyText } from "./policy-text.js";
import { template } from "./templates.js";
import { oneStep, twoJobs } from "./workflow-text.js";

export const CHECKS = ["commands", "ci", "none"] as const;

export interface InitOptions {
  action: string;
  /** What judges a change, besides the preset. */
  checks: (typeof CHECKS)[number];
  refresh: boolean;
  env: NodeJS.ProcessEnv;
}

const POLICY = ".steergate/policy.yml";
const GATE = ".github/workflows/steergate.yml";
const REFRESH = ".github/workflows/steergate-refresh.yml";
const NO_COMMANDS = `no command of Node, Python, Go or Rust. Add your own to ${POLICY}: see Steergate's docs/commands.md`;
const OTHER_CI = [".circleci/config.yml", ".buildkite", ".travis.yml", "Jenkinsfile", "azure-pipelines.yml"];

export async function planRepository(repository: Repository, options: InitOptions, scratch: Scratch): Promise<Plan> {
  const { root, bare } = repository.layout;
  if (bare) throw new GateError("no-worktree", `${root} has no files checked out.`, "Run this in a clone.");
  const { action, checks, env } = options;
  const source = folderSource(root, scratch);
  const workflows = await workflowsOnDisk(root, source);
  const gateSteps = stepsIn(workflows).filter(runsTheGate);
  const gates = gateSteps.filter((step) => modeOfStep(step) !== "refresh");
  // Another repository's action may run it, or the file may not parse.
  const named = [...workflows]
    .filter(([, text]) => /^steergate$/i.test(textOf(readWorkflow(text).root.name)))
    .map(([path]) => path);
  const hasGate = gates.length > 0 || named.length > 0 || isTaken(root, GATE);
  const ci = [
    ...[...workflows]
      .filter(
        ([path, text]) => !named.includes(path) && !gateSteps.some((step) => step.path === path) && testsChanges(text),
      )
      .map(([path]) => path),
    ...OTHER_CI.filter((path) => isTaken(root, path)),
  ];
  const listing = await repository.git(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const found = checks === "commands" ? await detect(source, splitNul(listing)) : NOTHING_FOUND;
  const ids = Object.keys(found.entries);

  const ownPolicy = POLICY_PATHS.find((path) => isTaken(root, path));
  const rules =
    ownPolicy && !hasGate ? await rulesWithoutPlugins({ source, root, env, inputs: {}, scratch }) : undefined;
  // A workflow that is already there may lack the set-up steps, or hold a token that commands must not meet.
  const commands = hasGate ? "offered" : "on";
  const otherCi = checks === "ci" ? "on" : ci.length > 0 ? "offered" : "absent";
  const executes = rules ? executing(rules, { orUnknown: true }).length > 0 : ids.length > 0;
  const readsChecks = checks === "ci" || (rules !== undefined && isOn(rules, "external:checks"));

  const files: Plan["files"] = {};
  if (!ownPolicy) files[POLICY] = policyText({ entries: found.entries, commands, otherCi });
  if (!hasGate)
    files[GATE] = pinned(
      executes ? twoJobs(found.steps, readsChecks, isTaken(root, ".gitmodules")) : oneStep(readsChecks),
      action,
    );
  if (!hasGate && options.refresh && gates.length === gateSteps.length) {
    files[REFRESH] = pinned(template("workflows/refresh.yml"), action);
  }

  const owners = await readCodeOwners(source);
  const owned = owners && [GATE, POLICY, ...alwaysGuarded(owners)].every((path) => owners.lineFor(path));
  const ignored = await ignoredAmong(repository, Object.keys(files));
  const todo = [
    !ownPolicy &&
      ids.length > 0 &&
      (hasGate
        ? `The commands in ${POLICY} are commented out. Turn them on once your workflow has an \`execute\` job that installs their tools.`
        : "Install the dependencies, and see that the commands pass: steergate check --policy-from worktree"),
    rules && executes && `Check that the \`execute\` job of ${GATE} installs what ${ownPolicy} runs.`,
    ownPolicy && checks === "ci" && `Turn \`external:checks\` on in ${ownPolicy}.`,
    !ownPolicy &&
      otherCi === "offered" &&
      `If your CI already runs what must pass, let the gate read its results: see \`external:checks\` in ${POLICY}, or start again with \`--checks ci\`.`,
    ignored.length > 0 && `Git ignores ${ignored.join(", ")}. Change that rule, or use \`git add --force\`.`,
    "Commit these files, and merge them to the default branch.",
    !hasGate &&
      "Add the secret STEER_TOKEN, or no agent is sent back to work: a personal access token of someone with write access, with `Pull requests: write`.",
    !hasGate && 'Require the check "Gate" in a ruleset for the default branch. Until then the gate only advises.',
    `Require a code owner's review, or a pull request can switch the gate off. ${owned ? `${owners.path} covers its files.` : askForOwners(owners?.path)}`,
    "Create the labels with `steergate labels`, and check the whole with `steergate doctor`.",
  ];
  return settled({
    root,
    found: [
      ...(ids.length > 0 ? [`${found.tools.join(", ")}, with ${count(ids.length, "command")}: ${ids.join(", ")}`] : []),
      ...(ids.length === 0 && checks === "commands" && !ownPolicy ? [NO_COMMANDS] : []),
      ...(ci.length > 0 ? [`CI in ${ci.join(", ")}`] : []),
      ...gateFaults(workflows).map((fault) => `that ${fault} Until it is mended, it runs nothing`),
    ],
    files,
    kept: [ownPolicy, isTaken(root, GATE) && GATE, ...named, ...gateSteps.map(({ path }) => path)].filter(isText),
    todo: todo.filter(isText),
  });
}

async function ignoredAmong(repository: Repository, paths: string[]): Promise<string[]> {
  // Git exits with 1 when it ignores none.
  const listed = await repository.git(["check-ignore", "--", ...paths]).catch(() => "");
  return listed.toString().split("\n").filter(Boolean);
}

function testsChanges(workflow: string): boolean {
  const { events } = parseWorkflow(workflow);
  return "pull_request" in events || "push" in events;
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}
