import { githubForge } from "../github/forge.js";
import { hostedAt, localClient } from "../github/local-client.js";
import { GateError } from "../model/errors.js";
import { parseId } from "../model/ids.js";
import { taskOfLabels } from "../task/labels.js";
import type { StoredTask } from "./task.js";

const ISSUE =
  /^(?:(?<server>https?:\/\/.+\/)?(?<name>[\w.-]+\/[\w.-]+)(?:#|\/(?:issues|pull)\/)|#)?(?<number>\d+)(?:[/#?].*)?$/;

/** The task that an issue's labels set. The issue is a number, `owner/repo#N` or a URL. */
export async function issueTask(typed: string, root: string, env: NodeJS.ProcessEnv): Promise<StoredTask> {
  const named = ISSUE.exec(typed.trim())?.groups;
  if (named === undefined) {
    throw new GateError(
      "bad-issue",
      `${JSON.stringify(typed)} is not an issue.`,
      "Give its number, owner/repo#N or its URL.",
    );
  }
  const { repository, server } = await hostedAt(root, env, { repository: named.name, server: named.server });
  if (repository === undefined) {
    throw new GateError(
      "bad-issue",
      "This clone has no origin that names a repository.",
      `Write the issue as owner/repo#${named.number}.`,
    );
  }
  const id = `${repository}#${named.number}`;
  const issue = await githubForge(localClient(repository, server, env)).issue(id);
  if (issue === undefined) {
    throw new GateError(
      "unreadable-issue",
      `${id} does not exist, or the token cannot see it.`,
      "Check its number, and that the token can read issues.",
    );
  }
  const { validators, scope } = taskOfLabels(issue.labels);
  return {
    version: 1,
    id,
    title: issue.title,
    scope,
    validators: validators.map((text) => parseId(text, `A label of ${id}`)),
  };
}
