import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as core from "@actions/core";
import type { LoopResult, RefreshResult } from "../loop/request.js";
import { messageOf } from "../model/errors.js";
import { EXIT_CODES, type Report } from "../model/report.js";
import { annotationsOf, forTheLog } from "../render/annotations.js";
import { renderMarkdown } from "../render/markdown.js";
import { inline } from "../render/safe-markdown.js";
import { plain } from "../render/safe-text.js";
import { renderText } from "../render/text.js";
import type { Job } from "./job.js";
import { LOG } from "./log.js";

/** GitHub drops a summary of over 1 MiB whole. */
const SUMMARY_BYTES = 1_000_000;
const COMMANDS = { failure: core.error, warning: core.warning, notice: core.notice };

export function unsteered(report: Report): LoopResult {
  return { report, attempt: 0, steered: false, warnings: [] };
}

/** Everything that needs no token: the exit code, the log, annotations, outputs and the job summary. */
export async function showVerdict(
  { report, attempt, steered, next, warnings }: LoopResult,
  env: NodeJS.ProcessEnv,
  job?: Job,
): Promise<void> {
  process.exitCode = EXIT_CODES[report.verdict];
  core.info(renderText(report, { color: !env.NO_COLOR }).trimEnd());
  // Only logged, so that a read-only token leaves the annotations and the summary as they are.
  for (const warning of warnings) LOG.warn(warning);
  // The `judge` job annotates for its shards.
  for (const annotation of report.shard ? [] : forTheLog(annotationsOf(report))) {
    const { level, message, title, path, line, endLine, column } = annotation;
    COMMANDS[level](message, { title, file: path, startLine: line, endLine, startColumn: column });
  }
  const outputs = { verdict: report.verdict, "report-path": saved(report, env), attempt, steered };
  for (const [name, value] of Object.entries(outputs)) core.setOutput(name, value);
  const blobUrl = job && report.head ? `${job.serverUrl}/${job.repository}/blob/${report.head}` : undefined;
  await summarize(renderMarkdown(report, { maxBytes: SUMMARY_BYTES, next, blobUrl }), env);
}

export async function showRefresh({ done, warnings }: RefreshResult, env: NodeJS.ProcessEnv): Promise<void> {
  process.exitCode = EXIT_CODES.pass;
  for (const line of done.length > 0 ? done : ["Nothing needed refreshing."]) LOG.info(line);
  for (const warning of warnings) core.warning(plain(warning), { title: "Steergate" });
  await summarize([...done, ...warnings].map((line) => `- ${inline(line)}\n`).join(""), env);
}

/** The name holds the shard, so that the reports of a matrix can be downloaded into one folder. */
function saved(report: Report, env: NodeJS.ProcessEnv): string {
  const name = report.shard ? `shard-${report.shard.index}-of-${report.shard.count}.json` : "report.json";
  const file = join(mkdtempSync(join(env.RUNNER_TEMP || tmpdir(), "steergate-report-")), name);
  writeFileSync(file, `${JSON.stringify(report)}\n`);
  return file;
}

async function summarize(markdown: string, env: NodeJS.ProcessEnv): Promise<void> {
  if (markdown === "" || !env.GITHUB_STEP_SUMMARY) return;
  await core.summary
    .addRaw(markdown)
    .write()
    .catch((thrown) => LOG.warn(`The job summary was not written. ${messageOf(thrown)}`));
}
