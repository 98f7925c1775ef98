import * as z from "zod/mini";
import {
  type Check,
  count,
  defineValidator,
  described,
  duration,
  durationMs,
  type Finding,
  GateError,
  type GitHubAccess,
  memoize,
  type ValidatorContext,
} from "../../src/sdk/builtin.js";
import { nameMatcher } from "../shared/external/check-names.js";
import { type Explained, explained, isBlameless, quoted, shown } from "../shared/external/failed-check.js";
import { NEEDS_VARIABLE, neededChecks } from "../shared/external/needs.js";
import { settledChecks } from "../shared/external/waiting.js";

const names = z.array(z.string().check(z.minLength(1)));
const options = z.strictObject({
  allowedFailures: described(z._default(names, []), "Checks that are neither waited for nor judged. `*` is any text."),
  required: described(z._default(names, []), "Checks that must report, however late they start. `*` is any text."),
  deadline: described(z._default(duration, "30m"), "How long to wait for checks that are still running."),
  interval: described(z._default(duration, "10s"), "The first pause between two looks. Later ones grow to a minute."),
  rerun: described(z._default(z.boolean(), false), "Gives a failed job one more try. Needs `actions: write`."),
});
type Context = ValidatorContext<z.infer<typeof options>>;

/** A broken matrix fails alike in every cell, and each explanation costs three requests. */
const MOST_EXPLAINED = 5;
const LOG_CHARS = 4000;

export default defineValidator({
  id: "external:checks",
  description: "The repository's other checks and statuses pass on this commit",
  options,
  env: [NEEDS_VARIABLE],
  requires: ["github"],
  async run(context) {
    const github = context.github as GitHubAccess;
    const failureOf = memoize((check: Check) => github.failureOf(check));
    const { checks, flaky } = await outcomes(context, github, failureOf);
    const failed = checks.filter(({ state }) => state === "failed");
    const pending = checks.filter(({ state }) => state === "pending");
    const onBase = failed.length > 0 ? await github.checks("base") : [];
    const failsOnBase = ({ name }: Check): boolean =>
      onBase.some((check) => check.name === name && check.state === "failed" && !isBlameless(check));
    const own = failed.filter((check) => !isBlameless(check) && !failsOnBase(check));
    // With a failure in hand, the agent need not wait for the rest.
    if (pending.length > 0 && own.length === 0) throw stillPending(pending, context);

    const logChars = LOG_CHARS / Math.min(own.length, MOST_EXPLAINED);
    const explanations: Explained[] = await Promise.all(
      own.map(async (check, index) =>
        explained(check, index < MOST_EXPLAINED ? await failureOf(check) : { annotations: [] }, context, logChars),
      ),
    );
    const about = (listed: Check[], rule: string, level: Finding["level"], what: string): Finding[] =>
      listed.map(({ name }) => ({
        rule,
        level,
        check: shown(name, context),
        message: `The check ${quoted(name, context)} ${what}`,
      }));
    const findings = [
      ...explanations.flatMap((explanation) => explanation.findings),
      ...about(
        failed.filter(isBlameless),
        "check-unfinished",
        "review",
        "was cancelled or awaits approval. A maintainer must run it, then this job.",
      ),
      ...about(
        failed.filter((check) => !isBlameless(check) && failsOnBase(check)),
        "fails-on-base",
        "review",
        "fails on the base too, so this change is not blamed. A maintainer must mend the base or accept it.",
      ),
      ...about(pending, "check-pending", "review", "had not finished by the deadline."),
      ...about(flaky, "flaky", "warn", "failed, then passed on a second try."),
    ];
    const clean =
      checks.length === 0 ? "No other check ran on this commit." : `${count(checks.length, "other check")} passed.`;
    return {
      passed: findings.length === 0,
      summary: failed.length === 0 ? clean : `${failed.length} of ${count(checks.length, "other check")} did not pass.`,
      details: explanations.flatMap(({ excerpt }) => excerpt ?? []).join("\n\n") || undefined,
      findings,
    };
  },
});

async function outcomes(
  { options: { allowedFailures, required, deadline, interval, rerun }, env, signal }: Context,
  github: GitHubAccess,
  failureOf: GitHubAccess["failureOf"],
): Promise<{ checks: Check[]; flaky: Check[] }> {
  const ignored = nameMatcher(allowedFailures);
  const needs = env[NEEDS_VARIABLE];
  if (needs !== undefined) return { checks: await neededChecks(needs, github, ignored, required), flaky: [] };

  const wait = {
    required,
    ignored,
    signal,
    until: Date.now() + durationMs(deadline),
    firstPauseMs: durationMs(interval),
  };
  const first = await settledChecks(github, wait);
  const superseded: Check[] = [];
  for (const check of rerun && Date.now() < wait.until ? first : []) {
    if (check.state !== "failed" || check.runId === undefined || isBlameless(check)) continue;
    if ((await failureOf(check)).attempt === 1 && (await github.rerun(check))) superseded.push(check);
  }
  if (superseded.length === 0) return { checks: first, flaky: [] };
  const checks = await settledChecks(github, { ...wait, superseded });
  const wasRerun = ({ name, runId }: Check): boolean =>
    superseded.some((old) => old.name === name && old.runId === runId);
  return { checks, flaky: checks.filter((check) => check.state === "passed" && wasRerun(check)) };
}

function stillPending(pending: Check[], context: Context): GateError {
  const listed = pending.slice(0, 10).map(({ name, detail }) => `${quoted(name, context)} (${detail})`);
  return new GateError(
    "checks-pending",
    `${count(pending.length, "check")} had not finished by the deadline: ${listed.join(", ")}.`,
    "Re-run this job when they have. To wait longer raise `deadline`; to leave one out, list it in `allowedFailures`.",
  );
}
