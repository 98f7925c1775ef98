/** Ordered from the mildest. */
export const LEVELS = ["warn", "review", "fail"] as const;
export type Level = (typeof LEVELS)[number];

export type Side = "base" | "head";

export interface Finding {
  /** What is wrong and what to do next. Leave line numbers out, or the fingerprint moves with them. */
  message: string;
  /** POSIX path from the repository root. */
  path?: string;
  /** 1-based. */
  line?: number;
  endLine?: number;
  column?: number;
  /** `base` when the lines are ones that the change removed. */
  side?: Side;
  /** May only lower the entry's level. */
  level?: Level;
  rule?: string;
  /** Text that replaces the whole lines `line` to `endLine`, with no final newline. Empty deletes them. */
  suggestion?: string;
  /** Full name of the test that this finding is about, outer suites first, joined by " > ". */
  test?: string;
  /** Name of the CI check that this finding is about. */
  check?: string;
}

export interface ReportedFinding extends Finding {
  level: Level;
  fingerprint: string;
}

export function milder(first: Level, second: Level): Level {
  return LEVELS.indexOf(first) <= LEVELS.indexOf(second) ? first : second;
}

export function stricter(first: Level, second: Level): Level {
  return milder(first, second) === first ? second : first;
}

/** `path:line:column`, as far as it is known. */
export function locationOf({ path, line, column }: Finding): string {
  if (path === undefined) return "";
  if (line === undefined) return path;
  return column === undefined ? `${path}:${line}` : `${path}:${line}:${column}`;
}

/** The test that a finding is about, unless its message already says. */
export function unnamedTest({ test, message }: Finding): string | undefined {
  return test === undefined || message.includes(test.split(" > ").at(-1) ?? test) ? undefined : test;
}

/** For one validator, and for the tests of one command. */
export const MAX_FINDINGS = 500_000;
