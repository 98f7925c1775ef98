import { textOf } from "../../../validators/shared/documents/values.js";
import type { GitHubClient } from "../../github/client.js";
import { fileText, type RepositoryFacts, type RequiredWorkflow, repositoryWithId } from "../../github/settings.js";
import { GateError } from "../../model/errors.js";
import { decides, filesUsedBy, type GateJob, gateJobs, parseWorkflow, stepsOf } from "../workflows.js";

/** The gate's jobs, where a workflow may reach it through an action or a workflow of the same owner. */
export async function jobsThroughWrappers(
  client: GitHubClient,
  files: ReadonlyMap<string, string>,
): Promise<GateJob[]> {
  const direct = gateJobs(files);
  if (direct.some(decides)) return direct;
  const [owner = ""] = client.options.repository.toLowerCase().split("/");
  const used = [...files.values()]
    .flatMap((text) => Object.values(parseWorkflow(text).jobs).flatMap(stepsOf))
    .map(({ uses }) => textOf(uses))
    .filter((uses) => uses.toLowerCase().startsWith(`${owner}/`));
  const all = new Map(files);
  for (const uses of new Set(used)) {
    for (const key of filesUsedBy(uses)) {
      const [, name, path] = /^([\w.-]+\/[\w.-]+)\/(.+)$/.exec(key) ?? [];
      const text = name && path && (await fileText(client, name, path, uses.split("@")[1]));
      if (text) all.set(key, text);
      if (text) break;
    }
  }
  return gateJobs(all).filter(({ path }) => files.has(path));
}

export async function rulesetJobs(
  client: GitHubClient,
  facts: RepositoryFacts,
  required: readonly RequiredWorkflow[],
): Promise<GateJob[]> {
  const reads = required.map(async ({ repositoryId, path, ref }) => {
    const name = repositoryId === facts.id ? facts.full_name : await repositoryWithId(client, repositoryId);
    const text = name && (await fileText(client, name, path, ref));
    return text ? jobsThroughWrappers(client, new Map([[`${name}/${path}`, text]])) : undefined;
  });
  const found = await Promise.all(reads);
  const jobs = found.flatMap((some) => some ?? []);
  const hidden = required[found.indexOf(undefined)];
  if (hidden === undefined || jobs.some(decides)) return jobs;
  throw new GateError(
    "unreadable-workflow",
    `A ruleset requires the workflow ${hidden.path}, in a repository that the token cannot read.`,
    "Run this with a token that can.",
  );
}
