/** One command to time. */
export interface Contestant {
  name: string;
  /** A program and its arguments. */
  command: string[];
  cwd: string;
  /** Added to a clean environment. */
  env?: Record<string, string>;
  input?: string;
  /** Runs before each timed run, untimed. */
  before?(): void | Promise<void>;
  /** Default 0. A run that ends otherwise, or whose output lacks `prints`, fails the benchmark. */
  exitCode?: number;
  prints?: string;
}

/** A bound on a contestant's median: as a ratio to another's, as milliseconds over another's, or outright. */
export interface Target {
  contestant: string;
  against?: string;
  maxRatio?: number;
  maxMs?: number;
  maxMegabytes?: number;
}

/** Contestants that are timed side by side, in turns. */
export interface BenchCase {
  name: string;
  runs?: number;
  /** Builds the inputs in an empty folder. `steergate` is the command that starts the built CLI. */
  prepare(folder: string, steergate: string[]): Promise<{ contestants: Contestant[]; close?(): Promise<void> }>;
  targets: Target[];
}
