import { withClone } from "../../src/adopt/clone.js";
import { examine } from "../../src/adopt/doctor/examine.js";
import { pinned } from "../../src/adopt/init/pins.js";
import { template } from "../../src/adopt/init/templates.js";
import { readSetUp, type SetUpOptions } from "../../src/adopt/set-up.js";
import { cleanEnv } from "../support/environment.js";
import { startGitHub } from "../support/github/index.js";
import { settingsOf } from "../support/github/routes/settings.js";
import { type Edits, TestRepo } from "../support/repo.js";
import { ACTION, GATE } from "./projects.js";

export const ADMIN_TOKEN = "admin-token-0123456789";
export const ONE_STEP = pinned(template("workflows/one-step.yml"), ACTION);
export const TWO_JOBS = pinned(template("workflows/two-jobs.yml"), ACTION);
export const OWNERS = ".github/CODEOWNERS";

export const requires = (context: string, source: object = { integration_id: 15368 }) => ({
  type: "required_status_checks",
  parameters: { strict_required_status_checks_policy: false, required_status_checks: [{ context, ...source }] },
});
export const OWNER_REVIEW = {
  type: "pull_request",
  parameters: {
    require_code_owner_review: true,
    dismiss_stale_reviews_on_push: false,
    require_last_push_approval: false,
    required_approving_review_count: 0,
    required_review_thread_resolution: false,
  },
};

export const adopted = (files: Edits = {}) =>
  TestRepo.create({ [GATE]: ONE_STEP, [OWNERS]: "/.github/ @acme/ci\n/.steergate/ @acme/ci\n", ...files });

/** A repository on the stand-in, set up as the manual says. */
export async function hosted(repo: TestRepo) {
  const hub = await startGitHub();
  hub.tokens.set(ADMIN_TOKEN, {
    login: "maintainer",
    permissions: { administration: "read", contents: "read", issues: "write" },
  });
  hub.labels.set("needs-human", { color: "ededed" });
  const settings = Object.assign(settingsOf(hub), {
    rules: [requires("Gate"), OWNER_REVIEW] as object[],
    secrets: ["STEER_TOKEN"],
    copilotNeedsApproval: false,
  });
  const env: Record<string, string> = {
    GITHUB_API_URL: hub.apiUrl,
    GITHUB_SERVER_URL: hub.url,
    GITHUB_REPOSITORY: hub.fullName,
    GH_TOKEN: ADMIN_TOKEN,
  };
  return { hub, settings, env, doctor: (options: Partial<SetUpOptions> = {}) => doctor(repo, env, options) };
}

export function doctor({ dir }: TestRepo, given: Record<string, string> = {}, options: Partial<SetUpOptions> = {}) {
  const env = cleanEnv(given);
  return withClone(dir, env, async (repository, scratch) => {
    const found = await examine(
      await readSetUp(repository, { env, policy: { local: true }, ...options }, scratch),
      env,
    );
    const notOk = found.checks.filter(({ status }) => status !== "ok");
    return {
      ...found,
      /** Less the steer token's value, which is unknown unless it is handed over. */
      remarks: notOk
        .filter(({ message }) => !/steer token wake/.test(message))
        .map(({ id, status }) => `${status} ${id}`),
      text: notOk.map(({ message, fix }) => `${message} ${fix}`).join("\n"),
    };
  });
}
