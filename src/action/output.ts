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
import { LOG } from "./log.js";
import type { Step } from "./step.js";

/** GitHub drops a summary of over 1 MiB whole. */
const SUMMARY_BYTES = 1_000_000;
const COMMANDS = { failure: core.error, warning: core.warning, notice: core.notice };

/** Everything that needs no token: the exit code, the log, annotations, outputs and the job summary. */
export async function showVerdict(
  { report, attempt, steered, next, warnings }: LoopResult,
  env: NodeJS.ProcessEnv,
  step?: Step,
): Promise<void> {
  process.exitCode = EXIT_CODES[report.verdict];
  core.info(renderText(report, { color: !env.NO_COLOR }).trimEnd());
  for (const warning of warnings) core.warning(plain(warning), { title: "Steergate" });
  // The `judge` job annotates for its shards.
  for (const annotation of report.shard ? [] : forTheLog(annotationsOf(report))) {
    const { level, message, title, path, line, endLine, column } = annotation;
    COMMANDS[level](message, { title, file: path, startLine: line, endLine, startColumn: column });
  }
  const outputs = { verdict: report.verdict, "report-path": saved(report, env), attempt, steered };
  for (const [name, value] of Object.entries(outputs)) core.setOutput(name, value);
  const blobUrl = step && report.head ? `${step.job.serverUrl}/${step.job.repository}/blob/${report.head}` : undefined;
  const sections = warnings.map((warning) => `**Warning:** ${inline(warning)}`);
  await summarize(renderMarkdown(report, { maxBytes: SUMMARY_BYTES, next, blobUrl, sections }), env);
}

export async function showRefresh({ done, warnings }: RefreshResult, env: NodeJS.ProcessEnv): Promise<void> {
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
