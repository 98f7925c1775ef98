import { GateError, type Problem, problemOf } from "../model/errors.js";
import { type Level, stricter } from "../model/finding.js";
import { parseId } from "../model/ids.js";
import type { Notice } from "../model/report.js";
import { agentsOf, type Task } from "../model/task.js";
import { rankOf } from "../plugins/host.js";
import { entryFor, requestedEntryFor } from "../policy/entry.js";
import type { Entry, Policy } from "../policy/types.js";

const EVASION = "regression:evasion";
const SCOPE = "boundary:scope";

export interface Selected {
  entry: Entry;
  level: Level;
  /** Named by a label or a flag, so that it may not be passed over for want of something. */
  requested: boolean;
  /** Set when its `when` is not met. */
  skipReason?: string;
}

export interface Selection {
  selected: Selected[];
  /** The task's ids, in their normal form. */
  requested: string[];
  problems: Problem[];
  notices: Notice[];
}

export interface Asked {
  task: Task;
  only?: readonly string[];
  /** There is an earlier attempt to compare with. */
  retrying: boolean;
}

/** Which validators a run has, at which level, with those that they need. */
export function select(policy: Policy, { task, only, retrying }: Asked): Selection {
  const problems: Problem[] = [];
  const idsOf = (typed: readonly string[], place: string): string[] =>
    typed.flatMap((text) => {
      try {
        return parseId(text, place);
      } catch (thrown) {
        problems.push(problemOf(thrown));
        return [];
      }
    });
  const requested = [...new Set(idsOf(task.validators, "A requested validator"))].sort();
  const ofProfiles = agentsOf(task).flatMap((name = "") =>
    idsOf(policy.agents[name]?.validators ?? [], `The profile of ${name}`),
  );
  const labelled = new Set([...requested, ...ofProfiles]);

  const chosen = new Map<string, Selected>();
  const run = (id: string, named: boolean): void => {
    if (chosen.has(id) && chosen.get(id)?.skipReason === undefined) return;
    const entry = withSuiteNeeds(labelled.has(id) ? requestedEntryFor(policy, id) : entryFor(policy, id), policy);
    const level = labelled.has(id) ? stricter(entry.level.agent, entry.level[task.author]) : entry.level[task.author];
    chosen.set(id, { entry, level, requested: named || labelled.has(id) });
    for (const need of entry.needs) run(need, false);
  };

  if (only !== undefined && only.length > 0) {
    for (const id of [...idsOf(only, "--only"), ...requested]) run(id, true);
    return { selected: [...chosen.values()], requested, problems, notices: leftOut(policy, chosen) };
  }

  for (const entry of policy.entries.values()) {
    if (!entry.enabled || chosen.has(entry.id) || (entry.id === EVASION && !retrying)) continue;
    const skipReason = unmetCondition(entry, task);
    if (skipReason === undefined) run(entry.id, false);
    else chosen.set(entry.id, { entry, level: entry.level[task.author], requested: false, skipReason });
  }
  for (const id of labelled) run(id, true);
  // A scope that nothing enforced would be a silent pass.
  const scoped = task.scope.length > 0 || task.scopeLimits?.some((limit) => limit.length > 0);
  if (scoped && !policy.entries.has(SCOPE)) run(SCOPE, false);
  // Retries are what invite evasion, so every loop is watched for it unless the policy says otherwise.
  if (retrying && !policy.entries.has(EVASION) && !chosen.has(EVASION)) {
    const level = task.author === "agent" ? "fail" : "warn";
    chosen.set(EVASION, { entry: entryFor(policy, EVASION), level, requested: false });
  }
  return { selected: [...chosen.values()], requested, problems, notices: [] };
}

/** A validator that repeats a command needs whatever that command needs, such as a build. */
function withSuiteNeeds(entry: Entry, { entries }: Policy): Entry {
  const leadsBack = (id: string): boolean => id === entry.id || (entries.get(id)?.needs ?? []).some(leadsBack);
  const inherited = entries.get(suiteOf(entry) ?? "")?.needs.filter((id) => !leadsBack(id)) ?? [];
  return inherited.length === 0 ? entry : { ...entry, needs: [...new Set([...entry.needs, ...inherited])] };
}

/** The command that a validator of executed proof repeats. */
export function suiteOf({ options: { suite } }: Entry): string | undefined {
  return typeof suite === "string" ? suite.trim().toLowerCase() : undefined;
}

/** A sealed validator is only as sealed as the command that it repeats. */
export function checkSuite(entry: Entry, { entries }: Policy): void {
  const suite = entries.get(suiteOf(entry) ?? "");
  if (suite === undefined || rankOf(suite) >= rankOf(entry)) return;
  throw new GateError(
    "unmanaged-suite",
    `It is managed, and its suite ${suite.id} is not, so the repository could replace what it runs.`,
    `Define ${suite.id} in the same managed file. \`allowOverride: [command]\` there lets each repository set the command.`,
  );
}

function unmetCondition({ id, when }: Entry, { author }: Task): string | undefined {
  if (when === "requested") return `Runs only when requested, as by the label validator:${id}.`;
  if (when === "agent-authored" && author !== "agent") return "Runs only on an agent's change.";
  return undefined;
}

function leftOut(policy: Policy, chosen: ReadonlyMap<string, Selected>): Notice[] {
  const ids = [...policy.entries.values()].filter(({ id, managed, enabled }) => managed && enabled && !chosen.has(id));
  if (ids.length === 0) return [];
  const message = `This run leaves out managed validators that the full gate applies: ${ids.map(({ id }) => id).join(", ")}.`;
  return [{ code: "partial-run", message }];
}
