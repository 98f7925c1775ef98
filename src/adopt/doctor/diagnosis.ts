import type { GitHubClient } from "../../github/client.js";
import type { Protection, RepositoryFacts } from "../../github/settings.js";
import { GateError } from "../../model/errors.js";
import type { Rules } from "../rules.js";
import type { SetUp } from "../set-up.js";
import type { GateJob } from "../workflows.js";

/** One thing that the doctor found. Only `ok` has no fix. */
export interface Diagnosis {
  id: string;
  status: "ok" | "warning" | "problem" | "unknown";
  message: string;
  fix?: string;
  /** While this is not `ok`, a pull request may be able to merge past the gate. */
  binds?: boolean;
}

/** What the checks share. Each answer is fetched once, and rejects with a GateError when it cannot be had. */
export interface Patient {
  setUp: SetUp;
  env: NodeJS.ProcessEnv;
  /** The repository's own. */
  jobs: GateJob[];
  rules(): Promise<Rules>;
  client(): GitHubClient;
  facts(): Promise<RepositoryFacts>;
  protection(): Promise<Protection>;
  /** The gate's jobs in the workflows that a ruleset requires. */
  rulesetJobs(): Promise<GateJob[]>;
  secrets(): Promise<string[]>;
}

export function ok(id: string, message: string): Diagnosis {
  return { id, status: "ok", message };
}

export function warning(id: string, message: string, fix: string): Diagnosis {
  return { id, status: "warning", message, fix };
}

export function problem(id: string, message: string, fix: string): Diagnosis {
  return { id, status: "problem", message, fix };
}

export function unknown(id: string, message: string, fix: string): Diagnosis {
  return { id, status: "unknown", message, fix };
}

export function binding(diagnosis: Diagnosis): Diagnosis {
  return { ...diagnosis, binds: true };
}

/** A check that cannot finish leaves its question open. */
export async function asking(id: string, question: string, check: () => Promise<Diagnosis[]>): Promise<Diagnosis[]> {
  try {
    return await check();
  } catch (thrown) {
    if (!(thrown instanceof GateError)) throw thrown;
    return [unknown(id, `${question} ${thrown.message}`, thrown.fix)];
  }
}

export function placeOf({ path, key }: GateJob): string {
  return `The job \`${key}\` in ${path}`;
}
