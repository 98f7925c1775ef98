import { type Place, policyError } from "./errors.js";

export type KeyPath = readonly PropertyKey[];

/** Parsed text that remembers where each value was written. */
export interface PolicyDocument {
  /** `null` for an empty file. */
  data: unknown;
  /** The line of a key or list item or, failing that, of the nearest one that holds it. */
  placeOf(path: KeyPath): Place;
  /** A number or boolean as it was typed, so that version `1.10` need not become `1.1`. */
  typed(path: KeyPath): string | undefined;
}

export interface Mark {
  line: number;
  typed?: string;
}

/** Notes where a key or list item is. */
export type Marker = (path: KeyPath, mark: Mark) => void;

export const MAX_POLICY_BYTES = 512 * 1024;
export const MAX_DEPTH = 32;
const MAX_VALUES = 200_000;

/** Reads JSON with comments when the file's name says so, and otherwise YAML. `place.line` is that of the first line. */
export async function parseDocument(text: string, place: Place): Promise<PolicyDocument> {
  if (Buffer.byteLength(text) > MAX_POLICY_BYTES) {
    throw policyError(place, "It is larger than 512 KiB, the limit for policy.", "Shorten it.");
  }
  if (text.includes("\0")) {
    throw policyError(place, "It holds NUL bytes, as UTF-16 text does.", "Save it as UTF-8.");
  }
  const marks = new Map<string, Mark>();
  const placeAt = (line: number): Place => ({ ...place, line: line + (place.line ?? 1) - 1 });
  const marker: Marker = (path, mark) => {
    checkPath(path, () => placeAt(mark.line));
    const earlier = marks.get(keyOf(path));
    if (earlier) {
      const message = `${JSON.stringify(path.at(-1))} is already set on line ${placeAt(earlier.line).line}.`;
      throw policyError(placeAt(mark.line), message, "Join the two into one.");
    }
    marks.set(keyOf(path), mark);
  };
  const placeOf = (path: KeyPath): Place => {
    const mark = marks.get(keyOf(path));
    if (mark) return placeAt(mark.line);
    return path.length === 0 ? place : placeOf(path.slice(0, -1));
  };
  const { parse } = /\.jsonc?$/.test(place.file) ? await import("./jsonc.js") : await import("./yaml.js");
  const data = parse(withLineFeeds(text), marker, placeAt) ?? null;
  checkExpanded(data, placeOf);
  return { data, placeOf, typed: (path) => marks.get(keyOf(path))?.typed };
}

/** The YAML library does not end a line at a lone CR, so a first comment would swallow the whole file. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** Data that came from no text, such as a variable's value. */
export function documentOf(data: unknown, place: Place): PolicyDocument {
  return { data, placeOf: () => place, typed: () => undefined };
}

/** One value of a document, as a document. */
export function partOf(document: PolicyDocument, prefix: KeyPath, data: unknown): PolicyDocument {
  return {
    data,
    placeOf: (path) => document.placeOf([...prefix, ...path]),
    typed: (path) => document.typed([...prefix, ...path]),
  };
}

function keyOf(path: KeyPath): string {
  return path.join("\0");
}

function checkPath(path: KeyPath, place: () => Place): void {
  if (path.at(-1) === "__proto__") throw policyError(place(), '"__proto__" cannot be a key.', "Remove it.");
  if (path.length > MAX_DEPTH) {
    throw policyError(place(), `Values nest more than ${MAX_DEPTH} deep.`, "Flatten them.");
  }
}

/** Aliases can make data far larger and deeper than its text, or endless. */
function checkExpanded(data: unknown, placeOf: PolicyDocument["placeOf"]): void {
  let values = 0;
  const visit = (value: unknown, path: KeyPath): void => {
    checkPath(path, () => placeOf(path));
    if (++values > MAX_VALUES) {
      throw policyError(placeOf(path), "Its aliases expand to more than 200,000 values.", "Use fewer aliases.");
    }
    if (typeof value !== "object" || value === null) return;
    for (const [key, child] of Object.entries(value)) visit(child, [...path, key]);
  };
  visit(data, []);
}
