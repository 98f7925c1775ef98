import type { GitHubClient } from "./client.js";

export interface Label {
  name: string;
  color: string;
  description?: string;
}

export async function labelNames(client: GitHubClient): Promise<string[]> {
  return (await client.list<{ name: string }>("labels")).map(({ name }) => name);
}

export async function createLabel(client: GitHubClient, label: Label): Promise<void> {
  await client.send("POST", "labels", label);
}
