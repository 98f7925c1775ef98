import type { Quote } from "../documents/quote.js";
import { without } from "../documents/values.js";
import type { FlagChange } from "./flags.js";
import { type Hook, hooksIn, reachesStageOf, runsHook, runsHooks, runsProgramOf, selectionOf } from "./hooks.js";
import type { Projects, Run } from "./project.js";

/** It looks at the branch and at no file, so CI has to skip it. */
const BRANCH_GUARD = "no-commit-to-branch";
const ALL_FILES = /^(-v?av?|--all(-files)?|(\$\(|`) *git ls-files *[)`])$/;

/**
 * The hooks or files that pre-commit no longer checks, however it is started, with the run that leaves them out.
 * `elsewhere` gives what else runs in the head. Nothing where no run is left: that is a removed check.
 */
export async function lostHooks<Item extends Run>(
  olds: readonly Run[],
  news: readonly Item[],
  elsewhere: () => Promise<Run[]>,
  projects: Projects,
  quote: Quote,
): Promise<(FlagChange & { run: Item }) | undefined> {
  const [before, after] = [olds.filter(runsHooks), news.filter(runsHooks)];
  const spell = (run: Run): string => JSON.stringify([run.folder, selectionOf(run), takesAllFiles(run)]);
  const [had, has] = [new Set(before.map(spell)), new Set(after.map(spell))];
  const run = after.find((one) => !had.has(spell(one))) ?? after[0];
  if (run === undefined || without(had, has).length === 0) return undefined;

  const others = [...news, ...(await elsewhere())];
  const lost = (await hooksAtStake(before, run, projects)).filter(
    (hook) =>
      hook.names[0] !== BRANCH_GUARD &&
      before.some((old) => runsHook(old, hook) && reachesStageOf(old, hook)) &&
      !others.some((other) => runsHook(other, hook) || runsProgramOf(other, hook)),
  );
  if (lost.length > 0) {
    const what = `no longer runs the hook ${quote(...new Set(lost.map(({ names: [id = ""] }) => id)))}`;
    return { run, rule: "rule-disabled", what };
  }
  if (!before.some(takesAllFiles) || others.filter(runsHooks).some(takesAllFiles)) return undefined;
  return { run, rule: "selection-narrowed", what: "no longer has `--all-files`" };
}

/** The hooks that are configured on both sides. With no config in sight, those that the runs name and `*` for the rest. */
async function hooksAtStake(before: readonly Run[], run: Run, { base, head }: Projects): Promise<Hook[]> {
  const [old, now] = await Promise.all([hooksIn(base, run.folder), hooksIn(head, run.folder)]);
  if (old.length > 0) return now.filter(({ names }) => old.some((hook) => hook.names[0] === names[0]));
  const names = [...before.flatMap((one) => selectionOf(one).chosen), ...selectionOf(run).skipped, "*"];
  return names.map((name) => ({ names: [name], command: name, stages: [], isForAll: true }));
}

function takesAllFiles({ check }: Run): boolean {
  return !!check?.args.some((word) => ALL_FILES.test(word) || /^\$(matrix|inputs|env)_/.test(word));
}
