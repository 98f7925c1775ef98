import type { RunRequest } from "../gate-request.js";
import type { Range } from "../git/range.js";
import { GateError, problemOf } from "../model/errors.js";
import { lazy } from "../model/memoize.js";
import type { Result } from "../model/report.js";
import type { Surroundings } from "./context.js";
import { grade } from "./grade.js";
import { invoke } from "./invoke.js";
import type { Remembering } from "./remembering.js";
import { checkSuite } from "./select.js";
import type { ShardResults } from "./shards.js";
import { errored, executes, narrowed, requires, type Step, skipped } from "./step.js";

/** What becomes of one step once those that it needs have passed. */
export function stepRunner(
  range: Range,
  surroundings: Surroundings,
  request: RunRequest,
  { shards, memory }: { shards?: ShardResults; memory?: Remembering },
): (step: Step, earlier: readonly Result[]) => Promise<Result> {
  const { repository, change: whole } = surroundings.services;
  const checkedOut = lazy(
    async () => range.worktree || (!repository.layout.bare && (await repository.commit("HEAD")) === range.head),
  );
  const toHeadLines = lazy(async () =>
    (await import("./head-lines.js")).headLineMapper(repository, range.head, range.pullHead ?? range.head),
  );

  return async (step, earlier) => {
    const { definition, problem, skipReason, entry } = step;
    if (problem || !definition) return errored(step, problem ?? problemOf(undefined));
    if (skipReason !== undefined) return skipped(step, skipReason);
    const change = narrowed(whole, entry.paths);
    if (entry.paths && change.files.length === 0) return skipped(step, "No changed file matches its paths.");
    if (shards && executes(step)) return shards.resultOf(step);

    const needsCheckout = requires(step, "exec") || requires(step, "worktree");
    const lacksGitHub = requires(step, "github") && request.github === undefined;
    if (request.replay && (needsCheckout || lacksGitHub)) return skipped(step, "It needs more than the commits.");
    if (lacksGitHub && !step.requested) return skipped(step, "It reads GitHub, so it runs only in the Action.");

    const started = performance.now();
    const elapsed = (): number => Math.round(performance.now() - started);
    try {
      if (lacksGitHub)
        throw new GateError(
          "no-github",
          "It reads GitHub, which this run cannot.",
          "Run it in the Action, on a pull request.",
        );
      checkSuite(entry, surroundings.services.policy);
      if (needsCheckout && !(await checkedOut())) throw notCheckedOut(range.head);
      request.onStart?.(step.id);
      const history = requires(step, "history")
        ? ((await memory?.history(earlier)) ?? { results: earlier, outcomes: [] })
        : undefined;
      const outcome = await invoke(step, definition, surroundings, { change, history, cancel: request.signal });
      const result = await grade(step, outcome, whole, repository.layout.root);
      const shifts = range.pullHead !== undefined && result.findings.length > 0;
      return {
        ...result,
        findings: shifts ? await (await toHeadLines())(result.findings) : result.findings,
        durationMs: elapsed(),
      };
    } catch (thrown) {
      return errored(step, problemOf(thrown), elapsed());
    }
  };
}

function notCheckedOut(head: string): GateError {
  return new GateError(
    "not-checked-out",
    `It needs the files of ${head.slice(0, 12)} on disk, and that commit is not checked out.`,
    "Check that commit out, or leave out --head to judge the worktree. In a workflow, use the `pull_request` event and give actions/checkout no `ref`.",
  );
}
