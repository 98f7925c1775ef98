import { countEdit, warnOfStrayRules } from "./context/reminders.js";
import { resultText, runOnly } from "./gate.js";
import { type Moment, problemText, tellUser } from "./moment.js";
import type { Action } from "./targets.js";

export async function afterWrites(moment: Moment, { writes }: Action): Promise<void> {
  if (writes.every(({ inside }) => inside === undefined)) return;
  countEdit(moment);
  warnOfStrayRules(moment, writes);
  const edited = writes.flatMap(({ inside, edit }) => (inside && !edit.removes ? inside : []));
  if (edited.length > 0 && moment.snapshot.linters.length > 0) await lint(moment, edited);
}

async function lint(moment: Moment, edited: readonly string[]): Promise<void> {
  const { pathMatcher } = await import("../model/globs.js");
  const ids = moment.snapshot.linters.flatMap(({ id, paths = ["."] }) => (edited.some(pathMatcher(paths)) ? id : []));
  if (ids.length === 0) return;
  const { results, errors } = await runOnly(moment, ids, edited);
  const found = results.filter(({ status }) => status === "fail" || status === "review" || status === "warn");
  if (found.length > 0)
    moment.context.push([`Steergate checked ${edited.join(", ")}:`, ...found.map(resultText)].join("\n"));
  for (const problem of errors) {
    if (moment.session.once(`problem-${problem.message}`)) tellUser(moment, `Steergate: ${problemText(problem)}`);
  }
}
