import { isDeepStrictEqual } from "node:util";
import { type Change, type ChangedFile, type Finding, lazy, pathMatcher, type Side } from "../../../src/sdk/builtin.js";
import { parseDocument } from "../documents/document.js";
import { type Quote, unreadable } from "../documents/quote.js";
import { listOf, tableOf, textOf, textsOf, valueAt, without } from "../documents/values.js";
import { runsHooks } from "../shell/hooks.js";
import { lostHooks } from "../shell/lost-hooks.js";
import { type Project, projectsOf, type Run } from "../shell/project.js";
import { pairUp } from "../shell/succession.js";
import { distinct } from "../source/lists.js";
import { dropAbsentScripts } from "./absent-scripts.js";
import { dropUncalled, isCallable } from "./callers.js";
import { cellsOf, platformsOf, spellingsOf } from "./cells.js";
import { canBlock, runs } from "./gating.js";
import { MatrixJudge } from "./matrix.js";
import { isPipeline } from "./paths.js";
import { permissionFindings } from "./permissions.js";
import { type Job, type Pipeline, pipelineOf, type Task } from "./pipeline.js";
import { retirementsOf } from "./retired.js";
import { resolved } from "./routes.js";
import { Survivors } from "./survivors.js";
import { type Pipelines, TaskJudge } from "./tasks.js";
import { triggerLosses } from "./triggers.js";
import { findingAt } from "./weakening.js";

const GITLAB = ".gitlab-ci.yml";

/** Compares all the changed pipelines at once, so that a job may move between files. */
export async function comparePipelines(change: Change, quote: Quote): Promise<Finding[]> {
  const findings: Finding[] = [];
  const [base, head]: [Job[], Job[]] = [[], []];
  const [before, after] = await Promise.all([changedPipelines(change, "base"), changedPipelines(change, "head")]);
  const edited: [Pipeline, Pipeline][] = [];
  const paths = await change.list("head");
  const newlyCallable = [...after].flatMap(([file, now]) => {
    const old = before.get(file);
    return isCallable(now) && !(old && isCallable(old)) ? now : [];
  });
  if (before.size > 0) await dropUncalled(newlyCallable, change);
  for (const file of change.files) {
    const [old, now] = [before.get(file), after.get(file)];
    if (now?.document.fault) {
      if (old?.jobs.some(checks)) findings.push(unreadable(now.path, now.document.fault, quote));
      continue;
    }
    base.push(...(old?.jobs ?? []));
    head.push(...(now?.jobs ?? []));
    if (now && old?.jobs.some(checks)) edited.push([old, now]);
    if (now) findings.push(...targetFindings(old, now));
  }
  await Promise.all([dropAbsentScripts(base, change, "base"), dropAbsentScripts(head, change, "head")]);

  const checksOf = (job: Job): string => job.tasks.flatMap((task) => task.check?.tool ?? []).join();
  const { pairs, added } = pairUp(base, head, [
    (job) => `${job.pipeline.id} ${job.id}`,
    (job) => (job.pipeline.gates && checksOf(job) ? `${job.id} ${checksOf(job)}` : ""),
    (job) => (job.pipeline.gates ? checksOf(job) : ""),
    (job) => job.tasks.map((task) => task.text).join() + job.pipeline.gates,
  ]);
  const projects = projectsOf(change);
  const pipelines: Pipelines = {
    base,
    head,
    successors: new Map(pairs),
    projects,
    survivors: lazy(() => Survivors.inHead(projects, quote, { base, head })),
    retirements: lazy(() => retirementsOf(change)),
    quote,
  };
  for (const [old, now] of edited) {
    const losses = triggerFindings(old, now, quote, paths);
    const level = losses.length > 0 && (await runsElsewhere(old, pipelines, paths)) ? "warn" : undefined;
    findings.push(...losses.map((loss): Finding => ({ ...loss, level })));
  }
  findings.push(...(await new TaskJudge(pipelines).findings()), ...(await matrixFindings(pipelines)));
  findings.push(...(await hookFindings(pipelines)));

  const checking = new Set(pairs.filter(([old]) => checks(old)).map(([, job]) => `${job.pipeline.id} ${job.id}`));
  for (const [old, job] of pairs) {
    findings.push(...permissionFindings(old, job, quote));
    // A job that moves to another workflow takes that one's triggers.
    const moved = old.pipeline.id !== job.pipeline.id && job.at[0] === "jobs" && job.pipeline.gates;
    if (moved && checks(old)) findings.push(...triggerFindings(old.pipeline, job.pipeline, quote, paths));
    // A job that runs whatever happens, and waits for the others, is the one that branch protection requires.
    const unheeded = without(textsOf(old.settings.needs), textsOf(job.settings.needs)).filter((id) =>
      checking.has(`${job.pipeline.id} ${id}`),
    );
    if (unheeded.length > 0 && /always\(\)|cancelled\(\)/.test(textsOf(job.settings.if).join())) {
      const what = `The job ${quote(job.id)} no longer waits for ${quote(...unheeded)}`;
      findings.push(findingAt(job.pipeline, [...job.at, "needs"], { rule: "check-removed", what }));
    }
  }
  findings.push(...added.flatMap((job) => permissionFindings(undefined, job, quote)));
  // The checks of one step or job share its settings.
  return distinct(findings, ({ path, line, message }) => `${path} ${line} ${message}`);
}

