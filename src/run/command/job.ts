import type { Entry } from "../../policy/types.js";
import type { ProcessRequest } from "../../process/run.js";
import type { Mix } from "../../sdk/suites.js";

/** The checkout, or a copy of another side. */
export interface Tree {
  root: string;
  files(): Promise<readonly string[]>;
}

export type Launch = Pick<ProcessRequest, "command" | "args" | "env" | "signal">;

/** One command on one mix, ready to run. */
export interface Job {
  entry: Entry;
  mix: Mix;
  /** What `{files}` stands for. */
  files: string[];
  launch: Launch;
}

export function inCheckout({ side, fromOtherSide }: Mix): boolean {
  return side === "head" && !fromOtherSide?.length;
}
