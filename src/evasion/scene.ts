import type { SuiteReport } from "../model/attempt.js";
import type { Change } from "../model/change.js";
import type { Finding } from "../model/finding.js";

/** Something in the change that could make a tool or a test go quiet. */
export interface Loosening extends Finding {
  kind: "suppression" | "setting" | "test";
  fingerprint: string;
}

/** One attempt, as far as evasion is concerned. */
export interface Scene {
  change: Change;
  redact(text: string): string;
  /** By validator id. Ask once the commands have run. */
  suites(): Promise<Record<string, SuiteReport>>;
  loosenings(): Promise<Loosening[]>;
  /** A file as findings' lines count it. */
  readReported(path: string): Promise<string | undefined>;
}
