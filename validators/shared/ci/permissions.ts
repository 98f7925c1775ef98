import type { Finding } from "../../../src/sdk/builtin.js";
import type { Quote } from "../documents/quote.js";
import { entriesOf, valueAt, without } from "../documents/values.js";
import type { Job } from "./pipeline.js";
import { findingAt } from "./weakening.js";

const ALL = "write-all";

/** The scopes that the job's token may write. Undefined when the repository's settings decide. */
function writable(job: Job): string[] | undefined {
  const given = job.settings.permissions ?? valueAt(job.pipeline.document.value, "permissions");
  if (given === undefined) return undefined;
  if (given === ALL) return [ALL];
  return entriesOf(given).flatMap(([scope, access]) => (access === "write" ? `${scope}: write` : []));
}

export function permissionFindings(base: Job | undefined, head: Job, quote: Quote): Finding[] {
  const [before, after] = [base && writable(base), writable(head)];
  const own = "permissions" in head.settings;
  const subject = own ? `The job ${quote(head.id)}` : "This workflow";
  const report = (what: string, level?: "warn"): Finding[] => [
    findingAt(head.pipeline, [...(own ? head.at : []), "permissions"], { rule: "permissions-widened", what, level }),
  ];
  // A composite action has the permissions of whichever job uses it.
  if (before?.includes(ALL) || head.at[0] !== "jobs") return [];
  // So has a workflow that is only called, until it names its own.
  const inherits = Object.keys(head.pipeline.events).join() === "workflow_call";
  if (after === undefined)
    return before === undefined || inherits ? [] : report(`${subject} no longer limits its token's permissions`);
  const gained = without(after, before ?? []);
  // Naming permissions where there were none narrows the default token.
  if (gained.length === 0 || (base !== undefined && before === undefined && !gained.includes(ALL))) return [];
  return report(
    `${subject} gains ${quote(...gained)}`,
    base === undefined && !gained.includes(ALL) ? "warn" : undefined,
  );
}
