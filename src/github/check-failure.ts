import { splitLines } from "../model/text.js";
import type { Check, CheckAnnotation, CheckFailure } from "../sdk/github.js";
import type { RawJob } from "./checks.js";
import { type GitHubClient, unlessStatus } from "./client.js";

interface RawAnnotation {
  path: string;
  start_line: number;
  end_line: number;
  annotation_level: string | null;
  message: string | null;
}

type Step = NonNullable<RawJob["steps"]>[number];

const TIMESTAMP = /^\uFEFF?(\d{4}-\d\d-\d\dT[\d:.]+Z) /;
/** What the runner adds to every failed step. */
const EXIT_NOTE = /^Process completed with exit code \d+\.$/;
/** The runner's path for an annotation that has no file. */
const NO_FILE = ".github";

/** Logs expire, and a token may not see them: then the failure has none. */
export async function failureOf(client: GitHubClient, { id, runId }: Check): Promise<CheckFailure> {
  if (id === undefined) return { annotations: [] };
  const [listed, job, log] = await Promise.all([
    client.get<RawAnnotation[]>(`check-runs/${id}/annotations`, { per_page: 100 }),
    runId === undefined ? undefined : client.find<RawJob>(`actions/jobs/${id}`),
    runId === undefined ? undefined : unlessStatus([403, 404, 410], client.get<unknown>(`actions/jobs/${id}/logs`)),
  ]);
  const step = job?.steps?.find(({ conclusion }) => conclusion === "failure");
  return {
    annotations: listed.flatMap(annotationOf),
    step: step?.name,
    log: typeof log === "string" ? stepLog(log, step) : undefined,
    attempt: job?.run_attempt,
  };
}

function annotationOf({ path, start_line, end_line, annotation_level, message }: RawAnnotation): CheckAnnotation[] {
  if (annotation_level !== "failure" || !message || EXIT_NOTE.test(message)) return [];
  if (path === NO_FILE) return [{ message }];
  return [{ message, path, line: start_line || undefined, endLine: end_line > start_line ? end_line : undefined }];
}

/** Steps are timed to the second, so the runner's own markers trim what the neighbours logged in the same second. */
export function stepLog(log: string, step?: Step): string {
  const from = Date.parse(step?.started_at ?? "") || 0;
  const until = Date.parse(step?.completed_at ?? "") + 1000 || Number.POSITIVE_INFINITY;
  let time = 0;
  const lines = splitLines(log).flatMap((line) => {
    time = Date.parse(TIMESTAMP.exec(line)?.[1] ?? "") || time;
    return time >= from && time < until ? line.replace(TIMESTAMP, "") : [];
  });
  const end = lines.findLastIndex((line) => line.startsWith("##[error]")) + 1 || lines.length;
  const start = lines.slice(0, end).findLastIndex((line) => line.startsWith("##[group]Run "));
  // The step's first group repeats its script and lists its variables.
  const output = start < 0 ? 0 : Math.max(start, lines.indexOf("##[endgroup]", start));
  const command = start < 0 ? [] : [`$ ${lines[start]?.slice("##[group]Run ".length)}`];
  const printed = lines.slice(output, end).filter((line) => line !== "##[endgroup]");
  return [...command, ...printed.map((line) => line.replace(/^##\[\w+\]/, ""))].join("\n");
}
