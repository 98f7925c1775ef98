import type { Report } from "../model/report.js";
import type { Task } from "../model/task.js";
import { shellWord } from "../model/text.js";
import { failuresOf } from "./message.js";

/** These judge the pull request or its history, which a checkout does not have. */
const NEEDS_THE_FORGE = /^(external:(checks|reviews)|regression:evasion|contract:pull-request)$/;

/** The `steergate check` line that shows the same failures in a checkout, if any can be shown there. */
export function reproduceCommand(report: Report, task: Task, baseRef: string): string | undefined {
  const evaded = (report.outcomes ?? []).filter(({ outcome }) => outcome === "evaded");
  const ids = [...new Set([...evaded, ...failuresOf(report)].map(({ id }) => id))].filter(
    (id) => !NEEDS_THE_FORGE.test(id),
  );
  if (ids.length === 0) return undefined;
  const scope = task.scope.length > 0 ? task.scope : (task.scopeLimits?.[0] ?? []);
  const words = [
    ...["steergate", "check", "--base", `origin/${baseRef}`, "--author", "agent"],
    ...scope.flatMap((glob) => ["--scope", glob]),
    ...(ids.length > 10 ? task.validators.flatMap((id) => ["--validator", id]) : ids.flatMap((id) => ["--only", id])),
  ];
  return words.map(shellWord).join(" ");
}
