import { memoize } from "../../../src/sdk/builtin.js";
import type { Quote } from "../documents/quote.js";
import { entriesOf, listOf, textOf, valueAt, without } from "../documents/values.js";
import { variableFor } from "../shell/commands.js";
import { pairUp } from "../shell/succession.js";
import { groupBy } from "../source/lists.js";
import {
  type Cell,
  cellsOf,
  type Entry,
  entriesIn,
  excludedBy,
  isRequoted,
  MAY_FAIL,
  matrixOf,
  mayFail,
  platformsOf,
} from "./cells.js";
import { type Job, variablesOf } from "./pipeline.js";
import type { Retirements } from "./retired.js";
import { isImage, isSameVersion, isSuperseded, restates, uncontained, unversioned } from "./versions.js";
import type { Weakening } from "./weakening.js";

const SYSTEM = /windows|macos|ubuntu/gi;
const CAPTION = /^(name|label|title|build|id|description)$/;
const NOT_A_CHOICE = /shard|split|chunk|group|experimental|timeout/i;

export interface Surroundings {
  /** What jobs newly run with, to which an entry may have moved. */
  elsewhere: readonly string[];
  /** The commands of the checks that can still fail a run. */
  running: ReadonlySet<string>;
  retirements: Retirements;
  quote: Quote;
}

/** The runs of a job's matrix whose failure counts, and the values of each axis among them. */
class Matrix {
  readonly cells: readonly Cell[];
  readonly axes: Map<string, string[]>;

  constructor(readonly job: Job) {
    this.cells = cellsOf(job).filter((cell) => !mayFail(cell));
    const entries = groupBy(
      this.cells.flatMap((cell) => [...cell]),
      ([axis]) => axis,
    );
    this.axes = new Map([...entries].map(([axis, all]) => [axis, [...new Set(all.map(([, value]) => value))]]));
  }

  valuesOf(axis: string): string[] {
    return this.axes.get(axis) ?? [];
  }

  /** Whether a run that lacks the axis takes a default, as in `matrix.env || 'unit'`. */
  hasDefault(axis: string): boolean {
    return (
      this.cells.some((cell) => !cell.has(axis)) && JSON.stringify(this.job.settings).includes(`matrix.${axis} ||`)
    );
  }

  /** A default may be made from other values, so each entry of `include` that takes it counts. */
  sizeOf(axis: string): number {
    const entries = this.hasDefault(axis) ? listOf(valueAt(matrixOf(this.job), "include")) : [];
    const lacking = entries.filter((entry) => valueAt(entry, axis) === undefined);
    return this.valuesOf(axis).length + new Set(lacking.map((entry) => JSON.stringify(entry))).size;
  }

  cellsWith([axis, value]: Entry): Cell[] {
    return this.cells.filter((cell) => cell.get(axis) === value);
  }

  /** Whether the axis decides what a check runs, or where. */
  readonly isReadByChecks = memoize((axis: string): boolean => {
    const { settings, tasks } = this.job;
    const checks = tasks.filter(({ check }) => check);
    const places = checks.map((task) => [task.step.if, task.step.with, task.folder, variablesOf(task)]);
    const text = JSON.stringify([places, settings.if, settings["runs-on"], settings.container, settings.services]);
    return text.includes(`matrix.${axis}`) || checks.some((task) => task.text.includes(variableFor(`matrix.${axis}`)));
  });

  /** A caption, a table as a whole or a version's second name stands for the other values of its run. */
  isLabel([axis, value]: Entry): boolean {
    const isCaption = CAPTION.test(axis) && !this.isReadByChecks(axis);
    const isSecondName = (other: string): boolean => restates(value, other) && !restates(other, value);
    return (
      value.startsWith("{") ||
      this.cellsWith([axis, value]).every((cell) => (isCaption ? cell.size > 1 : [...cell.values()].some(isSecondName)))
    );
  }

  /** The values that run every check: no exclusion, tolerance or `!=` names them. */
  inFull(axis: string): string[] {
    const places = [this.job.settings, ...this.job.tasks.flatMap(({ check, step }) => (check ? [step] : []))];
    const limits = JSON.stringify([
      valueAt(matrixOf(this.job), "exclude"),
      places.map((place) => [place["continue-on-error"], textOf(place.if).includes("!") && place.if]),
    ]);
    return this.valuesOf(axis).filter((value) => !limits.includes(value));
  }
}

