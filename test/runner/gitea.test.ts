import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { runStep, stepEnvironment } from "../support/action.js";
import { tempFolder } from "../support/environment.js";
import { type Edits, TestRepo } from "../support/repo.js";
import { callGitea, GITEA_URL, startGitea } from "./gitea-server.js";

const REPO = "/repos/maintainer/shop";
const BRANCH = "claude/cart";

test("on Gitea, an issue's labels set the task, and a failure is commented on and steered", {
  timeout: 240_000,
}, async () => {
  const tokens = await startGitea(["maintainer", "agent", "ci"]);
  const api = (route: string, body?: object) => callGitea(tokens.maintainer, route, body);
  const remote = (login: keyof typeof tokens) =>
    `${GITEA_URL.replace("//", `//${login}:${tokens[login]}@`)}/maintainer/shop.git`;
  await api("POST /user/repos", { name: "shop", private: true, default_branch: "main" });
  for (const login of ["agent", "ci"]) await api(`PUT ${REPO}/collaborators/${login}`, { permission: "write" });

  const repo = TestRepo.create(
    {
      ".steergate/policy.yml":
        "validators:\n  external:checks: { options: { deadline: 5s } }\n  external:reviews: { options: { threads: false } }\n",
    },
    { "src/cart.js": "export const total = 0;\n", "docs/stray.md": "Not asked for\n" },
  );
  repo.git("push", "-q", remote("maintainer"), "main");
  repo.git("push", "-q", remote("agent"), `work:${BRANCH}`);
  const label = await api(`POST ${REPO}/labels`, { name: "scope:src", color: "#ededed" });
  const issue = await api(`POST ${REPO}/issues`, { title: "Add a cart", labels: [label.id] });
  const opening = { title: "Add a cart", body: `Closes #${issue.number}`, head: BRANCH, base: "main" };
  const { number } = await vi.waitFor(() => callGitea(tokens.agent, `POST ${REPO}/pulls`, opening), 20_000);
  const comments = () => api(`GET ${REPO}/issues/${number}/comments`);

  /** Gitea's runner checks out the head itself, and has no GraphQL address. */
  const runJob = async () => {
    const head = repo.git("rev-parse", "work");
    const pull = await vi.waitUntil(
      () => api(`GET ${REPO}/pulls/${number}`).then((found) => found.head.sha === head && found),
      20_000,
    );
    await api(`POST ${REPO}/statuses/${head}`, { context: "Steergate / Gate (pull_request)", state: "pending" });
    await api(`POST ${REPO}/statuses/${head}`, { context: "CI / unit (pull_request)", state: "success" });
    const clone = new TestRepo(join(tempFolder("workspace"), "shop"));
    repo.git("clone", "-q", "--depth=1", "--branch", BRANCH, remote("ci"), clone.dir);
    clone.git("remote", "set-url", "origin", `${GITEA_URL}/maintainer/shop`);
    const payload = { action: "synchronized", pull_request: pull, repository: pull.base.repo, sender: pull.user };
    return runStep({
      ...stepEnvironment("pull_request", payload, { token: tokens.ci, "steer-token": tokens.maintainer }),
      GITHUB_API_URL: `${GITEA_URL}/api/v1`,
      GITHUB_SERVER_URL: GITEA_URL,
      GITHUB_REPOSITORY: "maintainer/shop",
      GITHUB_SHA: head,
      GITHUB_WORKSPACE: clone.dir,
    });
  };
  const push = (edits: Edits) => repo.commit(edits) && repo.git("push", "-q", remote("agent"), `work:${BRANCH}`);

  const failed = await runJob();
  expect(failed, failed.stdout).toMatchObject({ code: 1, outputs: { verdict: "fail", attempt: "1", steered: "true" } });
  expect(failed.statuses).toMatchObject({
    "boundary:scope": "fail",
    "external:checks": "pass",
    "external:reviews": "pass",
  });
  expect(failed.annotations).toMatchObject([{ name: "error", file: "docs/stray.md" }]);
  const [steer, status] = await comments();
  expect(steer).toMatchObject({
    user: { login: "maintainer" },
    body: expect.stringMatching(/@claude[\s\S]*docs\/stray\.md/),
  });
  expect(status.user.login).toBe("ci");

  expect((await runJob()).outputs).toMatchObject({ attempt: "1", steered: "false" });
  push({ "docs/stray.md": null });
  const passed = await runJob();
  expect(passed, passed.stdout).toMatchObject({ code: 0, annotations: [], outputs: { verdict: "pass" } });
  expect(await comments()).toMatchObject([
    { id: steer.id },
    { id: status.id, body: expect.stringContaining("passed") },
  ]);
});