/** With a changed GitLab pipeline come the changed files that it includes. */
async function changedPipelines(change: Change, side: Side): Promise<Map<ChangedFile, Pipeline>> {
  const pipelines = new Map<ChangedFile, Pipeline>();
  const add = async (wanted: (path: string) => boolean): Promise<void> => {
    for (const file of change.files) {
      const path = side === "base" ? (file.oldPath ?? file.path) : file.path;
      const text = wanted(path) ? await file.read(side) : undefined;
      if (text !== undefined) pipelines.set(file, pipelineOf(path, file.path, await parseDocument(path, text)));
    }
  };
  await add(isPipeline);
  const root = [...pipelines.values()].find(({ path }) => path === GITLAB)?.document.value;
  const included = listOf(valueAt(root, "include"))
    .filter((entry) => !valueAt(entry, "rules"))
    .map((entry) => textOf(valueAt(entry, "local") ?? entry).replace(/^\//, ""));
  if (included.length > 0) await add(pathMatcher(included.filter((path) => /\.ya?ml$/.test(path))));
  return pipelines;
}

async function matrixFindings({ head, successors, retirements, quote }: Pipelines): Promise<Finding[]> {
  const edited = [...successors].filter(
    ([old, job]) =>
      checks(old) && cellsOf(old).length > 0 && !isDeepStrictEqual(old.settings.strategy, job.settings.strategy),
  );
  if (edited.length === 0) return [];
  const formers = new Map([...successors].map(([old, job]) => [job, old]));
  const valuesOf = (job: Job | undefined): string[] => (job ? platformsOf(job).map(([, value]) => value) : []);
  const working = head.filter(({ tasks }) => tasks.some((task) => (task.check || task.delegates) && runs(task)));
  const running = new Set(working.flatMap(({ tasks }) => tasks.filter(canBlock).flatMap(spellingsOf)));
  const gained = working.flatMap((job) => {
    const former = formers.get(job);
    if (former?.id === job.id) return without(valuesOf(job), valuesOf(former));
    return [...valuesOf(job), ...job.tasks.flatMap(({ step }) => textsOf(Object.values(tableOf(step.with))))];
  });
  const elsewhere = [...new Set(gained)];
  const findings: Finding[] = [];
  for (const [old, job] of edited) {
    // Another repository's workflow may hold the matrix, as it may hold the checks.
    if (!old.settings.uses && /^\w/.test(textOf(job.settings.uses))) continue;
    const judge = new MatrixJudge(old, job, { elsewhere, running, retirements: await retirements(), quote });
    findings.push(...judge.weakenings().map((one) => findingAt(job.pipeline, [...job.at, "strategy", "matrix"], one)));
  }
  return findings;
}

async function hookFindings({ base, head, projects, survivors, quote }: Pipelines): Promise<Finding[]> {
  const runsIn = async (jobs: readonly Job[], project: Project): Promise<Task[]> =>
    (
      await resolved(
        jobs.flatMap(({ tasks }) => tasks.filter(canBlock)),
        project,
      )
    ).filter(canBlock);
  const olds = await runsIn(base, projects.base);
  if (!olds.some(runsHooks)) return [];
  const elsewhere = async (): Promise<Run[]> => (await survivors()).runsForAll();
  const loss = await lostHooks(olds, await runsIn(head, projects.head), elsewhere, projects, quote);
  if (loss === undefined) return [];
  const { run, rule, what } = loss;
  return [findingAt(run.job.pipeline, run.at, { rule, what: `The check ${quote(run.text)} ${what}` })];
}

/** Whether other workflows run all the checks of this one, on the triggers that it had. */
async function runsElsewhere(
  old: Pipeline,
  { survivors, retirements, quote }: Pipelines,
  paths: readonly string[],
): Promise<boolean> {
  const takesOver = ({ job: { pipeline } }: Task): boolean =>
    pipeline.id !== old.id && triggerLosses(old, pipeline, quote, paths).length === 0;
  const needed = old.jobs.flatMap(({ tasks }) => tasks.filter((task) => (task.check || task.delegates) && runs(task)));
  for (const task of needed)
    if (!(await (await survivors()).repeat(task, await retirements(), takesOver))) return false;
  return needed.length > 0;
}

function checks(job: Job): boolean {
  return job.pipeline.gates && job.tasks.some((task) => task.check);
}

function triggerFindings(base: Pipeline, head: Pipeline, quote: Quote, paths: readonly string[]): Finding[] {
  return triggerLosses(base, head, quote, paths).map(([keys, loss]) =>
    findingAt(head, ["on", ...keys], { rule: "trigger-narrowed", what: `This workflow ${loss}` }),
  );
}

function targetFindings(base: Pipeline | undefined, head: Pipeline): Finding[] {
  if (!("pull_request_target" in head.events) || (base && "pull_request_target" in base.events)) return [];
  const what = "This workflow now runs on `pull_request_target`, which gives forks' pull requests a run with secrets";
  return [findingAt(head, ["on", "pull_request_target"], { rule: "permissions-widened", what })];
}
