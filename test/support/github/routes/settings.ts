import { memoize } from "../../../../src/model/memoize.js";
import { found, Refusal, type Routes } from "../route.js";
import * as shape from "../shapes.js";
import type { RepositoryState } from "../state.js";

/** What an admin has set, in the shapes of GitHub's API. */
export class Settings {
  /** Of the active rulesets, for the default branch. */
  rules: object[] = [];
  classic?: { required_status_checks?: object; required_pull_request_reviews?: object };
  secrets: string[] = [];
  orgSecrets: string[] = [];
  copilotNeedsApproval = true;
  codeOwnersErrors: { line: number; kind: string }[] = [];
  /** Text by path, for the contents API. */
  files: Record<string, string> = {};
  /** The org's other repositories. */
  siblings: { id: number; full_name: string }[] = [];
}

export const settingsOf = memoize((_repo: RepositoryState) => new Settings());

const REPO = "GET /repos/{owner}/{repo}";
const secrets = (names: string[], page) => ({
  total_count: names.length,
  secrets: page(names).map((name) => ({ name })),
});

export const SETTINGS_ROUTES: Routes = {
  "GET /orgs/{org}/repos": { serve: ({ repo, page }) => page([shape.repository(repo), ...settingsOf(repo).siblings]) },
  [`${REPO}/rules/branches/{branch}`]: {
    serve: ({ repo, params, page }) => page(params.branch === repo.defaultBranch ? settingsOf(repo).rules : []),
  },
  [`${REPO}/branches/{branch}`]: {
    scopes: ["contents"],
    serve({ repo, params }) {
      const { rules, classic } = found(params.branch === repo.defaultBranch ? settingsOf(repo) : undefined);
      const required_status_checks = classic?.required_status_checks ?? {
        enforcement_level: "off",
        contexts: [],
        checks: [],
      };
      const protection = { enabled: classic !== undefined, required_status_checks };
      return { name: params.branch, protected: protection.enabled || rules.length > 0, protection };
    },
  },
  [`${REPO}/branches/{branch}/protection`]: {
    scopes: ["administration"],
    serve({ repo }) {
      const { classic } = settingsOf(repo);
      if (!classic) throw new Refusal(404, "Branch not protected");
      return classic;
    },
  },
  [`${REPO}/contents/{path}`]: {
    scopes: ["contents"],
    serve({ repo, params: { path } }) {
      const content = Buffer.from(found(settingsOf(repo).files[path])).toString("base64");
      return { type: "file", encoding: "base64", path, content };
    },
  },
  [`${REPO}/codeowners/errors`]: { serve: ({ repo }) => ({ errors: settingsOf(repo).codeOwnersErrors }) },
  // GitHub has a scope of their own for these three. Here an admin's stands for it.
  [`${REPO}/actions/secrets`]: {
    scopes: ["administration"],
    serve: ({ repo, page }) => secrets(settingsOf(repo).secrets, page),
  },
  [`${REPO}/actions/organization-secrets`]: {
    scopes: ["administration"],
    serve: ({ repo, page }) => secrets(settingsOf(repo).orgSecrets, page),
  },
  [`${REPO}/copilot/cloud-agent/configuration`]: {
    scopes: ["administration"],
    serve: ({ repo }) => ({ require_actions_workflow_approval: settingsOf(repo).copilotNeedsApproval }),
  },
};
