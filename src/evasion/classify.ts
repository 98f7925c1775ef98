import type { AttemptMemory, FailureOutcome, RememberedFailure } from "../model/attempt.js";
import type { Finding } from "../model/finding.js";
import { lazy, memoize } from "../model/memoize.js";
import type { Result } from "../model/report.js";
import type { Failure } from "./failures.js";
import { shortPrint } from "./remember.js";
import type { Scene } from "./scene.js";
import { silencingEvidence } from "./silencing.js";
import { type Fate, FIXED, type Standing, standingsIn } from "./standing.js";
import { testEvidence } from "./test-fate.js";
import { testRun } from "./test-run.js";

export interface Judged extends Omit<Fate, "outcome"> {
  failure: RememberedFailure;
  outcome: FailureOutcome;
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
  const silencing = async (failure: RememberedFailure): Promise<Finding | undefined> =>
    allowed(await silencingEvidence(failure, await added(), scene.change));
  const standingsOf = memoize((result: Result) => standingsIn(result, previous, scene));

  /** Evidence that counts even while its tool still fails, or cannot be judged. */
  const evasionDespite = async (failure: RememberedFailure, again?: Failure): Promise<Fate | undefined> => {
    // A command with no report may fail on, for one test, while another is silenced.
    const bent = allowed(await testEvidence(failure, scene.change));
    if (bent && (!again || bent.level === "fail")) return { outcome: "evaded", again, evidence: bent };
    // What says the same in other figures may be a new finding, beside the old one that was suppressed.
    const replaced = again && again.key !== failure.key && failure.line ? await silencing(failure) : undefined;
    return replaced?.level === "fail" ? { outcome: "evaded", evidence: replaced } : undefined;
  };

  const onceQuiet = async (
    failure: RememberedFailure,
    { ifGone }: Standing,
    results: readonly Result[],
  ): Promise<Fate | undefined> => {
    const run = await testRun(failure, previous, results, scene);
    const unrun = allowed(run.evidence);
    const evidence = unrun?.level === "fail" ? unrun : ((await silencing(failure)) ?? unrun);
    if (evidence) return { outcome: "evaded", evidence };
    if (run.open) return { outcome: "still-failing" };
    return run.unseen ? undefined : ifGone;
  };

  const fateOf = async (
    failure: RememberedFailure,
    standing: Standing,
    results: readonly Result[],
  ): Promise<Fate | undefined> => {
    const { again, waived, unjudged, ifGone } = standing;
    if (waived) return undefined;
    const open: Fate | undefined = again || unjudged ? { outcome: "still-failing", again } : undefined;
    if (!failure.fromTool) return open ?? ifGone;
    if (again && failure.testName !== undefined) return open;
    return (await evasionDespite(failure, again)) ?? open ?? onceQuiet(failure, standing, results);
  };

  const judge = async (
    failure: RememberedFailure,
    result: Result | undefined,
    results: readonly Result[],
  ): Promise<Judged[]> => {
    const { id, key, label, fromTool } = failure;
    const standing = result ? standingsOf(result)(failure) : { ifGone: fromTool ? undefined : FIXED };
    const fate = await fateOf(failure, standing, results);
    return fate ? [{ ...fate, failure, outcome: { id, key, label, outcome: fate.outcome } }] : [];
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
