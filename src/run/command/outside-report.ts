import { posix } from "node:path";
import type { Change } from "../../model/change.js";
import { GateError } from "../../model/errors.js";
import type { Entry } from "../../policy/types.js";
import { failedTests, type Outcome } from "./outcome.js";

const RUNS_NO_TOOL = /^\s*((cat|type|cp|mv|echo|printf|mkdir|cd|sleep|true|false|exit)(\s|$)|$)/;
const OUTPUT_OR_DEVICE = />>?\s*\S+|\/dev\/\w+/g;
/** An absolute path, one that leads up, or a variable, which may hold either. */
const MAY_LEAD_OUTSIDE = /(^|[\s=<"'(])(\/|~|\.\.[/\\]|[A-Z]:[/\\]|file:)|\$(?!PWD\b)[\w{]|%\w+%/;

/** A line such as `cat "$RUNNER_TEMP/junit.xml"` gives the same report in any tree, which says nothing of the base. */
export function replaysReport(command: string, { files }: Change): boolean {
  const steps = command.replace(/<<.*|'[^']*'|"[^"`(]*"|>&\d/gs, "").split(/[;&|(`\n]/);
  const words = new Set(command.split(/[\s"'/\\;|&<>]+/));
  return steps.every((step) => RUNS_NO_TOOL.test(step)) && !files.some(({ path }) => words.has(posix.basename(path)));
}

/** Comparing such a report with itself would call every finding old. This is the case that shows without a run. */
export function refuseOutsideReport({ command = "", findings }: Entry, change: Change): void {
  const readsOutside = /\b(cat|type|cp|mv)\s+["']?([/$~%]|\.\.)/.test(command);
  if (findings === "new" && readsOutside && replaysReport(command, change)) throw nothingToCompare();
}

/**
 * Any program can pass on an outside report, so the line cannot settle it. A third run does: a tool that reads its
 * tree has nothing to say of files that are gone. It is spent only where the base repeats the head to the letter.
 */
export async function refuseRepeatedReport(
  { command = "", findings }: Entry,
  { head, base }: Record<"head" | "base", Outcome>,
  baseWithout: (paths: string[]) => Promise<Outcome>,
): Promise<void> {
  if (findings !== "new" || !MAY_LEAD_OUTSIDE.test(command.replace(OUTPUT_OR_DEVICE, ""))) return;
  const repeats = (other: Outcome): boolean => textOf(other) === textOf(head);
  const paths = [...new Set(flaggedBy(head).flatMap(({ path }) => path ?? []))];
  if (paths.length > 0 && repeats(base) && repeats(await baseWithout(paths))) throw nothingToCompare();
}

function flaggedBy(outcome: Outcome): { path?: string; line?: number; message?: string }[] {
  return [...outcome.diagnostics, ...failedTests(outcome)];
}

function textOf(outcome: Outcome): string {
  const rows = flaggedBy(outcome).map(({ path, line, message }) => `${path}:${line}:${message}`);
  return rows.sort().join("\n");
}

function nothingToCompare(): GateError {
  return new GateError(
    "nothing-to-compare",
    "The command's report comes from outside the tree that it runs in, so it cannot tell what the base had.",
    "Have `command` run the tool itself, on relative paths, or use `findings: added-lines`.",
  );
}
