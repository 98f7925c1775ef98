import { definePlugin, type PluginContext, type PullRequestFacts } from "steergate";

/** Such as ENG-123. Linear writes it in lower case in the branch names that it suggests. */
const IDENTIFIER = /(?<![a-z0-9])[a-z][a-z0-9]{0,6}-\d{1,9}(?![a-z0-9])/gi;
const MAX_LOOK_UPS = 5;
const QUERY = `query Task($id: String!, $after: String) {
  issue(id: $id) {
    identifier
    title
    url
    labels(first: 100, after: $after) {
      nodes { name parent { name } }
      pageInfo { hasNextPage endCursor }
    }
  }
}`;

interface Issue {
  identifier: string;
  title: string;
  url: string;
  labels: {
    nodes: { name: string; parent: { name: string } | null }[];
    pageInfo: { hasNextPage: boolean; endCursor: string | null };
  };
}

function identifiersIn({ headRef, title }: PullRequestFacts): string[] {
  const found = `${headRef} ${title}`.toUpperCase().match(IDENTIFIER) ?? [];
  return [...new Set(found)].slice(0, MAX_LOOK_UPS);
}

/** With every page of its labels. Nothing when there is no such issue, as for "UTF-8". */
async function readIssue(id: string, env: PluginContext["env"], after?: string | null): Promise<Issue | undefined> {
  if (!env.LINEAR_API_KEY) throw new Error("LINEAR_API_KEY is not set. Give it to the gate's step under `env`");
  const response = await fetch(env.LINEAR_API_URL ?? "https://api.linear.app/graphql", {
    method: "POST",
    headers: { authorization: env.LINEAR_API_KEY, "content-type": "application/json" },
    body: JSON.stringify({ query: QUERY, variables: { id, after } }),
  });
  const reply = (await response.json().catch(() => ({}))) as {
    data?: { issue: Issue };
    errors?: { message: string }[];
  };
  const error = reply.errors?.[0]?.message;
  if (error?.startsWith("Entity not found")) return undefined;
  if (error || !reply.data) throw new Error(`Linear answered ${response.status} for ${id}: ${error ?? "no data"}`);

  const { issue } = reply.data;
  const { hasNextPage, endCursor } = issue.labels.pageInfo;
  const rest = hasNextPage ? await readIssue(id, env, endCursor) : undefined;
  issue.labels.nodes.push(...(rest?.labels.nodes ?? []));
  return issue;
}

/** Linear shows a label typed as `scope:web` either so, or as `web` in the group `scope`. */
function labelled(prefix: string, { labels }: Issue): string[] {
  return labels.nodes.flatMap(({ name, parent }) => {
    if (parent?.name.toLowerCase() === prefix) return name;
    const [first = "", ...rest] = name.split(":");
    return first.trim().toLowerCase() === prefix && rest.length > 0 ? rest.join(":").trim() : [];
  });
}

export default definePlugin({
  name: "linear",
  version: "1.0.0",
  description: "Reads validator: and scope: labels from the Linear issue that a branch or title names",
  env: ["LINEAR_API_KEY", "LINEAR_API_URL"],
  taskSources: [
    {
      name: "issue",
      async read(pullRequest, { env }) {
        for (const id of identifiersIn(pullRequest)) {
          const issue = await readIssue(id, env);
          if (issue === undefined) continue;
          const { identifier, title, url } = issue;
          const config = { linear: { identifier, title, url } };
          return { validators: labelled("validator", issue), scope: labelled("scope", issue), config };
        }
        return undefined;
      },
    },
  ],
});
