import type { AttemptMemory } from "./attempt.js";
import type { IssueRef } from "./forge.js";
import type { Report, Verdict } from "./report.js";
import type { Waiver } from "./task.js";
import { splitLines } from "./text.js";
import { steady } from "./volatile.js";

/** One judged head. */
export interface Attempt {
  head: string;
  /** When it was first judged. */
  at: number;
  verdict: Verdict;
  /** The first few validators that block. */
  blocking: string[];
  /** How many failures it had, and a hash that is equal when two attempts fail in the same way. */
  total: number;
  signature: string;
  /** Lines of output from the checks that failed with no findings: all there is to measure those by. */
  bulk: number;
  /** What became of the failures of the attempt before it. */
  fixed: number;
  stillFailing: number;
  evaded: number;
  byPerson?: boolean;
  /** Kept for the last two attempts only. */
  memory?: AttemptMemory;
}

export interface Steer {
  /** From 1. */
  number: number;
  head: string;
  agent: string;
  /** Its estimated cost, and that of all steers up to it. */
  cost: number;
  spent: number;
  total: number;
  signature: string;
  bulk: number;
  evaded: boolean;
  /** How many steers in a row before it brought no progress. One that only reworded a failure counts half. */
  stalled: number;
  /** It followed a pass or a `retry`, so those before it say nothing of oscillation. */
  fresh: boolean;
}

/** Which comment holds a record. */
export interface Posted {
  commentId: number;
  at: number;
  by: string;
}

export interface SentSteer extends Steer, Posted {
  /** The dispatch that should have followed the comment was refused, so it is safe to send again. */
  undelivered?: boolean;
}

export const HANDOFF_REASONS = [
  "attempts",
  "budget",
  "stalled",
  "oscillating",
  "cannot",
  "not-picked-up",
  "not-run",
] as const;

export interface Handoff {
  reason: (typeof HANDOFF_REASONS)[number];
  /** Plain text for people. */
  why: string;
}

export interface FrozenLabel {
  name: string;
  on: IssueRef;
  /** Who applied it, where that matters and is known. */
  by?: string;
  /** It may widen the scope or choose the agent. */
  trusted: boolean;
  /** It came after first sight. */
  late: boolean;
}

export interface FrozenSource {
  validators: string[];
  scope: string[];
  /** A hash of the text in which the source found its ticket. */
  facts: string;
}

/** The task as first seen, with every change since that tightens it or that a maintainer made. */
export interface FrozenTask {
  /** `setsScope` is false for an issue that was linked once the task had a scope. */
  issues: { ref: IssueRef; setsScope: boolean }[];
  labels: FrozenLabel[];
  /** The agent that was recognised by its account, branch or commits. */
  detected?: string;
  sources: Record<string, FrozenSource>;
}

/** A blocking finding as the status comment showed it, which is what a waiver binds to. */
export interface ShownFinding {
  id: string;
  fingerprint: string;
  /** `path:line`, or empty. */
  place: string;
}

/** What came of a `/steergate` command. Plain text. */
export interface CommandNote {
  by: string;
  accepted: boolean;
  text: string;
}

/** All that the loop remembers of one gate on one pull request. Stored by users, in comments. */
export interface History {
  task?: FrozenTask;
  attempts: Attempt[];
  steers: SentSteer[];
  handoff?: Handoff & Posted;
  /** Comment ids: the last that was searched for a command, and the last `retry`. */
  seen: number;
  retry: number;
  pausedBy?: string;
  waivers: Waiver[];
  notes: CommandNote[];
  shown: ShownFinding[];
  /** From this time on, running the gate again may send a steer that could not be sent yet. */
  owedAt?: number;
  workflow?: string;
}

export function emptyHistory(): History {
  return { attempts: [], steers: [], seen: 0, retry: 0, waivers: [], notes: [], shown: [] };
}

export function steerCount({ steers }: History): number {
  return Math.max(steers.length, ...steers.map(({ number }) => number));
}

/** A person asked for one more steer, and it has not been sent. */
export function retryPending({ retry, steers, handoff }: History): boolean {
  return retry > Math.max(steers.at(-1)?.commentId ?? 0, handoff?.commentId ?? 0);
}

export function activeHandoff({ handoff, retry }: History): Handoff | undefined {
  return handoff && handoff.commentId > retry ? handoff : undefined;
}

/** What `head` is compared with. A re-run gets what its first run got. */
export function memoryBefore({ attempts }: History, head: string): AttemptMemory | undefined {
  const earlier = attempts.at(-1)?.head === head ? attempts.slice(0, -1) : attempts;
  return earlier.findLast(({ memory }) => memory)?.memory;
}

/** Lines that differ only in a clock or a timing count once, since a slower run prints more of them. */
function bulkOf(output: string): number {
  const lines = splitLines(output);
  const varying = lines.flatMap((line) => (steady(line) === line ? [] : steady(line)));
  return lines.length - varying.length + new Set(varying).size;
}

export function attemptOf(report: Report, head: string, at: number): Attempt {
  const { verdict, memory, outcomes = [], results } = report;
  const ended = (wanted: string): number => outcomes.filter(({ outcome }) => outcome === wanted).length;
  const blocking = ["fail", "error", "review"].flatMap((wanted) => results.filter(({ status }) => status === wanted));
  const opaque = results.filter(({ status, findings }) => status === "fail" && findings.length === 0);
  return {
    head,
    at,
    verdict,
    blocking: blocking.slice(0, 4).map(({ id }) => id),
    total: memory?.total ?? 0,
    signature: memory?.signature ?? "",
    bulk: opaque.reduce((lines, { details = "" }) => lines + bulkOf(details), 0),
    fixed: ended("fixed"),
    stillFailing: ended("still-failing"),
    evaded: ended("evaded"),
    memory,
  };
}

const KEPT_ATTEMPTS = 40;

/** Adds an attempt. A re-run replaces its first run. */
export function withAttempt(history: History, attempt: Attempt): History {
  const last = history.attempts.at(-1);
  const attempts =
    last?.head === attempt.head
      ? history.attempts.with(-1, { ...attempt, at: last.at, memory: attempt.memory ?? last.memory })
      : [...history.attempts, attempt];
  const remembered = attempts.filter(({ memory }) => memory).slice(-2);
  const kept = attempts.filter((each, index) => index >= attempts.length - KEPT_ATTEMPTS || remembered.includes(each));
  return {
    ...history,
    attempts: kept.map((each) => (remembered.includes(each) ? each : { ...each, memory: undefined })),
  };
}
