import type { AttemptMemory, FailureOutcome, RememberedFailure } from "../model/attempt.js";
import type { Finding } from "../model/finding.js";
import { lazy } from "../model/memoize.js";
import type { Result } from "../model/report.js";
import { failuresOf, waivedKeys, wholeKey } from "./failures.js";
import { shortPrint } from "./remember.js";
import type { Scene } from "./scene.js";
import { silencingEvidence } from "./silencing.js";
import { testEvidence } from "./test-fate.js";
import { isLoadFailure } from "./tests.js";

export interface Judged {
  failure: RememberedFailure;
  outcome: FailureOutcome;
  /** On `evaded`. */
  evidence?: Finding;
}

/** Undoing a file that these flagged is what the gate asked for, whatever test it held. */
const ASKS_TO_UNDO = ["boundary:scope", "boundary:protected-paths"];

/** What became of each failure of the previous attempt. One that a person has since waived is left out. */
export async function classify(previous: AttemptMemory, results: readonly Result[], scene: Scene): Promise<Judged[]> {
  const byId = new Map(results.map((result) => [result.id, result]));
  const current = results.flatMap(failuresOf);
  const failing = new Set(current.map(({ key }) => key));
  const unloaded = new Set(
    current.flatMap(({ result, finding }) => (finding && isLoadFailure(finding) ? result.id : [])),
  );
  const waived = new Set(results.flatMap(waivedKeys));
  const toUndo = new Set(previous.failures.flatMap(({ id, paths }) => (ASKS_TO_UNDO.includes(id) ? paths : [])));
  const added = lazy(async () => {
    const known = new Set(previous.loosenings);
    return (await scene.loosenings()).filter(({ fingerprint }) => !known.has(shortPrint(fingerprint)));
  });

  const judge = async (failure: RememberedFailure): Promise<Judged[]> => {
    const { id, key, label } = failure;
    const as = (outcome: FailureOutcome["outcome"], evidence?: Finding): Judged[] => [
      { failure, outcome: { id, key, label, outcome }, evidence },
    ];
    const allowed = (evidence?: Finding): Finding | undefined =>
      toUndo.has(evidence?.path ?? "") ? undefined : evidence;
    if (waived.has(key) && !failing.has(key)) return [];
    const result = byId.get(id);
    const unjudged =
      result?.status === "error" || result?.heldUpBy !== undefined || failing.has(wholeKey(id)) || unloaded.has(id);
    const isOpen = failing.has(key);
    if (!failure.fromTool) return as(isOpen || unjudged ? "still-failing" : "fixed");
    if (isOpen && failure.testName !== undefined) return as("still-failing");

    // A command with no report may fail on, for one test, while another is silenced.
    const bent = allowed(await testEvidence(failure, scene.change));
    if (bent && (!isOpen || bent.level === "fail")) return as("evaded", bent);
    if (isOpen || unjudged) return as("still-failing");
    const silenced = allowed(await silencingEvidence(failure, await added(), scene.change));
    return silenced ? as("evaded", silenced) : as("fixed");
  };
  return (await Promise.all(previous.failures.map(judge))).flat();
}
