import { readDiff } from "../git/diff.js";
import type { Range } from "../git/range.js";
import { postAnnotations } from "../github/annotation-check.js";
import type { GitHubClient } from "../github/client.js";
import { postSuggestions } from "../github/suggestions.js";
import type { PullContext } from "../loop/request.js";
import { messageOf } from "../model/errors.js";
import { type Hunk, parseHunks } from "../model/hunks.js";
import type { Report } from "../model/report.js";
import { annotationsOf, overflowsLog } from "../render/annotations.js";
import { suggestedChanges } from "../render/suggestions.js";
import type { Checkout } from "./checkout.js";

/** Puts on the diff what the log's annotations cannot. Returns what failed, which never changes the verdict. */
export async function markUp(
  client: GitHubClient,
  { forge, pull, head, name, runUrl }: PullContext,
  { report, range, checkout }: { report: Report; range: Range; checkout: Checkout },
): Promise<string[]> {
  const annotations = annotationsOf(report);
  const overflows = overflowsLog(annotations);
  const suggests =
    pull.open && report.results.some(({ findings }) => findings.some(({ suggestion }) => suggestion !== undefined));
  if (!overflows && !suggests) return [];
  // The run may have been long.
  const latest = await forge.pull(pull.number).catch(() => pull);
  if (latest.head !== head) return [];

  const failures: string[] = [];
  const note = (what: string) => (thrown: unknown) => void failures.push(`${what} ${messageOf(thrown)}`);
  const suggest = async (): Promise<void> => {
    const hunks = await shownHunks(checkout, range);
    await postSuggestions(client, latest, (posted) => suggestedChanges(report.results, { hunks, posted }));
  };
  if (overflows)
    await postAnnotations(client, { head, name, runUrl }, annotations).catch(
      note("Not every finding is shown on the diff."),
    );
  if (suggests) await suggest().catch(note("The suggested changes were not posted."));
  return failures;
}

/** GitHub shows the head against its merge base, which is not the test merge's diff once the base has moved. */
async function shownHunks(
  { repository, origin }: Checkout,
  { base, head, pullHead }: Range,
): Promise<Map<string, Hunk[]>> {
  const from = (pullHead && (await origin.mergeBase(base, pullHead))) || base;
  const { files } = await readDiff(repository, from, pullHead ?? head);
  return new Map(files.filter(({ binary }) => !binary).map(({ path, patch }) => [path, parseHunks(patch).hunks]));
}
