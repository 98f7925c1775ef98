import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { commitSource } from "../git/commit-source.js";
import type { Repository } from "../git/repository.js";
import type { Notice } from "../model/report.js";
import type { FileSource } from "../model/source.js";
import type { Task } from "../model/task.js";
import type { PolicyInputs } from "../policy/inputs.js";
import { Scratch } from "../process/scratch.js";
import { type Inputs, listOf } from "./inputs.js";
import { foreignSource, type Job } from "./job.js";
import type { Given } from "./step.js";
import { isGateEvent, isPrivileged } from "./subject.js";
import { workflowFiles, workflowPaths } from "./workflow-files.js";

/** What the step's inputs add to the policy and to the task. */
export interface Rules {
  policy: PolicyInputs;
  task: Pick<Task, "validators" | "scope" | "scopeLimits">;
  /** Keeps apart the histories of several gates on one pull request: an organization's, and one for each folder. */
  name?: string;
  notices: Notice[];
}

export function rulesAsGiven({ rules }: Inputs, job: Job): Rules {
  const folder = posix.normalize(rules["working-directory"].replace(job.workspace, ".").replaceAll("\\", "/"));
  return {
    name: [foreignSource(job), ...folder.split("/")].filter((part) => part && part !== ".").join("/") || undefined,
    policy: { orgPolicy: rules["org-policy"] || undefined, inline: rules["policy-inline"] || undefined },
    task: { validators: listOf(rules.validators), scope: listOf(rules.scope) },
    notices: [],
  };
}

export function filesOf(repository: Repository, commit: string): FileSource {
  // Nothing is unpacked, so the scratch folder is never made.
  return commitSource(repository, commit, new Scratch(), commit);
}

/**
 * Inputs are as trustworthy as the workflow that passes them. When that differs from its trusted copy, whether by this
 * change or by one that it is stacked on, the trusted copy's inputs stay in force and the given ones may only tighten.
 */
export async function rulesFor(
  { inputs, job, checkout }: Given,
  trustedCommit: string,
  head = trustedCommit,
): Promise<Rules> {
  const given = rulesAsGiven(inputs, job);
  if (isPrivileged(job) || !isGateEvent(job) || foreignSource(job) !== undefined) return given;
  const { repository, origin } = await checkout;
  // The workflow comes from the event's commit, whatever was checked out.
  const runningCommit = job.sha ?? head;
  await origin.fetchMissing([runningCommit]);
  const filesAt = async (commit: string): Promise<Map<string, string>> => {
    const source = filesOf(repository, commit);
    return workflowFiles(source, job.workflow ? [job.workflow.path] : await workflowPaths(source));
  };
  const [running, trusted] = await Promise.all([filesAt(runningCommit), filesAt(trustedCommit)]);
  if (isDeepStrictEqual(running, trusted)) return given;

  const { rules, unknown } = (await import("./edited-workflow.js")).trustedInputs(inputs, job.key, {
    running,
    trusted,
  });
  const kept = rulesAsGiven({ ...inputs, rules }, job);
  const narrows = given.task.scope.length > 0 && !isDeepStrictEqual(given.task.scope, kept.task.scope);
  const lost =
    unknown.length > 0 ? ` The trusted copy computes ${unknown.join(" and ")}, which cannot be applied here.` : "";
  const message = `The running workflow differs from its trusted copy, so until it is merged its inputs can only tighten the gate.${lost}`;
  const differs = !isDeepStrictEqual([kept.policy, kept.task], [given.policy, given.task]);
  return {
    // Under a new name the gate would forget its attempts and the frozen task.
    name: unknown.includes("working-directory") ? given.name : kept.name,
    policy: { ...given.policy, tightenOnly: true, trusted: kept.policy },
    task: {
      validators: [...kept.task.validators, ...given.task.validators],
      scope: kept.task.scope,
      scopeLimits: narrows ? [given.task.scope] : undefined,
    },
    notices: differs ? [{ code: "workflow-edited", message }] : [],
  };
}
