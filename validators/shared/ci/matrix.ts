import type { Quote } from "../documents/quote.js";
import { entriesOf, listOf, textOf, valueAt, without } from "../documents/values.js";
import { pairUp } from "../shell/succession.js";
import type { Job } from "./pipeline.js";
import { isSuperseded, unversioned } from "./retired.js";
import type { Weakening } from "./weakening.js";

const LANGUAGE_VERSION = /^(node|py|ruby|go|rust|java|jdk|php|version|toolchain)[\w-]*: \D*\d/i;
const MAY_FAIL = /^(allow.?fail(ure)?|experimental|continue-on-error)$/i;
const SYSTEM = /windows|macos|ubuntu/g;

function matrixOf(job: Job): unknown {
  return valueAt(job.settings, "strategy", "matrix");
}

/** Each axis with its values, those of `include` too. */
function axesOf(job: Job): Map<string, Set<string>> {
  const matrix = matrixOf(job);
  const axes = new Map<string, Set<string>>();
  // An entry that may fail gates nothing.
  const included = listOf(valueAt(matrix, "include"))
    .map(entriesOf)
    .filter((entry) => !entry.some(([key, value]) => MAY_FAIL.test(key) && value === true));
  for (const [axis, values] of [...entriesOf(matrix), ...included.flat()]) {
    if (axis === "include" || axis === "exclude") continue;
    const names = axes.get(axis) ?? new Set();
    for (const value of listOf(values)) names.add(textOf(value) || JSON.stringify(value));
    axes.set(axis, names);
  }
  return axes;
}

/** A `name` that only some entries of `include` have is a caption. */
function isLabel(job: Job, axis: string): boolean {
  const matrix = matrixOf(job);
  const unnamed = listOf(valueAt(matrix, "include")).some((entry) => valueAt(entry, axis) === undefined);
  return /^(name|label|title)$/.test(axis) && valueAt(matrix, axis) === undefined && unnamed;
}

/** The entries of `include` that take a default for this axis, as in `matrix.env || 'unit'`. */
function defaulted(job: Job, axis: string): number {
  const matrix = matrixOf(job);
  if (entriesOf(matrix).length > 1 || !JSON.stringify(job.settings).includes(`matrix.${axis} ||`)) return 0;
  const lacking = listOf(valueAt(matrix, "include")).filter((entry) => valueAt(entry, axis) === undefined);
  return new Set(lacking.map((entry) => JSON.stringify(entry))).size;
}

/** Whether each check that took this value from the matrix now runs with it written out. */
function isWrittenOut({ tasks }: Job, axis: string, value: string, running: ReadonlySet<string>): boolean {
  const variable = `$matrix_${axis.replace(/\W+/g, "_")}`;
  const readers = tasks.filter(({ check, text }) => check && text.includes(variable));
  return readers.length > 0 && readers.every(({ text }) => running.has(text.split(variable).join(value)));
}

/** Whether a check, or a setting that no other entry has, ran only with this value. */
function carriesMore(base: Job, head: Job, axis: string, value: string): boolean {
  const after = axesOf(head);
  const conditions = [head.settings, ...head.tasks.map(({ step }) => step)].map((settings) => textOf(settings.if));
  const ownSettings = listOf(valueAt(matrixOf(base), "include"))
    .filter((entry) => textOf(valueAt(entry, axis)) === value)
    .flatMap(entriesOf)
    .filter(([key]) => key !== axis && !MAY_FAIL.test(key) && !after.has(key));
  return ownSettings.length > 0 || conditions.some((condition) => condition.includes(value));
}

/** The values that run every check: no exclusion, tolerance or `!=` names them. */
function inFull(job: Job, values: Iterable<string>): string[] {
  const places = [job.settings, ...job.tasks.flatMap(({ check, step }) => (check ? [step] : []))];
  const limits = JSON.stringify([
    valueAt(matrixOf(job), "exclude"),
    places.map((place) => [place["continue-on-error"], textOf(place.if).includes("!") && place.if]),
  ]);
  return [...values].filter((value) => !limits.includes(value));
}

/** `3.9.1` and `3.9` for a job that runs in `python:3.9.1-slim`. */
function containerVersions({ settings: { container } }: Job): string[] {
  return /:((\d+(?:\.\d+)?)(?:\.\d+)?)/.exec(textOf(valueAt(container, "image") ?? container))?.slice(1) ?? [];
}

