import { join } from "node:path";
import { usesReport } from "../../policy/sections/command.js";
import type { Entry } from "../../policy/types.js";
import { type ProcessOutput, runProcess } from "../../process/run.js";
import { failureExcerpt } from "../../render/excerpt.js";
import type { RunServices } from "../services.js";
import { judgeOf } from "./expect.js";
import type { Launch, Tree } from "./job.js";
import { emptyOutcome, failedTests, type Outcome } from "./outcome.js";
import { readContent, withoutRoot } from "./read.js";
import { findReports, linksOutOf, readReports, temporaryReport, watchReports } from "./report-files.js";
import { withRetries } from "./retries.js";
import { folderOf, withReport } from "./shell-line.js";

const MAX_EXCERPT = 4000;

/** Exit codes that say nothing about the change. */
const NOT_RUN: Record<number, string> = {
  126: "A program could not be run (exit code 126).",
  127: "A program was not found (exit code 127).",
  129: "It was stopped by SIGHUP.",
  130: "It was stopped by SIGINT.",
  137: "It was killed, perhaps for lack of memory.",
  143: "It was stopped by SIGTERM.",
};

export function excerptOf(output: string, tree: Tree, { redact }: RunServices): string {
  return failureExcerpt(withoutRoot(tree.root)(redact(output)), MAX_EXCERPT);
}

/** Runs the command, again if it fails and has `retries`, and reads what it left. */
export function execute(entry: Entry, launch: Launch, tree: Tree, services: RunServices): Promise<Outcome> {
  return withRetries(entry.retries ?? 0, () => executeOnce(entry, launch, tree, services));
}

async function executeOnce(entry: Entry, launch: Launch, tree: Tree, services: RunServices): Promise<Outcome> {
  const { expect, format, reportFile, pattern } = entry;
  const judge = expect === undefined ? undefined : judgeOf(entry, expect, services.plugins);
  const cwd = join(tree.root, folderOf(entry));
  const temporary =
    format && usesReport(entry.command) ? temporaryReport(services.scratch.folder("report"), format) : undefined;
  const written = reportFile === undefined ? temporary?.written : await watchReports(reportFile, cwd);
  const output = await runProcess({ ...(temporary ? withReport(launch, temporary.path) : launch), cwd });
  const { exitCode } = output;

  const read = async (): Promise<Partial<Outcome>> => {
    if (exitCode in NOT_RUN) return { broken: NOT_RUN[exitCode] };
    if (format === undefined) return (await judge?.(output)) ?? {};
    const found = await written?.();
    if (found?.fresh.size === 0) {
      return {
        broken: found.stale
          ? `The report ${reportFile} is from before the command ran.`
          : `It wrote no report at ${reportFile ?? "{report}"}.`,
      };
    }
    const reports = found
      ? await readReports(found.fresh, tree.root)
      : [{ name: "on stdout", text: format === "text" ? bothStreams(output) : output.stdout }];
    const layout = { root: tree.root, cwd: folderOf(entry), files: await tree.files() };
    return readContent(reports, { format, pattern }, layout, services.redact);
  };
  const outcome = emptyOutcome({ exitCode, ...(await read()) });
  if (outcome.expectation) outcome.expectation.summary = services.redact(outcome.expectation.summary);
  return { ...outcome, excerpt: excerptOf(tellingOutput(entry, outcome, output), tree, services) };
}

/** An entry with no command reads its files as they are. */
export async function readAsTheyAre(entry: Entry, tree: Tree, services: RunServices): Promise<Outcome> {
  const { format = "text", reportFile = "", pattern } = entry;
  const files = await findReports(reportFile, join(tree.root, folderOf(entry)));
  if (files.size === 0) return emptyOutcome({ broken: `There is no report at ${reportFile}.` });
  if (linksOutOf(tree.root, files)) return emptyOutcome({ broken: `${reportFile} is a link out of the repository.` });
  const layout = { root: tree.root, cwd: folderOf(entry), files: await tree.files() };
  return emptyOutcome(
    await readContent(await readReports(files, tree.root), { format, pattern }, layout, services.redact),
  );
}

export function bothStreams({ stdout, stderr }: ProcessOutput): string {
  return stderr === "" || stdout === "" ? stdout + stderr : `${stdout.replace(/\n$/, "")}\n${stderr}`;
}

/** The output that says what the findings do not. */
function tellingOutput({ command, format, reportFile }: Entry, outcome: Outcome, output: ProcessOutput): string {
  const { broken, expectation, exitCode, diagnostics, coverage } = outcome;
  if (broken === undefined && (expectation?.passed ?? exitCode === 0)) return "";
  const failures = failedTests(outcome);
  const explained =
    failures.length > 0
      ? failures.every(({ line }) => line !== undefined)
      : diagnostics.some(({ level }) => level === undefined);
  if (explained) return "";
  const stdoutWasRead =
    format !== undefined &&
    format !== "text" &&
    reportFile === undefined &&
    !usesReport(command) &&
    broken === undefined;
  return stdoutWasRead && failures.length + diagnostics.length + coverage.length > 0
    ? output.stderr
    : bothStreams(output);
}
