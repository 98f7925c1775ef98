import { ForgeError } from "../model/forge.js";
import { type GitHubClient, unlessStatus } from "./client.js";

export interface RequiredCheck {
  name: string;
  /** Only one App may report it. */
  fromOneApp: boolean;
}

export interface RequiredWorkflow {
  repositoryId: number;
  path: string;
  ref?: string;
}

/** What guards a branch. Undefined is what the token could not see. */
export interface Protection {
  checks: RequiredCheck[];
  workflows: RequiredWorkflow[];
  codeOwnerReview?: boolean;
  mergeQueue?: boolean;
}

interface RawRule {
  type: string;
  parameters?: {
    required_status_checks?: { context: string; integration_id?: number | null }[];
    workflows?: { repository_id: number; path: string; ref?: string; sha?: string }[];
    require_code_owner_review?: boolean;
  };
}

interface RawProtection {
  enabled?: boolean;
  required_status_checks?: {
    enforcement_level?: string;
    contexts?: string[];
    checks?: { context: string; app_id: number | null }[];
  };
  required_pull_request_reviews?: { require_code_owner_reviews?: boolean };
}

export interface RepositoryFacts {
  id: number;
  full_name: string;
  default_branch: string;
  private: boolean;
  owner: { type: string };
}

/** Active rulesets and classic protection, which apply together. */
export async function protectionOf(client: GitHubClient, branch: string): Promise<Protection> {
  const name = encodeURIComponent(branch);
  const [rules, { protection: summary, protected: isProtected }] = await Promise.all([
    client.list<RawRule>(`rules/branches/${name}`).catch(noneOnFreePlan),
    readBranch(client, client.options.repository, branch),
  ]);
  // Anyone can read its checks. The rest takes an admin.
  const hasClassic = isProtected && summary?.enabled !== false;
  const classic = hasClassic
    ? await unlessStatus([403, 404], client.get<RawProtection>(`branches/${name}/protection`))
    : {};
  const { enforcement_level, checks = [], contexts = [] } = summary?.required_status_checks ?? {};
  const parameters = rules.map((rule) => rule.parameters ?? {});
  return {
    checks: [
      ...parameters
        .flatMap((set) => set.required_status_checks ?? [])
        .map(({ context, integration_id }) => ({ name: context, fromOneApp: Boolean(integration_id) })),
      ...(enforcement_level === "off" ? [] : contexts).map((context) => ({
        name: context,
        fromOneApp: checks.some((check) => check.context === context && (check.app_id ?? 0) > 0),
      })),
    ],
    workflows: parameters
      .flatMap((set) => set.workflows ?? [])
      .map(({ repository_id, path, ref, sha }) => ({ repositoryId: repository_id, path, ref: sha ?? ref })),
    codeOwnerReview:
      parameters.some((set) => set.require_code_owner_review) ||
      (classic && classic.required_pull_request_reviews?.require_code_owner_reviews === true),
    // REST does not show classic protection's queue.
    mergeQueue: rules.some(({ type }) => type === "merge_queue") || (hasClassic ? undefined : false),
  };
}

/** It takes the right to read the repository's contents. */
export function readBranch(
  client: GitHubClient,
  name: string,
  branch: string,
): Promise<{ protected: boolean; protection?: RawProtection }> {
  return client.get(`/repos/${name}/branches/${encodeURIComponent(branch)}`);
}

function noneOnFreePlan(thrown: unknown): RawRule[] {
  if (thrown instanceof ForgeError && thrown.status === 403 && /upgrade to github/i.test(thrown.message)) return [];
  throw thrown;
}

export function repositoryFacts(client: GitHubClient, name = client.options.repository): Promise<RepositoryFacts> {
  return client.get(`/repos/${name}`);
}

/** Of the repositories with this one's owner. */
export async function repositoryWithId(client: GitHubClient, id: number): Promise<string | undefined> {
  const [owner] = client.options.repository.split("/");
  return (await client.list<RepositoryFacts>(`/orgs/${owner}/repos`)).find((found) => found.id === id)?.full_name;
}

export async function fileText(
  client: GitHubClient,
  name: string,
  path: string,
  ref?: string,
): Promise<string | undefined> {
  const url = `/repos/${name}/contents/${encodeURIComponent(path)}`;
  const file = await client.find<{ content?: string }>(url, ref ? { ref } : {});
  return file?.content === undefined ? undefined : Buffer.from(file.content, "base64").toString();
}

/** The repository's own and those that its org shares with it, in upper case. */
export async function secretNames(client: GitHubClient, { owner }: RepositoryFacts): Promise<string[]> {
  const paths = ["actions/secrets", ...(owner.type === "Organization" ? ["actions/organization-secrets"] : [])];
  const lists = await Promise.all(paths.map((path) => client.list<{ name: string }>(path, {}, "secrets")));
  return lists.flat().map(({ name }) => name.toUpperCase());
}

export async function codeOwnersErrors(client: GitHubClient): Promise<{ line: number; kind: string }[]> {
  return (await client.get<{ errors: { line: number; kind: string }[] }>("codeowners/errors")).errors;
}

/** The endpoint is a preview, so the field may be gone. */
export async function copilotNeedsApproval(client: GitHubClient): Promise<boolean | undefined> {
  const path = "copilot/cloud-agent/configuration";
  return (await client.get<{ require_actions_workflow_approval?: boolean }>(path)).require_actions_workflow_approval;
}
