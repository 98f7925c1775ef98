import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { runStep, stepEnvironment } from "../support/action.js";
import { TestRepo } from "../support/repo.js";

test("a host that knows only a pull request and its lists is enough to judge, and to steer once", async () => {
  const repo = TestRepo.create(undefined, { "lib/a.ts": "a\n" });
  const pull = {
    number: 1,
    user: { login: "Copilot", type: "Bot" },
    labels: [{ name: "scope:src" }],
    head: { sha: repo.git("rev-parse", "work") },
    base: { ref: "main" },
  };
  const comments: object[] = [];
  const server = createServer(async (request, response) => {
    const route = `${request.method} ${request.url?.replace(/^\/repos\/o\/r|\?.*/g, "")}`;
    const user = { login: request.headers.authorization?.includes("steer") ? "maintainer" : "github-actions[bot]" };
    const posts = route === "POST /issues/1/comments";
    if (posts) comments.push({ id: comments.length + 1, user, ...((await json(request)) as object) });
    const known = { "GET /pulls/1": pull, "GET /issues/1/comments": comments, "PATCH /issues/comments/2": {} };
    const empty = /^GET .*\/1\/(commits|reviews|timeline)$/.test(route) ? [] : undefined;
    const reply = posts ? comments.at(-1) : (known[route] ?? empty);
    response.writeHead(reply ? 200 : 404, { "content-type": "application/json" }).end(JSON.stringify(reply ?? {}));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");

  const payload = { pull_request: pull, repository: { default_branch: "main" } };
  const run = () =>
    runStep({
      ...stepEnvironment("pull_request", payload, { token: "job-token", "steer-token": "steer-token" }),
      GITHUB_API_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      GITHUB_REPOSITORY: "o/r",
      GITHUB_WORKSPACE: repo.dir,
    });
  expect((await run()).outputs).toMatchObject({ verdict: "fail", attempt: "1", steered: "true" });
  expect((await run()).outputs).toMatchObject({ verdict: "fail", attempt: "1", steered: "false" });
  expect(comments).toHaveLength(2);
});
