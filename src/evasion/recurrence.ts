import type { RememberedFailure } from "../model/attempt.js";
import { digest } from "../model/digest.js";
import type { Finding } from "../model/finding.js";
import { memoize } from "../model/memoize.js";
import { steady } from "../model/volatile.js";
import { type Failure, spotOf } from "./failures.js";

type Redact = (text: string) => string;

/** A failure in one line: its test, or its file and the first sentence of its message. */
export function headline({ test, path, message }: Finding, redact: Redact): string {
  const about = test ?? [path, message.split(/\.(?:\s|$)/)[0]].filter(Boolean).join(": ");
  return redact(about).replace(/\s+/g, " ");
}

/** Whatever holds a digit may differ next time, and with it a unit or a plural. */
function withoutFigures(text: string): string {
  const words = steady(text).match(/[\p{L}\p{N}_]+/gu) ?? [];
  return words.flatMap((word) => (/\d|^([kmg]i?b|bytes?)$/i.test(word) ? [] : word.replace(/s$/, ""))).join(" ");
}

/** Figures tell the rows of a test's table apart, so a test's name keeps them. */
export function gistOf(finding: Finding, redact: Redact): string {
  const { test, rule, path } = finding;
  return digest(test === undefined ? [rule, path, withoutFigures(headline(finding, redact))] : steady(test), 8);
}

/** Which of one validator's failures each of its earlier ones now is: the same, or else one that says the same. */
export function recurrences(
  earlier: readonly RememberedFailure[],
  current: readonly Failure[],
  redact: Redact,
): Map<RememberedFailure, Failure> {
  const unpaired = new Map(current.map((failure) => [failure.key, failure]));
  const pairs = new Map<RememberedFailure, Failure>();
  const pair = (was: RememberedFailure, now: Failure | undefined): void => {
    if (now && unpaired.delete(now.key)) pairs.set(was, now);
  };
  for (const was of earlier) pair(was, unpaired.get(was.key));

  const gist = memoize((finding: Finding) => gistOf(finding, redact));
  const saysTheSame = (was: RememberedFailure, finding: Finding): boolean =>
    was.gist === undefined ? fitsLabel(was, finding, redact) : was.gist === gist(finding);
  for (const was of earlier.filter((failure) => !pairs.has(failure))) {
    pair(
      was,
      [...unpaired.values()].find(({ finding }) => finding && saysTheSame(was, finding)),
    );
  }
  return pairs;
}

/**
 * The failures that are gone and have a new one in their spot, which may be they in other words. Where fewer came
 * than went, the rest have no successor, and nothing tells which of them were fixed.
 */
export function successions(
  gone: readonly RememberedFailure[],
  fresh: readonly Failure[],
): Map<RememberedFailure, Failure | undefined> {
  const spots = new Map(fresh.map((failure) => [failure, spotOf(failure)]));
  const taken = new Set<Failure | undefined>();
  const successors = new Map<RememberedFailure, Failure | undefined>();
  for (const was of gone.filter(({ testName }) => testName === undefined)) {
    const there = fresh.filter((failure) => was.spot === undefined || was.spot === spots.get(failure));
    if (there.length === 0) continue;
    const successor = there.find((failure) => !taken.has(failure));
    taken.add(successor);
    successors.set(was, successor);
  }
  return successors;
}

/** For a failure that is stored with no gist. Its label may be cut short. */
function fitsLabel({ label, testName }: RememberedFailure, finding: Finding, redact: Redact): boolean {
  if (finding.test !== undefined) return steady(redact(finding.test)) === steady(testName ?? label);
  const said = withoutFigures(headline(finding, redact));
  return label.endsWith("…")
    ? said.startsWith(withoutFigures(label.replace(/\w*…$/, "")))
    : said === withoutFigures(label);
}
