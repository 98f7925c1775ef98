import type { Problem } from "../model/errors.js";
import type { Report, Result, Shard } from "../model/report.js";
import { ancestryIn, errored, executes, requires, type Step } from "./step.js";

const RERUN =
  "Re-run all jobs of the workflow, and check that each `execute` job uploads its `report-path` even when it fails.";

/** The steps of one `execute` job: its share of the `needs` groups that execute, with the cheap checks that they need. */
export function shardSteps(steps: readonly Step[], { index, count }: Shard): Step[] {
  const ancestry = ancestryIn(steps);
  let groups: Set<Step>[] = [];
  for (const step of steps.filter(executes).sort((first, second) => (first.id < second.id ? -1 : 1))) {
    const members = [...ancestry(step)].filter(executes);
    const joined = groups.filter((group) => members.some((member) => group.has(member)));
    groups = [
      ...groups.filter((group) => !joined.includes(group)),
      new Set([...joined.flatMap((group) => [...group]), ...members]),
    ];
  }

  const shares = Array.from({ length: count }, (): Step[] => []);
  for (const group of groups.sort((first, second) => second.size - first.size)) {
    shares.reduce((least, share) => (share.length < least.length ? share : least)).push(...group);
  }
  const mine = new Set((shares[index - 1] ?? []).flatMap((step) => [...ancestry(step)]));
  return steps.filter(
    (step) => mine.has(step) && !requires(step, "github") && (executes(step) || !requires(step, "history")),
  );
}

export interface Expected {
  head: string;
  policyDigest: string;
  taskDigest: string;
}

export interface ShardResults {
  problems: Problem[];
  /** The result of a step that executes, or an error that says why there is none. */
  resultOf(step: Step): Result;
}

/** Believes only reports of this commit, policy and task, and of those only the results of steps that execute. */
export function readShards(reports: readonly Report[], expected: Expected): ShardResults {
  const mismatches = reports.map((report) => mismatchOf(report, expected));
  const believed = reports.filter((_, index) => mismatches[index] === undefined);
  const problems = mismatches.filter((problem) => problem !== undefined);
  if (problems.length === 0) problems.push(...gapsIn(believed));
  return {
    problems,
    resultOf(step) {
      const found = believed.flatMap(({ results }) => results.filter(({ id }) => id === step.id));
      const [result] = found;
      if (result && found.length === 1 && result.status !== "skipped") return result;
      const message =
        found.length > 1
          ? "More than one shard report holds its result."
          : `It executes, and no shard report holds its result.${result ? ` The execute job skipped it: ${result.summary}` : ""}`;
      return errored(step, { code: "missing-shard-result", message, fix: RERUN });
    },
  };
}

function mismatchOf({ shard, head, policy, task, errors }: Report, expected: Expected): Problem | undefined {
  const name = shard ? `The report of shard ${shard.index}/${shard.count}` : "A report in `shard-reports`";
  const stale = (what: string): Problem => ({ code: "stale-shard", message: `${name} ${what}.`, fix: RERUN });
  const [cause] = errors;
  if (policy === undefined && cause) return { ...cause, message: `An execute job could not run: ${cause.message}` };
  if (shard === undefined) return stale("was not written by `mode: execute`");
  if (head !== expected.head) return stale(`is for commit ${head.slice(0, 12)}, not ${expected.head.slice(0, 12)}`);
  if (policy?.digest !== expected.policyDigest) return stale("was made under another policy");
  if (task?.digest !== expected.taskDigest) return stale("was made for another task: the labels or inputs differ");
  return undefined;
}

function gapsIn(reports: readonly Report[]): Problem[] {
  const shards = reports.flatMap(({ shard }) => shard ?? []);
  const count = shards[0]?.count ?? 0;
  const problem = (message: string): Problem[] => [{ code: "missing-shard", message, fix: RERUN }];
  if (shards.some((shard) => shard.count !== count))
    return problem("The shard reports disagree on how many shards there are.");
  const seen = new Set(shards.map(({ index }) => index));
  if (seen.size < shards.length) return problem("Two reports are of the same shard.");
  const missing = Array.from({ length: count }, (_, index) => index + 1).filter((index) => !seen.has(index));
  return missing.length === 0
    ? []
    : problem(`There is no report of shard ${missing.map((index) => `${index}/${count}`).join(", ")}.`);
}
