import type { Report } from "../../model/report.js";
import { count } from "../../model/text.js";
import { CANNOT_FIX, failuresOf } from "../../steer/message.js";
import type { Refusal, Reply } from "../event.js";
import { resultText } from "../gate.js";
import { SUMMARY_FILE } from "../guards/protected.js";
import { pluginHooks } from "../handle.js";
import { log, redactorFor } from "../logs.js";
import { type Moment, problemText } from "../moment.js";
import { listed, summaryOf, unmetDuties } from "./duties.js";
import { type Judged, judgeWorktree } from "./judge.js";
import { apartFrom, readTurn, saveTurn, type Turn, type WorktreeState, worktreeState } from "./turn.js";

const MAX_FINDINGS_TOLD = 5;

/** Refuses the stop while the agent can still fix something, up to the cap. */
export async function onStop(moment: Moment): Promise<Reply> {
  const { incoming, snapshot, messages } = moment;
  const { enabled, maxAttempts } = snapshot.hooks.stop;
  const turn = readTurn(moment);
  if (incoming.unfinished) {
    saveTurn(moment, { ...turn, paused: incoming.unfinished === "waiting" });
    return {};
  }
  const state = enabled ? await worktreeState(moment) : undefined;
  const { judged, duties = [] } =
    enabled && (state === undefined || state.tree !== turn.tree) ? await inspect(moment, turn, state) : {};
  const { refusal: blocked } = await pluginHooks(moment);
  const others = [...duties, ...(blocked ? [blocked] : [])];
  const isRefused = judged?.steer !== undefined || others.length > 0;
  const gaveUp =
    turn.refusals > 0 &&
    incoming.lastMessage?.split("\n").some((line) => line.replace(/^[\s*_#>]+/, "").startsWith(CANNOT_FIX));
  if (isRefused && !gaveUp && turn.refusals < maxAttempts) return refuse(moment, turn, judged, others);

  if (isRefused) {
    const why = gaveUp ? "says that it cannot fix this" : `was sent back ${count(turn.refusals, "time")}`;
    const left = [
      ...(judged ? resultsWith("fail", judged.report) : []),
      ...others.map(({ guard, reason }) => `${guard}: ${reason}`),
    ];
    messages.push([`Steergate: the agent ${why}, and may now stop. Still failing:`, ...left].join("\n"));
  }
  if (judged) messages.push(...forPeople(moment, judged));
  if (snapshot.hooks.guards["audit-trail"]) {
    const summary = snapshot.hooks.stop.requireSummary ? summaryOf(moment) : undefined;
    log(moment, "audit.jsonl", { decision: "allow", verdict: judged?.report.verdict, summary });
  }
  moment.session.forget(SUMMARY_FILE);
  // A turn that changed nothing leaves the earlier failures as they were.
  const memory = judged === undefined && turn.refusals === 0 ? turn.memory : undefined;
  const { inherited } = turn;
  const own = turn.tree === undefined ? {} : apartFrom(inherited, state);
  saveTurn(moment, { version: 1, tree: state?.tree, inherited, own, refusals: 0, memory });
  return {};
}

async function inspect(
  moment: Moment,
  turn: Turn,
  state?: WorktreeState,
): Promise<{ judged?: Judged; duties?: Refusal[] }> {
  const own = apartFrom(turn.inherited, state);
  const inherited = new Set(Object.keys(state?.uncommitted ?? {}).filter((path) => !Object.hasOwn(own, path)));
  const judged = await judgeWorktree(moment, turn, inherited);
  const { results, verdict } = judged.report;
  // With nothing changed against the base there is no work to judge, unless a failure was made to vanish.
  const hasEvaded = results.some(
    ({ id, status }) => id === "regression:evasion" && status !== "pass" && status !== "skipped",
  );
  if (judged.changed.length === 0 && !hasEvaded)
    return verdict === "error" ? { judged: { ...judged, steer: undefined } } : {};
  return { judged, duties: unmetDuties(moment, judged.changed, Object.keys(own)) };
}

function refuse(moment: Moment, turn: Turn, judged: Judged | undefined, others: readonly Refusal[]): Reply {
  const { maxAttempts } = moment.snapshot.hooks.stop;
  const attempt = turn.refusals + 1;
  const failures = judged?.steer === undefined ? [] : failuresOf(judged.report);
  const parts = [
    judged?.steer ?? `Steergate, attempt ${attempt} of ${maxAttempts}: you are not done.`,
    ...others.map(({ guard, reason }) => `Steergate (${guard}): ${reason}`),
  ];
  const outside = failures.flatMap(({ findings }) => findings).filter(({ rule }) => rule === "outside-scope");
  if (turn.tree === undefined && outside.length > 0)
    parts.push("The start of this turn was not seen. If a file is not your work, leave it as it is and say so.");
  if (attempt === maxAttempts)
    parts.push("This is the last attempt. If anything still fails when you stop, tell the user what.");
  const deny = redactorFor(moment.env)(parts.join("\n\n"));
  // Saved first: a refusal that could not be counted might go on for ever.
  saveTurn(moment, {
    ...turn,
    refusals: attempt,
    refusedWith: deny.split("\n", 1)[0],
    memory: judged?.report.memory ?? turn.memory,
    toUndo: outside.flatMap(({ path }) => path ?? []),
    paused: false,
  });
  const reason = [...failures.map(({ id }) => id), ...others.map(({ guard }) => guard)].join(", ");
  log(moment, "hook_trips.log", { guard: "stop", trips: attempt, reason });
  if (moment.snapshot.hooks.guards["audit-trail"])
    log(moment, "audit.jsonl", { decision: "deny", verdict: judged?.report.verdict });
  return { deny };
}

function resultsWith(wanted: "fail" | "review", { results }: Report): string[] {
  return results
    .filter(({ status }) => status === wanted)
    .map(({ findings, ...result }) => {
      const text = resultText({ ...result, details: undefined, findings: findings.slice(0, MAX_FINDINGS_TOLD) });
      return findings.length > MAX_FINDINGS_TOLD ? `${text}\n- and ${findings.length - MAX_FINDINGS_TOLD} more` : text;
    });
}

/** What no agent is sent back for. */
function forPeople({ session }: Moment, { report, leftOut }: Judged): string[] {
  const toReview = resultsWith("review", report);
  const isNews = leftOut.length > 0 && session.once("told-left-out");
  return [
    ...(toReview.length > 0 ? ["Steergate: a person must review this change.", ...toReview] : []),
    ...report.errors.map((problem) => `Steergate could not check everything: ${problemText(problem)}`),
    ...(isNews
      ? [
          `Steergate left out what was uncommitted before this turn and is not the agent's to change: ${listed(leftOut)}.`,
        ]
      : []),
  ];
}