/** Compares the matrix of one job. Values that were swapped for others, as in a version bump, are no loss. */
export class MatrixJudge {
  readonly #base: Matrix;
  readonly #head: Matrix;
  /** The values that this job runs with, in its matrix or written out. */
  readonly #own: string[];
  /** Every value that still runs, in this job or another. */
  readonly #remaining: string[];

  constructor(
    base: Job,
    head: Job,
    readonly around: Surroundings,
  ) {
    [this.#base, this.#head] = [new Matrix(base), new Matrix(head)];
    const inputs = head.tasks.flatMap(({ step }) => entriesOf(step.with).map(([, value]) => textOf(value)));
    this.#own = [...platformsOf(head).map(([, value]) => value), ...inputs];
    this.#remaining = [...this.#own, ...around.elsewhere];
  }

  weakenings(): Weakening[] {
    const { job } = this.#head;
    if (/fromjson/i.test(JSON.stringify(matrixOf(job) ?? ""))) return [];
    const dropped = [...this.#base.axes.keys()].flatMap((axis) => this.#droppedFrom(axis));
    const values = dropped.filter((entry) => !this.#base.isLabel(entry));
    const lost = dropped.filter((entry) => values.includes(entry) || this.#isLostRun(entry, values));
    const missed = lost.filter(
      (entry) => !this.#base.cellsWith(entry).every((cell) => this.#isExplained(entry, cell, values)),
    );
    const excluded = this.#newlyExcluded();
    const level = missed.length + excluded.length === 0 ? "warn" : undefined;
    const told = level ? lost : missed;

    const tolerated = cellsOf(job).filter(mayFail);
    const isTolerated = ([axis, value]: Entry): boolean => tolerated.some((cell) => cell.get(axis) === value);
    const names = [...told.map((entry) => entry.join(": ")), ...excluded];
    const verb = excluded.length === 0 && told.every(isTolerated) ? "may now fail" : "no longer runs";
    const { quote } = this.around;
    const what = `The job ${quote(job.id)} ${verb} with ${quote(...names)}`;
    return names.length === 0 ? [] : [{ rule: "matrix-narrowed", level, what }];
  }

  #remains([axis, value]: Entry): boolean {
    // `4` and `4.2` that stood side by side were two runs.
    const isOther = (other: string): boolean =>
      this.#base.valuesOf(axis).includes(other) && other !== value.replace(/-dev$/, "") && other !== value;
    return this.#own.some((other) => isSameVersion(value, other) && !isOther(other)) || this.#hasMoved([axis, value]);
  }

  /** Whether the runs that spelled out `false` remain without it, which means the same. */
  #isImplied([axis, value]: Entry): boolean {
    if (value !== "false" || this.#head.hasDefault(axis)) return false;
    const unset = this.#head.cells.filter((cell) => !cell.has(axis));
    return this.#base
      .cellsWith([axis, value])
      .every((cell) =>
        unset.some((other) => [...cell].every((entry) => !other.has(entry[0]) || this.#isIn(other, entry))),
      );
  }

  #hasMoved([axis, value]: Entry): boolean {
    if (this.#head.valuesOf(axis).includes(value)) return false;
    const spellings = [value, uncontained([axis, value])[1]];
    if (this.around.elsewhere.some((other) => spellings.some((one) => isSameVersion(one, other)))) return true;
    // Each check that took the value from the matrix may now run with it written out.
    const variable = variableFor(`matrix.${axis}`);
    const readers = this.#base.job.tasks.filter(({ check, text }) => check && text.includes(variable));
    return (
      readers.length > 0 &&
      readers.every(({ text }) => this.around.running.has(text.split(variable).join(value).trim()))
    );
  }

  #droppedFrom(axis: string): Entry[] {
    if (NOT_A_CHOICE.test(axis) || MAY_FAIL.test(axis)) return [];
    const [base, head] = [this.#base, this.#head];
    const gone = base
      .valuesOf(axis)
      .filter((value) => !this.#remains([axis, value]) && !this.#isImplied([axis, value]));
    const isRenamed = without(head.axes.keys(), base.axes.keys()).length > 0;
    // An axis with one value of its own only labels the entries of `include`.
    const shrank = head.axes.has(axis)
      ? head.sizeOf(axis) < base.sizeOf(axis)
      : !isRenamed && listOf(valueAt(matrixOf(base.job), axis)).length > 1;
    const systems = this.#remaining.join(" ").toLowerCase();
    const leavesSystem = (value: string): boolean =>
      value.match(SYSTEM)?.some((name) => !systems.includes(name.toLowerCase())) ?? false;
    // The newest of the lost values are the ones that were bumped.
    const unbumped = pairUp([...gone].reverse(), without(head.valuesOf(axis), base.valuesOf(axis)), [
      (value) => value.replace(/[\d.]+|latest/g, "#"),
      unversioned,
    ]).gone.reverse();
    return (shrank ? unbumped : gone.filter(leavesSystem)).map((value) => [axis, value]);
  }

  /** Whether a label's run is gone though none of its values is reported, as when only their combination is lost. */
  #isLostRun(label: Entry, reported: readonly Entry[]): boolean {
    const [own] = label;
    // A run that gives the checks something else on this axis is another run.
    const candidates = this.#head.cells.filter(
      (cell) => !this.#base.isReadByChecks(own) || !cell.has(own) || this.#head.isLabel([own, cell.get(own) ?? ""]),
    );
    return this.#base.cellsWith(label).some((cell) => {
      const entries = [...cell].filter((entry) => !this.#base.isLabel(entry) && !MAY_FAIL.test(entry[0]));
      const hasLeft = ([axis, value]: Entry): boolean =>
        reported.some((entry) => entry[0] === axis && entry[1] === value) || this.#hasMoved([axis, value]);
      return !entries.some(hasLeft) && !candidates.some((other) => entries.every((entry) => this.#isIn(other, entry)));
    });
  }

  /** Whether a run of the head has this value, or what it was swapped for. */
  #isIn(cell: Cell, [axis, value]: Entry): boolean {
    const values = [...cell.values(), textOf(this.#head.job.settings["runs-on"])];
    if (values.some((other) => isSameVersion(value, other))) return true;
    if (isImage(value)) return values.some((other) => unversioned(other) === unversioned(value));
    if (this.#head.valuesOf(axis).includes(value)) return false;
    const now = cell.get(axis);
    if (now !== undefined) return !this.#base.valuesOf(axis).includes(now);
    return this.#head.hasDefault(axis) || this.#remains([axis, value]);
  }

  /** Whether the project has outlived this value, or the version that this run was there for. */
  #isExplained(entry: Entry, cell: Cell, reported: readonly Entry[]): boolean {
    if (this.#isOutlived(entry)) return true;
    const [axis, value] = entry;
    const systemStays = isImage(value) && this.#remaining.some((other) => unversioned(other) === unversioned(value));
    return [...cell].some((other) => {
      if (other[0] === axis || !/\d/.test(other[1]) || isImage(other[1]) || this.#remains(other)) return false;
      const isOutlived = this.#isOutlived(other);
      const isBumped = !this.#base.isLabel(other) && !reported.some((one) => one.join() === other.join());
      if (systemStays || restates(value, other[1])) return isOutlived || (isBumped && systemStays);
      return isOutlived && !this.#base.isReadByChecks(axis);
    });
  }

  #isOutlived([axis, value]: Entry): boolean {
    const [base, head] = [this.#base, this.#head];
    const { retirements } = this.around;
    if (retirements.isUnsupported([axis, value], head.valuesOf(axis))) return true;
    if (!retirements.isGone(value) && !isSuperseded(value, base.valuesOf(axis), head.inFull(axis))) return false;
    // A check, or a setting that no other run has, may have run only with this value.
    const conditions = [head.job.settings, ...head.job.tasks.map(({ step }) => step)].map((place) => textOf(place.if));
    const settings = base.cellsWith([axis, value]).flatMap((cell) => [...cell.keys()]);
    return (
      settings.every((key) => key === axis || MAY_FAIL.test(key) || head.axes.has(key)) &&
      !conditions.some((condition) => condition.includes(value))
    );
  }

  /** The new entries of `exclude` that take out a run which the base had, and which the head does not put back. */
  #newlyExcluded(): string[] {
    const [before = [], after = []] = [this.#base, this.#head].map(({ job }) =>
      listOf(valueAt(matrixOf(job), "exclude")),
    );
    const taken = after.filter(
      (entry) => this.#head.cells.filter(excludedBy(entry)).length < this.#base.cells.filter(excludedBy(entry)).length,
    );
    const label = (entry: unknown): string =>
      entriesIn(entry)
        .map((one) => one.join(": "))
        .sort()
        .join(", ");
    const kept = new Set(after.map(label));
    const gone = before.filter((entry) => !kept.has(label(entry)));
    const fresh = taken.filter((entry) => !gone.some((old) => isRequoted(old, entry)));
    return after.length > before.length ? without(fresh.map(label), before.map(label)) : [];
  }
}
