import { type Change, type ChangedFile, type Finding, pathsOf, type Side } from "../../../src/sdk/builtin.js";
import { parseDocument } from "../documents/document.js";
import { type Quote, unreadable } from "../documents/quote.js";
import { textsOf, without } from "../documents/values.js";
import { pairUp } from "../shell/succession.js";
import { dropAbsentScripts } from "./absent-scripts.js";
import { matrixValues, matrixWeakenings } from "./matrix.js";
import { permissionFindings } from "./permissions.js";
import { type Job, type Pipeline, pipelineOf } from "./pipeline.js";
import { retiredNames } from "./retired.js";
import { canBlock, taskFindings } from "./tasks.js";
import { triggerLosses } from "./triggers.js";
import { findingAt } from "./weakening.js";

const MANIFEST =
  /(^|\/)((package|composer)\.json|(pyproject|Cargo)\.toml|setup\.(py|cfg)|go\.mod|pom\.xml)$|\.gemspec$/;
const SUPPORTED_VERSION =
  /^-.*("(node|php)":|requires-python|python_requires|rust-version|required_ruby_version|compiler\.release)|^-(go \d|python = )/m;

/** Compares all the changed pipelines at once, so that a job may move between files. */
export async function comparePipelines(
  change: Change,
  isPipeline: (path: string) => boolean,
  quote: Quote,
): Promise<Finding[]> {
  const files = change.files.filter((file) => pathsOf(file).some(isPipeline));
  const supportChanged = change.files.some((file) => MANIFEST.test(file.path) && file.mayMatch(SUPPORTED_VERSION));
  const read = async (file: ChangedFile, side: Side): Promise<Pipeline | undefined> => {
    const path = side === "base" ? (file.oldPath ?? file.path) : file.path;
    const text = isPipeline(path) ? await file.read(side) : undefined;
    return text === undefined ? undefined : pipelineOf(path, file.path, await parseDocument(path, text));
  };
  const findings: Finding[] = [];
  const baseJobs: Job[] = [];
  const headJobs: Job[] = [];
  for (const [base, head] of await Promise.all(
    files.map((file) => Promise.all([read(file, "base"), read(file, "head")])),
  )) {
    if (head?.document.fault) {
      if (base?.jobs.some(checks)) findings.push(unreadable(head.path, head.document.fault, quote));
      continue;
    }
    baseJobs.push(...(base?.jobs ?? []));
    headJobs.push(...(head?.jobs ?? []));
    if (head) findings.push(...eventFindings(base, head, quote));
  }
  await Promise.all([dropAbsentScripts(baseJobs, change, "base"), dropAbsentScripts(headJobs, change, "head")]);

  const checksOf = (job: Job): string => job.tasks.flatMap((task) => task.check?.tool ?? []).join();
  const { pairs, added } = pairUp(baseJobs, headJobs, [
    (job) => `${job.pipeline.id} ${job.id}`,
    (job) => (job.pipeline.gates && checksOf(job) ? `${job.id} ${checksOf(job)}` : ""),
    (job) => (job.pipeline.gates ? checksOf(job) : ""),
    (job) => job.tasks.map((task) => task.text).join() + job.pipeline.gates,
  ]);
  const successors = new Map(pairs);
  const checking = new Set(pairs.filter(([old]) => checks(old)).map(([, job]) => `${job.pipeline.id} ${job.id}`));
  const paths = await change.list("head");
  const changed = new Set(files.map(({ path }) => path));
  const untouched = (): Promise<Job[]> => jobsIn(without(paths.filter(isPipeline), changed), change);
  findings.push(...(await taskFindings(baseJobs, headJobs, successors, untouched, paths, quote)));
  const hasLostValues = pairs.some(([old, job]) => without(matrixValues(old), matrixValues(job)).length > 0);
  const retired = hasLostValues ? await retiredNames(change, MANIFEST) : new Set<string>();
  const running = new Set(headJobs.flatMap((job) => job.tasks.filter(canBlock).map((task) => task.text)));
  for (const [old, job] of pairs) {
    findings.push(...permissionFindings(old, job, quote));
    // A job that moves to another workflow takes that one's triggers.
    const moved = old.pipeline.id !== job.pipeline.id && job.at[0] === "jobs" && job.pipeline.gates;
    if (moved && checks(old)) findings.push(...triggerFindings(old.pipeline, job.pipeline, quote));
    for (const weakening of checks(old)
      ? matrixWeakenings(old, job, { elsewhere: added, running, supportChanged, retired }, quote)
      : []) {
      findings.push(findingAt(job.pipeline, [...job.at, "strategy", "matrix"], weakening));
    }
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
  return [...new Map(findings.map((one) => [`${one.path} ${one.line} ${one.message}`, one])).values()];
}

async function jobsIn(paths: readonly string[], change: Change): Promise<Job[]> {
  const jobs: Job[] = [];
  for (const path of paths) {
    const document = await parseDocument(path, (await change.read("head", path)) ?? "");
    if (!document.fault) jobs.push(...pipelineOf(path, path, document).jobs);
  }
  await dropAbsentScripts(jobs, change, "head");
  return jobs;
}

function checks(job: Job): boolean {
  return job.pipeline.gates && job.tasks.some((task) => task.check);
}

function triggerFindings(base: Pipeline, head: Pipeline, quote: Quote): Finding[] {
  return triggerLosses(base, head, quote).map(([keys, loss]) =>
    findingAt(head, ["on", ...keys], { rule: "trigger-narrowed", what: `This workflow ${loss}` }),
  );
}

function eventFindings(base: Pipeline | undefined, head: Pipeline, quote: Quote): Finding[] {
  const findings = base?.jobs.some(checks) ? triggerFindings(base, head, quote) : [];
  if ("pull_request_target" in head.events && !(base && "pull_request_target" in base.events)) {
    const what = "This workflow now runs on `pull_request_target`, which gives forks' pull requests a run with secrets";
    findings.push(findingAt(head, ["on", "pull_request_target"], { rule: "permissions-widened", what }));
  }
  return findings;
}
