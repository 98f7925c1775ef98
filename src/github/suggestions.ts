import { OWN_MARKER } from "../model/forge.js";
import { count } from "../model/text.js";
import type { SuggestedChange } from "../render/suggestions.js";
import { type GitHubClient, unlessStatus } from "./client.js";
import { isGitea } from "./gitea.js";

/** Posts, as one review, what `choose` picks given the comments that are there. A read-only token posts nothing. */
export async function postSuggestions(
  client: GitHubClient,
  { number, head }: { number: number; head: string },
  choose: (posted: string[]) => SuggestedChange[],
): Promise<void> {
  if (isGitea(client)) return;
  const comments = choose((await client.list<{ body: string }>(`pulls/${number}/comments`)).map(({ body }) => body));
  if (comments.length === 0) return;
  const body = `${OWN_MARKER}suggestions v1 -->\nSteergate has ${count(comments.length, "fix", "fixes")} to apply from the diff.`;
  await unlessStatus(
    [403],
    client.send("POST", `pulls/${number}/reviews`, { commit_id: head, event: "COMMENT", body, comments }),
  );
}
