import { setTimeout as delay } from "node:timers/promises";
import type { Check, GitHubAccess } from "../../../src/sdk/builtin.js";
import { nameMatcher } from "./check-names.js";

export interface Wait {
  required: readonly string[];
  ignored(name: string): boolean;
  /** Milliseconds since the epoch. */
  until: number;
  firstPauseMs: number;
  /** Failures that were started again, and that GitHub may still list for a moment. */
  superseded?: readonly Check[];
  signal: AbortSignal;
}

/** Each look costs three requests, of the 1,000 an hour that a repository's workflows share. */
const LONGEST_PAUSE_MS = 60_000;

/** The head's checks once none is pending, or as they stand at the deadline. A required one that is absent is pending. */
export async function settledChecks(github: GitHubAccess, wait: Wait): Promise<Check[]> {
  const { required, ignored, until, superseded = [], signal } = wait;
  for (let pause = wait.firstPauseMs; ; pause = Math.max(pause, Math.min(pause * 1.5, LONGEST_PAUSE_MS))) {
    const listed = (await github.checks("head")).map(
      (check): Check =>
        superseded.some(({ id }) => id === check.id) ? { ...check, state: "pending", detail: "queued" } : check,
    );
    const absent = required
      .filter((pattern) => !listed.some(({ name }) => nameMatcher([pattern])(name)))
      .map((name): Check => ({ name, state: "pending", detail: "not started", source: "policy" }));
    const checks = [...listed.filter(({ name }) => !ignored(name)), ...absent];
    const left = until - Date.now();
    if (left <= 0 || !checks.some(({ state }) => state === "pending")) return checks;
    await delay(Math.min(pause, left), undefined, { signal });
  }
}
