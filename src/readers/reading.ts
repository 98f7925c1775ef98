import { stripVTControlCharacters } from "node:util";
import type { Finding } from "../model/finding.js";
import type { TestOutcome } from "../sdk/suites.js";

/** 1-based. Without a column, a start is the start of its line and an end is the end of its line. */
export interface Position {
  line: number;
  column?: number;
}

/** One replacement in a file. Ends are exclusive. */
export type Edit = { text: string } & (
  | { start: Position; end: Position; unit?: "bytes" | "codePoints" }
  | { offset: number; length: number; fileLength?: number }
);

/** A finding as a tool gave it: its path is as printed, and its fix is not yet whole lines. */
export interface Diagnostic extends Finding {
  fix?: Edit[];
  /** It kept the tool from checking the rest of the file. */
  fatal?: boolean;
}

/** Pairs of line and hits, by path. A line may come more than once. */
export type LineHits = [path: string, hits: [line: number, count: number][]][];

export interface Reading {
  diagnostics?: Diagnostic[];
  tests?: TestOutcome[];
  coverage?: LineHits;
}

/** A printed path as a file of the repository, from its root. */
export type Locate = (printed: string) => string | undefined;

export interface ReadOptions {
  locate: Locate;
  /** For `text`. */
  pattern?: string;
}

export type Reader = (text: string, options: ReadOptions) => Reading;

/** The report cannot be believed. Its message follows the words "The report". */
export class BrokenReport extends Error {}

/** A 1-based line or column. Tools print 0, -1 and null for one that they do not know. */
export function position(value: unknown): number | undefined {
  const number = typeof value === "string" ? Number(value) : value;
  return typeof number === "number" && Number.isSafeInteger(number) && number > 0 ? number : undefined;
}

/** Errors, and findings with no severity, take the entry's level. */
export function levelOf(severity: string | undefined): "warn" | undefined {
  return /^(warn(ing)?|info(rmation)?|note|notice|hint|help|remark|style|message|w|i)$/i.test(severity ?? "")
    ? "warn"
    : undefined;
}

export function uncoloured(text: string): string {
  return text.includes("\u001B") ? stripVTControlCharacters(text) : text;
}
