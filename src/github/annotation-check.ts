import { count } from "../model/text.js";
import type { Annotation } from "../render/annotations.js";
import { type GitHubClient, unlessStatus } from "./client.js";

export const ANNOTATION_CHECK = "Steergate findings";
const BATCH = 50;
/** Twenty requests. More would eat the 1,000 an hour that all of a repository's workflows share. */
const MOST = 1000;

/**
 * Puts the annotations on a check run of their own. It is neutral and never the gate: a check run that a job's token
 * creates may join the wrong suite. Does nothing for a token that may not write checks, or a host that has none.
 */
export async function postAnnotations(
  client: GitHubClient,
  { head, name, runUrl }: { head: string; name?: string; runUrl?: string },
  annotations: readonly Annotation[],
): Promise<void> {
  const located = annotations.filter(({ path }) => path !== undefined);
  const posted = located.slice(0, MOST);
  if (posted.length === 0) return;
  const leftOut = located.length > MOST ? `The first ${MOST} are shown here. ` : "";
  const outputFrom = (start: number): object => ({
    title: `${leftOut && "More than "}${count(posted.length, "finding")}`,
    summary: `${leftOut}The verdict is that of the gate's own job, whose summary has the report.`,
    annotations: posted
      .slice(start, start + BATCH)
      .map(({ level, title, message, path, line = 1, endLine = line, column }) => ({
        path,
        start_line: line,
        end_line: endLine,
        start_column: column,
        end_column: column,
        annotation_level: level,
        title,
        message,
      })),
  });
  const check = {
    name: name ? `${ANNOTATION_CHECK} (${name})` : ANNOTATION_CHECK,
    head_sha: head,
    details_url: runUrl,
    conclusion: "neutral",
    output: outputFrom(0),
  };
  const created = await unlessStatus([403, 404], client.send<{ id: number }>("POST", "check-runs", check));
  for (let start = BATCH; created && start < posted.length; start += BATCH) {
    await client.send("PATCH", `check-runs/${created.id}`, { output: outputFrom(start) }, { repeatable: false });
  }
}
