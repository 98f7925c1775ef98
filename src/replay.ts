import pLimit from "p-limit";
import type { Gate } from "./gate.js";
import { failureReport } from "./gate-failure.js";
import { splitNul } from "./git/command.js";
import { readAhead } from "./git/read-ahead.js";
import type { Repository } from "./git/repository.js";
import { type LocalOptions, withLocalGate } from "./local.js";
import type { ReplayedCommit, ReplayedRepository } from "./model/replay.js";
import { blocks } from "./model/report.js";
import type { Author } from "./model/task.js";

/** Enough to keep git and both parsers busy. */
const SIDE_BY_SIDE = 8;

export interface ReplayRequest {
  last: number;
  author: Author;
  only?: readonly string[];
  /** Judge each merge as a whole, as its pull request would be, in place of the commits inside it. */
  firstParent?: boolean;
  onCommit?(done: number, total: number): void;
}

/** Judges each of the last commits of `head` under the policy at its tip. Never throws. */
export async function replayRepository(options: LocalOptions, request: ReplayRequest): Promise<ReplayedRepository> {
  const started = performance.now();
  const { directory, head = "HEAD" } = options;
  const { commits = [], errors = [] } = await withLocalGate(
    { ...options, base: head, head, policyOnly: true },
    async (gate, repository) => ({
      commits: await replayCommits(gate, repository, (await repository.commit(head)) ?? head, request),
      errors: [],
    }),
  ).catch((thrown) => ({ commits: [], errors: failureReport(thrown, options.env).errors }));

  const verdicts = { pass: 0, review: 0, fail: 0, error: 0 };
  const validators: ReplayedRepository["validators"] = {};
  for (const { verdict, results } of commits) {
    verdicts[verdict]++;
    for (const { id, status } of results) {
      validators[id] ??= { blocked: 0, warned: 0 };
      validators[id][blocks(status) ? "blocked" : "warned"]++;
    }
  }
  return { directory, verdicts, validators, durationMs: Math.round(performance.now() - started), commits, errors };
}

async function replayCommits(
  gate: Gate,
  repository: Repository,
  tip: string,
  request: ReplayRequest,
): Promise<ReplayedCommit[]> {
  const { last, author, only, firstParent, onCommit } = request;
  // A commit with no parent, as at the end of a shallow clone, has nothing to be compared with.
  const chosen = [firstParent ? "--first-parent" : "--no-merges", "--min-parents=1", `--max-count=${last}`];
  const rows = splitNul(
    await repository.git([
      "log",
      "-z",
      "--no-show-signature",
      "--encoding=UTF-8",
      "--format=%H %P%n%s",
      ...chosen,
      tip,
      "--",
    ]),
  );
  const commits = rows.map((row) => {
    const [ids = "", subject = ""] = row.split("\n");
    const [head = "", base = ""] = ids.split(" ");
    return { base, head, subject };
  });
  const diffOf = readAhead(repository, commits);
  let done = 0;
  return pLimit(SIDE_BY_SIDE).map(commits, async ({ base, head, subject }, index) => {
    const task = { id: head, author, validators: [], scope: [] };
    const replay = { base, head, diff: () => diffOf(index) };
    const { verdict, results, errors } = await gate.run({ task, only, replay });
    onCommit?.(++done, commits.length);
    const notable = results.filter(({ status }) => status !== "pass" && status !== "skipped");
    return { commit: head, base, subject: gate.redact(subject), verdict, results: notable, errors };
  });
}
