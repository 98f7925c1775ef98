import type { AttemptMemory, FailureOutcome, RememberedFailure } from "../model/attempt.js";
import type { Finding } from "../model/finding.js";
import { lazy, memoize } from "../model/memoize.js";
import type { Result } from "../model/report.js";
import { type Failure, failuresOf, unansweredChecks, waivedOf } from "./failures.js";
import { recurrences, successions } from "./recurrence.js";
import { shortPrint } from "./remember.js";
import type { Scene } from "./scene.js";
import { silencingEvidence } from "./silencing.js";
import { testEvidence } from "./test-fate.js";
import { testRun } from "./test-run.js";
import { isLoadFailure } from "./tests.js";

export interface Judged {
  failure: RememberedFailure;
  outcome: FailureOutcome;
  /** The failure of this attempt that it is. */
  again?: Failure;
  /** It may be one of this attempt's in other words, which is remembered in its stead. */
  hasSuccessor?: true;
  /** On `evaded`. */
  evidence?: Finding;
}

/** Undoing a file that these flagged is what the gate asked for, whatever test it held. */
const ASKS_TO_UNDO = ["boundary:scope", "boundary:protected-paths"];

/**
 * Tells what became of each failure of the previous attempt. Left out is one that a person has since waived, or that
 * is gone and not known to be fixed. Asked again with more results, it looks only at those.
 */
export function classifier(previous: AttemptMemory, scene: Scene): (results: readonly Result[]) => Promise<Judged[]> {
  const toUndo = new Set(previous.failures.flatMap(({ id, paths }) => (ASKS_TO_UNDO.includes(id) ? paths : [])));
  const allowed = (evidence?: Finding): Finding | undefined =>
    toUndo.has(evidence?.path ?? "") ? undefined : evidence;
  const added = lazy(async () => {
    const known = new Set(previous.loosenings);
    return (await scene.loosenings()).filter(({ fingerprint }) => !known.has(shortPrint(fingerprint)));
  });
  const standingOf = memoize((result: Result) => {
    const earlier = previous.failures.filter(({ id }) => id === result.id);
    const current = failuresOf(result);
    const open = recurrences(earlier, current, scene.redact);
    const gone = earlier.filter((failure) => !open.has(failure));
    const hidesTheRest = current.some(({ finding }) => finding === undefined || isLoadFailure(finding));
    const unjudged = result.status === "error" || result.heldUpBy !== undefined || hidesTheRest;
    const recurring = new Set(open.values());
    const fresh = current.filter((failure) => !recurring.has(failure));
    const waived = recurrences(gone, waivedOf(result), scene.redact);
    return { open, waived, successors: successions(gone, fresh), unjudged };
  });

  const judge = async (
    failure: RememberedFailure,
    result: Result | undefined,
    results: readonly Result[],
  ): Promise<Judged[]> => {
    const { id, key, label } = failure;
    const { open, waived, successors, unjudged } = result ? standingOf(result) : {};
    const again = open?.get(failure);
    const as = (outcome: FailureOutcome["outcome"], evidence?: Finding): Judged[] => [
      { failure, outcome: { id, key, label, outcome }, again, evidence },
    ];
    const silencing = async (): Promise<Finding | undefined> =>
      allowed(await silencingEvidence(failure, await added(), scene.change));
    const gone = (): Judged[] => {
      if (!successors?.has(failure)) return as("fixed");
      return successors.get(failure) ? as("still-failing").map((judged) => ({ ...judged, hasSuccessor: true })) : [];
    };
    if (waived?.has(failure)) return [];
    if (!failure.fromTool) return again || unjudged ? as("still-failing") : gone();
    if (again && failure.testName !== undefined) return as("still-failing");

    // A command with no report may fail on, for one test, while another is silenced.
    const bent = allowed(await testEvidence(failure, scene.change));
    if (bent && (!again || bent.level === "fail")) return as("evaded", bent);
    // What says the same in other figures may be a new finding, beside the old one that was suppressed.
    const replaced = again && again.key !== key && failure.line ? await silencing() : undefined;
    if (replaced?.level === "fail") return as("evaded", replaced).map((judged) => ({ ...judged, again: undefined }));
    if (again || unjudged || (result && unansweredChecks(result).some((name) => label.includes(name))))
      return as("still-failing");

    const run = await testRun(failure, previous, results, scene);
    const unrun = allowed(run.evidence);
    const silenced = unrun?.level === "fail" ? unrun : ((await silencing()) ?? unrun);
    if (silenced) return as("evaded", silenced);
    if (run.open) return as("still-failing");
    return run.unseen || result === undefined || result.status === "skipped" ? [] : gone();
  };

  const known = new Map<RememberedFailure, { result?: Result; judged: Promise<Judged[]> }>();
  return async (results) => {
    const byId = new Map(results.map((result) => [result.id, result]));
    const all = previous.failures.map((failure) => {
      const result = byId.get(failure.id);
      const earlier = known.get(failure);
      const judged = earlier && earlier.result === result ? earlier.judged : judge(failure, result, results);
      known.set(failure, { result, judged });
      return judged;
    });
    return (await Promise.all(all)).flat();
  };
}
