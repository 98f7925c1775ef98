import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Gate } from "../gate.js";
import { withLocalGate } from "../local.js";
import { digest } from "../model/digest.js";
import { type Problem, problemOf } from "../model/errors.js";
import { GATE_PATHS } from "../model/protected.js";
import { entryFor } from "../policy/entry.js";
import { machineFolder, userFolder } from "../policy/machine.js";
import { resolveSession } from "../policy/sections/session.js";
import { leavesOf } from "../policy/tree.js";
import type { Entry, Policy } from "../policy/types.js";
import { hasInstalledSkills, installSkills } from "../skills/install.js";
import { boundsOf, isBuiltIn, scopeRulesOf } from "./bounds.js";
import { agentName, type EditCheck, type Rules, type Snapshot, type SnapshotRequest, stampFor } from "./snapshot.js";
import { localTask } from "./task.js";

const RETRY_MS = 60_000;
const GUARD_OF: Record<string, EditCheck["guard"]> = {
  "regression:test-integrity": "test-integrity",
  "boundary:imports": "import",
};

/** A policy that cannot be read leaves the last good rules in force, or else the defaults. */
export async function buildSnapshot(request: SnapshotRequest, previous: Snapshot | undefined): Promise<Snapshot> {
  const task = localTask(request.worktree.gitDir, request.env);
  try {
    const options = { directory: request.worktree.root, env: request.env, policyOnly: true };
    const rules = await withLocalGate(options, (gate) => rulesOf(gate, request));
    return { ...rules, version: 1, stamp: stampFor(request, rules.diskInputs), bounds: boundsOf(rules, task) };
  } catch (thrown) {
    const rules = previous ?? defaultRules(request.env);
    const stamp = stampFor(request, rules.diskInputs);
    // Without the policy, the name of a scope would be taken for a folder, and rule out every file.
    const isName = (text: string): boolean => /^[\w -]+$/.test(text) && !existsSync(join(request.worktree.root, text));
    const bounds = boundsOf(rules, task).filter((globs) => !globs.some(isName));
    return { ...rules, version: 1, stamp, bounds, problems: [problemOf(thrown)], retryAt: Date.now() + RETRY_MS };
  }
}

function defaultRules(env: NodeJS.ProcessEnv): Rules {
  return {
    ...resolveSession({}),
    scopes: {},
    scope: { allow: [] },
    ownPaths: GATE_PATHS,
    diskInputs: [machineFolder(env), userFolder(env)],
    editChecks: [],
    linters: [],
    hasDrift: false,
    profile: {},
    pluginHooks: [],
    problems: [],
  };
}

function alwaysRuns({ enabled, when }: Entry): boolean {
  return enabled && when !== "requested";
}

async function rulesOf(gate: Gate, request: SnapshotRequest): Promise<Rules> {
  const { policy, plugins } = gate;
  const { hooks, tiers, gates, diskInputs } = policy;
  const entries = [...policy.entries.values()];
  const { preamble, tools, validators = [] } = policy.agents[agentName(request)] ?? {};
  const editChecks = entries.flatMap((entry): EditCheck[] => {
    const { id, use = id, options, paths, level, reportOnly } = entry;
    const guard = GUARD_OF[use];
    if (!guard || !hooks.guards[guard] || level.agent === "warn" || reportOnly || !isBuiltIn(entry, plugins)) return [];
    return [{ guard, id, enabled: alwaysRuns(entry) || validators.includes(id), level: level.agent, options, paths }];
  });
  // Managed hooks come last, so that they see a call as the others left it.
  const pluginHooks = plugins.hooks.toSorted((first, second) => Number(first.managed) - Number(second.managed));
  return {
    hooks,
    tiers,
    gates,
    diskInputs,
    ...scopeRulesOf(policy, plugins),
    ownPaths: ownPaths(policy),
    editChecks,
    linters: linters(policy),
    hasDrift: hooks.drift && entries.some(({ id, enabled }) => id === "regression:drift" && enabled),
    profile: { preamble, tools },
    pluginHooks: pluginHooks.map(({ hook: { id, event, matcher, command } }) => ({ id, event, matcher, command })),
    managed: managedNews(policy),
    problems: [...plugins.failures, ...(await syncSkills(gate, request))],
  };
}

/** AGENTS.md and its like belong to the gate only while they hold some of its policy. */
function ownPaths({ facts, settings }: Policy): string[] {
  const holding = leavesOf(settings).flatMap(([, { place }]) => (place.inRepository ? place.file : []));
  return [...new Set([...facts.ownPaths.filter((path) => !/\*|\.md$/i.test(path)), ...holding])];
}

function linters(policy: Policy): Rules["linters"] {
  const chosen = policy.hooks.guards["post-edit-lint"];
  const takesFiles = (entry: Entry): boolean => alwaysRuns(entry) && entry.command?.includes("{files}") === true;
  const entries = Array.isArray(chosen)
    ? chosen.map((id) => entryFor(policy, id.toLowerCase()))
    : [...policy.entries.values()].filter((entry) => chosen && takesFiles(entry));
  return entries.map(({ id, paths }) => ({ id, paths }));
}

function managedNews({ stamp, entries }: Policy): Rules["managed"] {
  const { managedBy, policyVersion, policyUrl, policyMessage } = stamp;
  if (policyMessage === undefined) return undefined;
  const sealed = [...entries.values()].filter(({ managed }) => managed);
  const subject = managedBy === undefined ? "The managed policy" : `The policy managed by ${managedBy}`;
  const version = policyVersion === undefined ? "" : ` (version ${policyVersion})`;
  return {
    digest: digest([managedBy, policyVersion, policyMessage, stamp.org?.commit, sealed]),
    message: `${subject} has changed${version}: ${policyMessage} ${policyUrl ?? ""}`.trim(),
  };
}

async function syncSkills({ policy, plugins }: Gate, { incoming, worktree }: SnapshotRequest): Promise<Problem[]> {
  try {
    if (!hasInstalledSkills(incoming.host, worktree.root)) return [];
    const { loadSkills } = await import("../skills/load.js");
    installSkills(await loadSkills(policy, plugins), incoming.host, worktree.root);
    return [];
  } catch (thrown) {
    return [problemOf(thrown)];
  }
}
