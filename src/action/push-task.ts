import { accountOf } from "../github/payloads.js";
import type { Task } from "../model/task.js";
import type { Policy } from "../policy/types.js";
import { owningAgent, signingAgent } from "../task/authorship.js";
import type { Job } from "./job.js";

/** A push outside any pull request has no labels. Its pusher, branch and commits say whether an agent wrote it. */
export function pushTask({ payload: { ref = "", sender, commits = [] } }: Job, { agents }: Policy): Task {
  const headRef = ref.replace(/^refs\/(heads|tags)\//, "");
  const signers = commits.map(({ id, message, author, committer }) =>
    signingAgent(agents, { id, message, authorEmail: author?.email ?? "", committerEmail: committer?.email ?? "" }),
  );
  const agent = owningAgent(agents, { author: accountOf(sender), headRef }) ?? signers.find(Boolean);
  return { id: headRef, author: agent ? "agent" : "human", agent, validators: [], scope: [] };
}
