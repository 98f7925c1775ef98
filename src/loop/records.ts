import * as z from "zod/mini";
import type { AttemptMemory } from "../model/attempt.js";
import {
  type Attempt,
  type FrozenTask,
  HANDOFF_REASONS,
  type Handoff,
  type History,
  type Steer,
} from "../model/history.js";
import { VERDICTS } from "../model/report.js";
import { writeMarker } from "./marker.js";

/** What a steer or a hand-off carries, so that the loop goes on if the status comment is lost. */
export interface Checkpoint {
  task?: FrozenTask;
  attempt?: Attempt;
  steer?: Steer;
  handoff?: Handoff;
}

const text = z.string();
const texts = z.array(text);
const number = z.number();
const flag = z.boolean();

// The rest of a memory is the gate's business.
const memory = z.looseObject({
  version: z.literal(1),
  total: number,
  signature: text,
  failures: z.array(z.unknown()),
  loosenings: z.array(z.unknown()),
});

const attempt = z.object({
  head: text,
  at: number,
  verdict: z.enum(VERDICTS),
  blocking: texts,
  total: number,
  signature: text,
  bulk: number,
  fixed: number,
  stillFailing: number,
  evaded: number,
  byPerson: z.optional(flag),
  memory: z.optional(z.custom<AttemptMemory>((value) => memory.safeParse(value).success)),
});

const task = z.object({
  issues: z.array(z.object({ ref: text, setsScope: flag })),
  labels: z.array(z.object({ name: text, on: text, by: z.optional(text), trusted: flag, late: flag })),
  detected: z.optional(text),
  sources: z.record(text, z.object({ validators: texts, scope: texts, facts: text })),
});

const steer = {
  number,
  head: text,
  agent: text,
  cost: number,
  spent: number,
  total: number,
  signature: text,
  bulk: number,
  evaded: flag,
  stalled: number,
  fresh: flag,
};
const handoff = { reason: z.enum(HANDOFF_REASONS), why: text };
const posted = { commentId: number, at: number, by: text };

const checkpoint = z.object({
  task: z.optional(task),
  attempt: z.optional(attempt),
  steer: z.optional(z.object(steer)),
  handoff: z.optional(z.object(handoff)),
});

const history = z.object({
  task: z.optional(task),
  attempts: z.array(attempt),
  steers: z.array(z.object({ ...steer, ...posted, undelivered: z.optional(flag) })),
  handoff: z.optional(z.object({ ...handoff, ...posted })),
  seen: number,
  retry: number,
  pausedBy: z.optional(text),
  waivers: z.array(z.object({ id: text, fingerprints: texts, by: text, reason: text })),
  notes: z.array(z.object({ by: text, accepted: flag, text })),
  shown: z.array(z.object({ id: text, fingerprint: text, place: text })),
  owedAt: z.optional(number),
  workflow: z.optional(text),
});

export function parseHistory(data: unknown): History | undefined {
  return history.safeParse(data).data;
}

export function parseCheckpoint(data: unknown): Checkpoint | undefined {
  return checkpoint.safeParse(data).data;
}

/** Leaves more than a third of a comment for people. */
const MAX_MARKER_LENGTH = 40_000;

/** Each gives up something whose loss cannot let a change pass. */
const SHRINKS: readonly ((full: History) => History)[] = [
  (full) => ({ ...full, steers: full.steers.slice(-50) }),
  (full) => ({ ...full, shown: full.shown.map((shown, index) => (index < 50 ? shown : { ...shown, place: "" })) }),
  (full) => ({ ...full, shown: full.shown.slice(0, 50) }),
  (full) => ({ ...full, waivers: full.waivers.slice(-10) }),
  (full) => ({ ...full, waivers: full.waivers.slice(-1) }),
];

export function statusMarker(gate: string, full: History): string {
  let kept = full;
  let marker = writeMarker("status", gate, kept);
  for (const shrink of SHRINKS) {
    if (marker.length <= MAX_MARKER_LENGTH) break;
    kept = shrink(kept);
    marker = writeMarker("status", gate, kept);
  }
  return marker;
}
