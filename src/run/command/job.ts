import type { Entry } from "../../policy/types.js";
import type { ProcessRequest } from "../../process/run.js";
import type { Mix } from "../../sdk/suites.js";

/** The checkout, or a copy of another side. */
export interface Tree {
  root: string;
  files(): Promise<readonly string[]>;
}

export type Launch = Pick<ProcessRequest, "command" | "args" | "env" | "signal">;

/** A mix from which these files are removed once it is set up. */
export interface Cut extends Mix {
  without?: readonly string[];
}

/** One command on one mix, ready to run. */
export interface Job {
  entry: Entry;
  mix: Cut;
  /** What `{files}` stands for. */
  files: string[];
  launch: Launch;
}

export function inCheckout({ side, fromOtherSide }: Mix): boolean {
  return side === "head" && !fromOtherSide?.length;
}
