import { type Document, isSeq, parseDocument, type YAMLSeq } from "yaml";
import type { FoundStep } from "./detect.js";
import { type Template, template } from "./templates.js";

export const YAML_STYLE = { lineWidth: 0, flowCollectionPadding: false };

export function edited(name: Template, edit: (document: Document) => void): string {
  const document = parseDocument(template(name));
  // Prettier would wrap so long a line, and the project's own format check would then fail on this file.
  const types = document.getIn(["on", "pull_request", "types"]);
  if (isSeq(types)) types.flow = false;
  edit(document);
  return document.toString(YAML_STYLE);
}

/** With these steps between the checkout and the gate, in place of the example's own. */
export function twoJobs(setUp: readonly FoundStep[], readsChecks: boolean, submodules: boolean): string {
  return edited("workflows/two-jobs.yml", (document) => {
    const steps = document.getIn(["jobs", "execute", "steps"]) as YAMLSeq;
    const gate = (steps.toJSON() as { id?: string }[]).findIndex(({ id }) => id === "gate");
    if (submodules) steps.setIn([0, "with", "submodules"], "recursive");
    steps.items.splice(1, gate - 1, ...setUp.map((step) => document.createNode(step)));
    if (readsChecks) allowReadingChecks(document);
  });
}

export function oneStep(readsChecks: boolean): string {
  return edited("workflows/one-step.yml", (document) => {
    if (readsChecks) allowReadingChecks(document);
  });
}

function allowReadingChecks(document: Document): void {
  const reasons = { actions: "the logs of failed jobs", statuses: "the results of other CI" };
  for (const [scope, reason] of Object.entries(reasons)) {
    const read = Object.assign(document.createNode("read"), { comment: ` ${reason}` });
    document.setIn(["jobs", "gate", "permissions", scope], read);
  }
}
