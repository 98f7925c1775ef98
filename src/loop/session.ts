import { setTimeout as sleep } from "node:timers/promises";
import { problemOf } from "../model/errors.js";
import type { LoopSettings } from "../policy/sections/loop.js";
import { gateKey } from "./marker.js";
import type { Clock, PullContext } from "./request.js";

/** One visit to one pull request. */
export interface Session extends PullContext {
  /** As markers spell it. */
  name: string;
  clock: Clock;
  settings: LoopSettings;
  redact(text: string): string;
  warnings: string[];
}

const REAL_CLOCK: Clock = { now: Date.now, sleep };

export function sessionOf(context: PullContext, settings: LoopSettings, redact: (text: string) => string): Session {
  const { name = "default", clock = REAL_CLOCK } = context;
  return { ...context, name: gateKey(name), clock, settings, redact, warnings: [] };
}

/** Notes a failure that does not change the verdict, and gives the note. */
export function warn(session: Session, what: string, thrown: unknown): string {
  const { message, fix } = problemOf(thrown);
  const warning = session.redact(`${what}: ${message.replace(/\.$/, "")}. ${fix}`);
  session.warnings.push(warning);
  return warning;
}
