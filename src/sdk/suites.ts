import type { Side } from "../model/finding.js";

export interface TestOutcome {
  /** Outer suites first, joined by " > ". */
  name: string;
  /** `flaky` failed and then passed. */
  status: "passed" | "flaky" | "failed" | "skipped";
  /** Where it failed or, failing that, where it is declared. From the repository root. */
  path?: string;
  line?: number;
  /** Why it failed. Redacted. */
  message?: string;
}

export interface TestRun {
  tests: readonly TestOutcome[];
  /** Set when the run is not whole, as when the tests did not compile: the cause, with the output around it. */
  broken?: string;
}

/** One side of the change, with some files as the other side has them. */
export interface Mix {
  side: Side;
  /** A path that the other side lacks is removed. */
  fromOtherSide?: readonly string[];
}

/** How often each line that can run did run, by path from the root and then by line. */
export type Coverage = ReadonlyMap<string, ReadonlyMap<number, number>>;

/** The policy's commands, by id. Each mix is run once, and never in the user's checkout unless it is the plain head. */
export interface Suites {
  /** Of a command whose `format` is `junit` or `tap`. */
  tests(id: string, mix: Mix): Promise<TestRun>;
  /** Of a command whose `format` is `lcov` or `cobertura`, on the head. */
  coverage(id: string): Promise<Coverage>;
}
