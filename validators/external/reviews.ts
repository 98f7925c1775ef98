import * as z from "zod/mini";
import {
  clip,
  count,
  defineValidator,
  described,
  type Finding,
  type GitHubAccess,
  memoize,
  type Review,
  type ReviewThread,
  resultOf,
} from "../../src/sdk/builtin.js";

type Quote = (text: string) => string;

export default defineValidator({
  id: "external:reviews",
  description: "No reviewer has asked for changes or left a thread unresolved",
  options: z.strictObject({
    threads: described(z._default(z.boolean(), true), "Whether unresolved threads count."),
    reviewers: described(
      z._default(z.array(z.string().check(z.minLength(1))), []),
      "Accounts without write access whose reviews count too, such as a review bot.",
    ),
  }),
  requires: ["github"],
  async run({ github: access, options, pullRequest, redact }) {
    const github = access as GitHubAccess;
    const [reviews, threads] = await Promise.all([github.reviews(), options.threads ? github.reviewThreads() : []]);
    const listed = new Set(options.reviewers.map(accountKey));
    // What a reviewer wrote is passed to the agent under a maintainer's name, so a stranger's words must not count.
    const counts = memoize(async (login: string): Promise<boolean> => {
      if (login === pullRequest?.author) return false;
      return listed.has(accountKey(login)) || github.canWrite(login);
    });
    const quote: Quote = (text) => `"${clip(redact(text).trim(), 1000)}"`;

    const findings: Finding[] = [];
    for (const review of standingRequests(reviews))
      if (await counts(review.author)) findings.push(ofRequest(review, quote));
    for (const thread of threads)
      if (!thread.resolved && (await counts(thread.author))) findings.push(ofThread(thread, quote));
    return resultOf(findings, {
      clean: "No reviewer is waiting for a change.",
      found: `${count(findings.length, "request from reviewers is", "requests from reviewers are")} open.`,
    });
  },
});

function accountKey(login: string): string {
  return login.toLowerCase().replace(/^@|\[bot\]$/g, "");
}

/** As on GitHub, a reviewer's last decision stands, and a later comment does not undo it. */
function standingRequests(reviews: Review[]): Review[] {
  const decisions = new Map(
    reviews.filter(({ state }) => state !== "commented").map((review) => [review.author, review]),
  );
  return [...decisions.values()].filter(({ state }) => state === "changes-requested");
}

function ofRequest({ author, body, current }: Review, quote: Quote): Finding {
  const asked = `${author} requested changes${body.trim() === "" ? "" : `: ${quote(body)}`}.`;
  if (current) return { rule: "changes-requested", message: `${asked} Make them and push.` };
  return {
    rule: "changes-requested",
    level: "review",
    message: `${asked} There are newer commits, so they must review again.`,
  };
}

function ofThread({ path, line, author, lastAuthor, outdated, body }: ReviewThread, quote: Quote): Finding {
  const finding = { path, line, rule: "unresolved-thread" };
  const wrote = `${author} wrote: ${quote(body)}.`;
  if (!outdated && lastAuthor === author)
    return { ...finding, message: `${wrote} Make the change, or reply in the thread.` };
  return {
    ...finding,
    level: "review",
    message: `${wrote} It was answered or its lines changed, so a reviewer must resolve the thread.`,
  };
}