export function matrixValues(job: Job): string[] {
  return [...axesOf(job).values()].flatMap((values) => [...values]);
}

export function matrixSize(job: Job): number {
  return matrixValues(job).length;
}

export interface Surroundings {
  /** The change's new jobs, to which an entry may have moved. */
  elsewhere: readonly Job[];
  /** The commands of the checks that can still fail a run. */
  running: ReadonlySet<string>;
  /** The change also edits which versions of its language the project supports. */
  supportChanged: boolean;
  /** The packages and features that the change removes from the project. */
  retired: ReadonlySet<string>;
}

/** Values that were swapped for others, as in a version bump, are no loss. */
export function matrixWeakenings(
  base: Job,
  head: Job,
  { elsewhere, running, supportChanged, retired }: Surroundings,
  quote: Quote,
): Weakening[] {
  if (/fromjson/i.test(JSON.stringify(matrixOf(head) ?? ""))) return [];
  const [before, after] = [axesOf(base), axesOf(head)];
  const remaining = [head, ...elsewhere].flatMap((job) => [
    ...matrixValues(job),
    ...[
      job.settings["runs-on"],
      ...job.tasks.flatMap(({ step }) => entriesOf(step.with).map(([, value]) => value)),
    ].map(textOf),
  ]);
  remaining.push(...elsewhere.filter(({ tasks }) => tasks.some(({ check }) => check)).flatMap(containerVersions));
  const systems = new Set(remaining.join(" ").toLowerCase().match(SYSTEM));
  const renamed = without(after.keys(), before.keys()).length > 0;
  const lost = [...before].flatMap(([axis, values]) => {
    if (/shard|split|chunk|group|experimental/i.test(axis) || isLabel(base, axis)) return [];
    if (isLabel(head, axis) && !JSON.stringify(base.settings.steps ?? "").includes(`matrix.${axis}`)) return [];
    const gone = without(values, remaining).filter((value) => !isWrittenOut(base, axis, value, running));
    // An axis with one value of its own only labels the entries of `include`.
    const shrank = after.has(axis)
      ? (after.get(axis)?.size ?? 0) + defaulted(head, axis) < values.size + defaulted(base, axis)
      : !renamed && listOf(valueAt(matrixOf(base), axis)).length > 1;
    const dropped = gone.filter((value) =>
      value
        .toLowerCase()
        .match(SYSTEM)
        ?.some((name) => !systems.has(name)),
    );
    const fresh = without(after.get(axis) ?? [], values);
    // The newest of the lost values are the ones that were bumped.
    const unbumped = pairUp([...gone].reverse(), fresh, [
      (value) => value.replace(/[\d.]+|latest/g, "#"),
      unversioned,
    ]).gone.reverse();
    return (shrank ? unbumped : dropped).map((value) => {
      const entry = `${axis}: ${value}`;
      const outlived = retired.has(value) || isSuperseded(value, [...values], inFull(head, after.get(axis) ?? []));
      const unsupported = supportChanged && LANGUAGE_VERSION.test(entry);
      return { entry, explained: unsupported || (outlived && !carriesMore(base, head, axis, value)) };
    });
  });

  const [excludedBefore, excluded] = [base, head].map((job) => listOf(valueAt(matrixOf(job), "exclude"))) as [
    unknown[],
    unknown[],
  ];
  const label = (entry: unknown): string =>
    entriesOf(entry)
      .map(([axis, value]) => `${axis}: ${textOf(value)}`)
      .sort()
      .join(", ");
  const ranBefore = (entry: unknown): boolean =>
    entriesOf(entry).every(([axis, value]) => before.get(axis)?.has(textOf(value)));
  const left =
    excluded.length > excludedBefore.length
      ? without(excluded.filter(ranBefore).map(label), excludedBefore.map(label))
      : [];

  const level = left.length === 0 && lost.every(({ explained }) => explained) ? "warn" : undefined;
  const all = [...lost.filter(({ explained }) => level || !explained).map(({ entry }) => entry), ...left];
  return all.length === 0
    ? []
    : [{ rule: "matrix-narrowed", level, what: `The job ${quote(head.id)} no longer runs with ${quote(...all)}` }];
}
