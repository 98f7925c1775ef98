import type { Problem } from "./errors.js";
import type { Result, Verdict } from "./report.js";
import type { Author } from "./task.js";

export interface ReplayedCommit {
  commit: string;
  base: string;
  subject: string;
  verdict: Verdict;
  /** Those that did not simply pass. */
  results: Result[];
  errors: Problem[];
}

export interface ReplayedRepository {
  directory: string;
  verdicts: Record<Verdict, number>;
  /** For each validator that had anything to say, in how many commits. */
  validators: Record<string, { blocked: number; warned: number }>;
  durationMs: number;
  commits: ReplayedCommit[];
  /** Why it could not be replayed. */
  errors: Problem[];
}

export interface Replay {
  version: 1;
  author: Author;
  repositories: ReplayedRepository[];
}
