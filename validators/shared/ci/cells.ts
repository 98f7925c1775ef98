import { isDeepStrictEqual } from "node:util";
import { isFields, memoizeWeakly } from "../../../src/sdk/builtin.js";
import { entriesOf, listOf, textOf, textsOf, valueAt } from "../documents/values.js";
import { variableFor } from "../shell/commands.js";
import { distinct } from "../source/lists.js";
import type { Job, Task } from "./pipeline.js";

export type Entry = readonly [axis: string, value: string];
/** One run of a job's matrix. */
export type Cell = ReadonlyMap<string, string>;

/** GitHub runs at most 256, after exclusions. */
const MAX_CELLS = 1024;
export const MAY_FAIL = /^(allow.?fail(ure)?|experimental|continue-on-error)$/i;

export function matrixOf({ settings }: Job): unknown {
  return valueAt(settings, "strategy", "matrix");
}

/** A value that is a table also gives each of its keys as an axis. */
export function entriesIn(table: unknown): Entry[] {
  return entriesOf(table).flatMap(([axis, value]): Entry[] => [
    [axis, typeof value === "object" ? JSON.stringify(value) : textOf(value)],
    ...entriesOf(value).map(([key, inner]): Entry => [`${axis}.${key}`, textOf(inner) || JSON.stringify(inner)]),
  ]);
}

function productOf(axes: readonly [string, unknown][]): Map<string, string>[] {
  let cells = axes.length === 0 ? [] : [new Map<string, string>()];
  for (const [axis, values] of axes) {
    const choices = listOf(values)
      .slice(0, MAX_CELLS)
      .map((value) => entriesIn({ [axis]: value }));
    // Too many to run: every value is kept, but not every combination.
    const few = cells.length * choices.length > MAX_CELLS;
    cells = cells.flatMap((cell, at) =>
      choices.slice(0, few && at > 0 ? 1 : undefined).map((choice) => new Map([...cell, ...choice])),
    );
  }
  return cells;
}

/** An entry of `exclude` may name only some keys of a table. */
export function excludedBy(entry: unknown): (cell: Cell) => boolean {
  const named = entriesIn(entry).filter(([axis]) => !isFields(valueAt(entry, axis)));
  return (cell) => named.every(([axis, value]) => cell.get(axis) === value);
}

/** Whether an entry only puts another's numbers in quotes. YAML reads a bare `3.0` as 3. */
export function isRequoted(old: unknown, entry: unknown): boolean {
  return entriesOf(old).every(([axis, value]) => {
    const now = valueAt(entry, axis);
    return typeof value === "number" ? Number(now) === value : isDeepStrictEqual(now, value);
  });
}

/** Every run of a job's matrix, expanded as GitHub or GitLab would. None where it has no matrix. */
export const cellsOf = memoizeWeakly((job: Job): readonly Cell[] => {
  const parallel = listOf(valueAt(job.settings, "parallel", "matrix"));
  if (parallel.length > 0) return parallel.slice(0, MAX_CELLS).flatMap((part) => productOf(entriesOf(part)));
  const matrix = matrixOf(job);
  const listed = (key: string): unknown[] => listOf(valueAt(matrix, key)).slice(0, MAX_CELLS).filter(isFields);
  const axes = entriesOf(matrix).filter(([axis]) => axis !== "include" && axis !== "exclude");
  const own = new Set(axes.map(([axis]) => axis));
  const exclusions = listed("exclude").map(excludedBy);
  const product = productOf(axes).filter((cell) => !exclusions.some((excludes) => excludes(cell)));
  const further: Cell[] = [];
  for (const entries of listed("include").map(entriesIn)) {
    const fitting = product.filter((cell) =>
      entries.every(([axis, value]) => !own.has(axis) || cell.get(axis) === value),
    );
    if (fitting.length === 0) further.push(new Map(entries));
    for (const cell of fitting) for (const [axis, value] of entries) cell.set(axis, value);
  }
  return [...product, ...further];
});

export function mayFail(cell: Cell): boolean {
  return [...cell].some(([axis, value]) => MAY_FAIL.test(axis) && value === "true");
}

/** A command as each run of its matrix spells it. */
export function spellingsOf({ job, text }: Task): string[] {
  if (!text.includes("$matrix_")) return [text];
  return cellsOf(job)
    .filter((cell) => !mayFail(cell))
    .map((cell) => {
      const values = new Map([...cell].map(([axis, value]) => [variableFor(`matrix.${axis}`), value]));
      return text
        .replace(/\$matrix_\w+/g, (name) => values.get(name) ?? name)
        .replace(/ +/g, " ")
        .trim();
    });
}

/** What a job runs on and with: its matrix, its runner, its container and the versions that its steps set up. */
export const platformsOf = memoizeWeakly((job: Job): Entry[] => {
  const { settings } = job;
  const image = textOf(valueAt(settings, "container", "image") ?? settings.container ?? settings.image);
  const [, language = "", version] = /(\w+):(\d[\d.]*)/.exec(image) ?? [];
  const steps = [settings, ...listOf(settings.steps)];
  const pinned = steps.flatMap((step): Entry[] => {
    const toolchain = /toolchain@(?!master|v\d)(.{1,20})$/.exec(textOf(valueAt(step, "uses")))?.[1];
    const inputs = entriesIn(valueAt(step, "with")).filter(([key]) => /version$|toolchain/.test(key));
    return toolchain ? [["toolchain", toolchain], ...inputs] : inputs;
  });
  const all: Entry[] = [
    ...cellsOf(job).flatMap((cell) => (mayFail(cell) ? [] : [...cell])),
    ...textsOf(settings["runs-on"]).map((label): Entry => ["runs-on", label]),
    ...(version ? [[language, version] as const] : []),
    ...pinned,
  ];
  return distinct(
    all.filter(([, value]) => !/^\$\{\{ *matrix\./.test(value)),
    (entry) => entry.join(" "),
  );
});
