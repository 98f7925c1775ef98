import type { Finding, Level, Side } from "../../../src/sdk/builtin.js";
import type { KeyPath } from "../documents/values.js";
import type { Pipeline } from "./pipeline.js";

export interface Weakening {
  rule: string;
  /** A sentence without its full stop. */
  what: string;
  level?: Level;
  side?: Side;
}

export function findingAt(pipeline: Pipeline, at: KeyPath, { what, ...rest }: Weakening): Finding {
  const advice =
    rest.rule === "permissions-widened"
      ? "Undo this unless the task needs it"
      : "Restore it and fix what it reports, unless the task asks for this";
  const message = `${what}. ${advice}; then a maintainer must accept it.`;
  return { ...rest, path: pipeline.id, line: pipeline.document.lineOf(at), message };
}
