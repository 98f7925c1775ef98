import { expect, test, vi } from "vitest";
import { GitHubClient } from "../../src/github/client.js";
import { githubForge } from "../../src/github/forge.js";
import { TestRepo } from "../support/repo.js";
import { callGitea, GITEA_URL, startGitea } from "./gitea-server.js";

const REPO = "/repos/maintainer/shop";

test("on Gitea, a token that is no admin's can tell writers, labellers and approvals, and hand over", {
  timeout: 240_000,
}, async () => {
  const tokens = await startGitea(["maintainer", "agent", "ci", "reader"]);
  const api = (route: string, body?: object) => callGitea(tokens.maintainer, route, body);
  await api("POST /user/repos", { name: "shop", private: true, default_branch: "main" });
  for (const [login, permission] of Object.entries({ agent: "write", ci: "write", reader: "read" })) {
    await api(`PUT ${REPO}/collaborators/${login}`, { permission });
  }
  const repo = TestRepo.create(undefined, { "a.txt": "A\n" });
  repo.git(
    "push",
    "-q",
    `${GITEA_URL.replace("//", `//maintainer:${tokens.maintainer}@`)}/maintainer/shop.git`,
    "main",
    "work",
  );
  const opening = { title: "Work", head: "work", base: "main" };
  const { number } = await vi.waitFor(() => callGitea(tokens.agent, `POST ${REPO}/pulls`, opening), 20_000);
  const client = {
    token: tokens.ci,
    repository: "maintainer/shop",
    apiUrl: `${GITEA_URL}/api/v1`,
    serverUrl: GITEA_URL,
  };
  const forge = githubForge(new GitHubClient(client));

  await expect(Promise.all(["maintainer", "agent", "reader"].map(forge.canWrite))).resolves.toEqual([
    true,
    true,
    false,
  ]);

  // An empty list is not a missing one, even where issues are switched off.
  await api(`PATCH ${REPO}`, { has_issues: false });
  expect(await forge.commits(number)).toHaveLength(1);
  expect(await githubForge(new GitHubClient(client)).reviews(number)).toEqual([]);
  expect(await forge.timeline(`maintainer/shop#${number}`)).toBeInstanceOf(Array);
  await api(`PATCH ${REPO}`, { has_issues: true });
  const bare = await api(`POST ${REPO}/issues`, { title: "No events" });
  expect(await forge.timeline(`maintainer/shop#${bare.number}`)).toEqual([]);

  await api("POST /orgs", { username: "acme" });
  await api("POST /orgs/acme/repos", { name: "shop", private: true });
  await api("PUT /repos/acme/shop/collaborators/ci", { permission: "write" });
  const inOrganisation = githubForge(new GitHubClient({ ...client, repository: "acme/shop" }));
  await expect(inOrganisation.canWrite("reader")).rejects.toMatchObject({ status: 403 });

  for (let index = 0; index < 60; index++)
    await api(`POST ${REPO}/issues/${number}/comments`, { body: `Comment ${index}` });
  const comments = await forge.comments(number);
  expect(comments.filter(({ edited }) => !edited)).toHaveLength(60);
  expect(await forge.commentsSince(comments[0].createdAt)).toHaveLength(60);
  expect((await forge.pull(number)).commentCount).toBe(60);

  await forge.addLabel(number, "needs-human");
  expect((await forge.pull(number)).labels).toEqual(["needs-human"]);
  await forge.removeLabel(number, "needs-human");
  expect((await forge.pull(number)).labels).toEqual([]);
  const { id } = await api(`POST ${REPO}/labels`, { name: "scope:src", color: "#ededed" });
  await api(`POST ${REPO}/issues/${number}/labels`, { labels: [id] });
  await callGitea(tokens.agent, `DELETE ${REPO}/issues/${number}/labels/${id}`);
  expect(
    (await forge.timeline(`maintainer/shop#${number}`)).filter(({ label }) => label === "scope:src"),
  ).toMatchObject([
    { type: "labeled", actor: { login: "maintainer" } },
    { type: "unlabeled", actor: { login: "agent" } },
  ]);

  await forge.requestReviewers(number, ["maintainer"]);
  await api(`POST ${REPO}/pulls/${number}/reviews`, { event: "APPROVED", commit_id: repo.git("rev-parse", "work") });
  expect(await forge.reviews(number)).toMatchObject([
    { author: { login: "maintainer" }, state: "approved", commit: repo.git("rev-parse", "work") },
  ]);
});
