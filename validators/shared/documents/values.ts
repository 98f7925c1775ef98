import { isFields } from "../../../src/sdk/builtin.js";

export type Table = Readonly<Record<string, unknown>>;
export type KeyPath = readonly (string | number)[];

/** These files come from the change, so any value may have any shape. The wrong shape reads as empty. */
export function tableOf(value: unknown): Table {
  return isFields(value) ? value : {};
}

export function entriesOf(value: unknown): [string, unknown][] {
  return Object.entries(tableOf(value));
}

/** A single value is a list of one. */
export function listOf(value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

export function textOf(value: unknown): string {
  return value === undefined || typeof value === "object" ? "" : String(value);
}

export function textsOf(value: unknown): string[] {
  return listOf(value).map(textOf).filter(Boolean);
}

export function valueAt(value: unknown, ...path: KeyPath): unknown {
  let found = value;
  for (const key of path) {
    if (typeof found !== "object" || found === null || !Object.hasOwn(found, key)) return undefined;
    found = (found as Table)[key];
  }
  return found;
}

/** Tables merge deeply. Anything else in `upper` replaces. */
export function overlay(lower: unknown, upper: unknown): unknown {
  if (!isFields(lower) || !isFields(upper)) return upper ?? lower;
  const keys = new Set([...Object.keys(lower), ...Object.keys(upper)]);
  return Object.fromEntries([...keys].map((key) => [key, overlay(valueAt(lower, key), valueAt(upper, key))]));
}

/** The distinct items of `items` that `others` lacks. */
export function without<Item>(items: Iterable<Item>, others: Iterable<Item>): Item[] {
  const excluded = new Set(others);
  return [...new Set(items)].filter((item) => !excluded.has(item));
}
