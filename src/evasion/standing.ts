import type { AttemptMemory, FailureOutcome, RememberedFailure } from "../model/attempt.js";
import type { Finding } from "../model/finding.js";
import type { Result } from "../model/report.js";
import { type Failure, failuresOf, unansweredChecks, waivedOf } from "./failures.js";
import { recurrences, successions } from "./recurrence.js";
import type { Scene } from "./scene.js";
import { isLoadFailure } from "./tests.js";

export interface Fate {
  outcome: FailureOutcome["outcome"];
  /** The failure of this attempt that it is. */
  again?: Failure;
  /** It may be one of this attempt's in other words, which is remembered in its stead. */
  hasSuccessor?: true;
  /** On `evaded`. */
  evidence?: Finding;
}

export const FIXED: Fate = { outcome: "fixed" };

/** What a validator's new result says of one of its earlier failures, before any search for evasion. */
export interface Standing {
  again?: Failure;
  waived?: boolean;
  /** The result could not have shown it. */
  unjudged?: boolean;
  /** Its fate if nothing else explains its absence. Undefined when that is not known. */
  ifGone?: Fate;
}

export function standingsIn(
  result: Result,
  previous: AttemptMemory,
  { redact }: Scene,
): (failure: RememberedFailure) => Standing {
  const earlier = previous.failures.filter(({ id }) => id === result.id);
  const current = failuresOf(result);
  const open = recurrences(earlier, current, redact);
  const gone = earlier.filter((failure) => !open.has(failure));
  const hidesTheRest = current.some(({ finding }) => finding === undefined || isLoadFailure(finding));
  const unjudged = result.status === "error" || result.heldUpBy !== undefined || hidesTheRest;
  const unanswered = unansweredChecks(result);
  // A failure that is stored with no check may be of any of them.
  const isUnanswered = ({ fromTool, check }: RememberedFailure): boolean =>
    fromTool === true && unanswered.some((silent) => check === undefined || check === silent);
  const waived = recurrences(gone, waivedOf(result), redact);
  const recurring = new Set(open.values());
  const fresh = current.filter((failure) => !recurring.has(failure));
  const successors = successions(gone, fresh);

  const ifGone = (failure: RememberedFailure): Fate | undefined => {
    if (failure.fromTool && result.status === "skipped") return undefined;
    if (!successors.has(failure)) return FIXED;
    return successors.get(failure) && { outcome: "still-failing", hasSuccessor: true };
  };
  return (failure) => ({
    again: open.get(failure),
    waived: waived.has(failure),
    unjudged: unjudged || isUnanswered(failure),
    ifGone: ifGone(failure),
  });
}
