import type { GitHubClient } from "./client.js";

type PropertyValue = string | string[] | null;

/** Read live, since a re-run's payload is old. A person's repository has no properties, and nor has Gitea. */
export async function repositoryDetails(
  client: GitHubClient,
): Promise<{ topics: string[]; properties: Record<string, PropertyValue> }> {
  const [{ topics }, values = []] = await Promise.all([
    client.get<{ topics?: string[] | null }>(""),
    client.find<{ property_name: string; value: PropertyValue }[]>("properties/values"),
  ]);
  return {
    topics: topics ?? [],
    properties: Object.fromEntries(values.map((item) => [item.property_name, item.value])),
  };
}
