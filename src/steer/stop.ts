import type { AgentProfile } from "../model/agents.js";
import { type Attempt, type Handoff, type History, type Steer, steerCount } from "../model/history.js";
import { count } from "../model/text.js";
import type { Budget, LoopSettings } from "../policy/sections/loop.js";

type Automation = LoopSettings["automation"];

export interface Spending {
  attempts: number;
  cost: number;
}

/** What the whole repository has spent, where a budget needs to know. */
export type RepositorySpending = Partial<Record<"perDay" | "perMonth", Spending>>;

export function attemptCap({ maxValidationAttempts, budgets }: Automation, profile?: AgentProfile): number {
  return Math.min(
    maxValidationAttempts,
    profile?.maxAttempts ?? Infinity,
    budgets.perPullRequest?.attempts ?? Infinity,
  );
}

/** Sums of decimal costs stay as people would write them. */
export function rounded(cost: number): number {
  return Math.round(cost * 1e6) / 1e6;
}

/** The steer that the latest attempt would get. */
export function nextSteer(history: History, attempt: Attempt, profile: AgentProfile): Steer {
  const last = history.steers.at(-1);
  const since = history.attempts.slice(history.attempts.findLastIndex(({ head }) => head === last?.head) + 1);
  const fresh = !last || history.retry > last.commentId || since.some(({ verdict }) => verdict === "pass");
  const shrank = last && attempt.evaded === 0 && (attempt.total < last.total || attempt.bulk < last.bulk);
  const progressed = fresh || shrank || since.some(({ fixed }) => fixed > 0);
  const { head, total, signature, bulk, evaded } = attempt;
  // Other words or figures may be progress, as when coverage rises, or mere noise, as with a random id.
  const reworded = last && signature !== last.signature && evaded === 0 && total === last.total && bulk === last.bulk;
  return {
    number: steerCount(history) + 1,
    head,
    agent: profile.name,
    cost: profile.costPerAttempt,
    spent: rounded((last?.spent ?? 0) + profile.costPerAttempt),
    total,
    signature,
    bulk,
    evaded: evaded > 0,
    stalled: progressed ? 0 : (last?.stalled ?? 0) + (reworded ? 0.5 : 1),
    fresh,
  };
}

/** An earlier steer that failed in just this way, with another way between. Undoing an evasion is no such return. */
function returnsTo(steers: readonly Steer[], next: Steer): Steer | undefined {
  if (next.fresh || next.evaded || next.signature === "") return undefined;
  const run = steers
    .slice(
      Math.max(
        steers.findLastIndex(({ fresh }) => fresh),
        0,
      ),
    )
    .filter(({ evaded }) => !evaded);
  if (run.at(-1)?.signature === next.signature) return undefined;
  return run.find(({ signature }) => signature === next.signature);
}

function overspent(budget: Budget = {}, { attempts, cost }: Spending): string | undefined {
  if (attempts > (budget.attempts ?? Infinity)) return `The budget of ${count(budget.attempts ?? 0, "attempt")}`;
  return rounded(cost) > (budget.cost ?? Infinity) ? `The cost budget of ${budget.cost}` : undefined;
}

/** Why a person must take over instead of `next` being sent, if they must. */
export function reasonToStop(
  history: History,
  next: Steer,
  automation: Automation,
  profile: AgentProfile,
  spending: RepositorySpending,
): Handoff | undefined {
  const cap = attemptCap(automation, profile);
  if (next.number > cap) return { reason: "attempts", why: `The limit of ${count(cap, "attempt")} is reached.` };

  const after = ({ attempts = 0, cost = 0 }: Partial<Spending> = {}): Spending => ({
    attempts: attempts + 1,
    cost: cost + next.cost,
  });
  const { perPullRequest, perDay, perMonth } = automation.budgets;
  const budgets = {
    "this pull request": overspent(perPullRequest, { attempts: next.number, cost: next.spent }),
    "this repository today": overspent(perDay, after(spending.perDay)),
    "this repository this month": overspent(perMonth, after(spending.perMonth)),
  };
  for (const [period, budget] of Object.entries(budgets)) {
    if (budget) return { reason: "budget", why: `${budget} for ${period} is spent.` };
  }

  if (next.stalled >= automation.maxStalledAttempts) {
    const inARow = next.number - (history.steers.findLast(({ stalled }) => stalled === 0)?.number ?? 1);
    return { reason: "stalled", why: `${count(inARow, "attempt")} in a row brought no progress.` };
  }
  const earlier = history.steers.find(({ head }) => head === next.head) ?? returnsTo(history.steers, next);
  if (earlier === undefined) return undefined;
  return {
    reason: "oscillating",
    why: `The agent is going in circles: it is back where attempt ${earlier.number} was.`,
  };
}
