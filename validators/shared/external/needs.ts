import * as z from "zod/mini";
import { type Check, GateError, type GitHubAccess } from "../../../src/sdk/builtin.js";
import { nameMatcher } from "./check-names.js";

export const NEEDS_VARIABLE = "STEERGATE_NEEDS";

/** The context has only results, so a failed job is looked up by name, for its annotations and log. */
export async function neededChecks(
  json: string,
  github: GitHubAccess,
  ignored: (name: string) => boolean,
  required: string[],
): Promise<Check[]> {
  const all = checksOfNeeds(json);
  const absent = required.find((pattern) => !all.some(({ name }) => nameMatcher([pattern])(name)));
  if (absent !== undefined) {
    throw new GateError(
      "bad-needs",
      `The required job "${absent}" is not in ${NEEDS_VARIABLE}.`,
      "Add it to the `needs` of the gate's job.",
    );
  }
  const needed = all.filter(({ name }) => !ignored(name));
  if (needed.every(({ detail }) => detail === "success")) return needed;
  const jobs = (await github.checks("head")).filter(({ runId }) => runId !== undefined);
  const isNeeded = nameMatcher(all.map(({ name }) => name));
  const runs = new Set(jobs.filter(({ name }) => isNeeded(name)).map(({ runId }) => runId));
  const failed = jobs.filter(({ state, runId }) => state === "failed" && runs.has(runId));
  const found = needed.flatMap((need) => {
    // A job is also skipped when one before it failed, which need not be in `needs`.
    if (need.detail === "skipped") return [need, ...failed];
    const own = need.state === "failed" ? failed.filter(({ name }) => nameMatcher([need.name])(name)) : [];
    return own.length > 0 ? own : need;
  });
  return [...new Set(found)].filter(({ name }) => !ignored(name));
}

function checksOfNeeds(json: string): Check[] {
  let needs: Record<string, { result: string }>;
  try {
    needs = z.parse(z.record(z.string(), z.object({ result: z.string() })), JSON.parse(json));
  } catch {
    throw badNeeds("is not a `needs` context");
  }
  if (Object.keys(needs).length === 0) throw badNeeds("names no job");
  return Object.entries(needs).map(([name, { result }]) => ({
    name,
    state: result === "success" || result === "skipped" ? "passed" : "failed",
    detail: result,
    source: "needs",
  }));
}

function badNeeds(fault: string): GateError {
  const fix = `Give the gate's job \`needs\`, and its step the variable \`${NEEDS_VARIABLE}: \${{ toJSON(needs) }}\`.`;
  return new GateError("bad-needs", `${NEEDS_VARIABLE} ${fault}.`, fix);
}
