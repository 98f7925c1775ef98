import { accountOf } from "../github/payloads.js";
import type { Task } from "../model/task.js";
import type { Policy } from "../policy/types.js";
import { agentsShown } from "../task/authorship.js";
import type { Job } from "./job.js";

/** A push outside any pull request has no labels. Its pusher, branch and commits say whether an agent wrote it. */
export function pushTask({ payload: { ref = "", sender, commits = [] } }: Job, { agents }: Policy): Task {
  const headRef = ref.replace(/^refs\/(heads|tags)\//, "");
  const pushed = commits.map(({ id, message, author, committer }) => ({
    id,
    message,
    authorEmail: author?.email ?? "",
    committerEmail: committer?.email ?? "",
  }));
  const involvedAgents = agentsShown(agents, { author: accountOf(sender), headRef }, pushed);
  const [agent] = involvedAgents;
  return { id: headRef, author: agent ? "agent" : "human", agent, involvedAgents, validators: [], scope: [] };
}
