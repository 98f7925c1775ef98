import { expect, test } from "vitest";
import { ROUTES } from "../support/github/routes.js";
import { GitHubStandIn, JOB_TOKEN, READ_TOKEN, STEER_TOKEN } from "../support/github/server.js";

const SHA = "a".repeat(40);

function seeded() {
  const hub = new GitHubStandIn();
  hub.openIssue({ labels: ["scope:src"] });
  const { number } = hub.openPull({ body: "Closes #1", labels: ["bug"], author: "Copilot" });
  const comment = hub.comment(number, "writer", "Hello");
  hub.react(comment, "Copilot");
  hub.event(number, "copilot_work_started", "Copilot");
  hub.review(number, "writer", "APPROVED");
  hub.reviewComment(number, { author: "writer", body: "Why?", path: "a.ts", line: 1 });
  hub.statuses.push({ sha: SHA, context: "ci", state: "success" });
  const run = hub.addWorkflowRun({ sha: SHA, pulls: [number], conclusion: "failure" });
  const annotations = [{ path: "a.ts", start_line: 1, end_line: 1, message: "No" }];
  const job = hub.addCheck({ name: "unit", sha: SHA, runId: run.id, steps: [{ name: "Test" }], log: "x", annotations });
  const values = {
    ...{ issue_number: number, pull_number: number, comment_id: comment.id, username: "writer", ref: SHA, sha: SHA },
    ...{ commit_sha: SHA, run_id: run.id, job_id: job.id, check_run_id: job.id, workflow_id: "ci.yml" },
    ...{ owner: "acme", repo: "shop" },
  };
  const call = (route: string, body?: unknown, token = JOB_TOKEN) => {
    const [method, path] = route.replace(/\{(\w+)\}/g, (_, name) => values[name]).split(" ");
    const headers = { authorization: `token ${token}`, "user-agent": "test" };
    const url = path === "/graphql" ? hub.graphqlUrl : `${hub.apiUrl}${path}`;
    return hub.fetch(url, { method, headers, body: JSON.stringify(body) });
  };
  return { hub, call };
}

const COMMENTS = "/repos/acme/shop/issues/2/comments";

test("every read answers within GitHub's schema", async () => {
  const { hub, call } = seeded();
  for (const route of Object.keys(ROUTES).filter((name) => name.startsWith("GET"))) {
    await call(route, undefined, route === "GET /user" ? STEER_TOKEN : JOB_TOKEN);
  }
  expect(hub.violations).toEqual([]);
  expect(hub.requests.length).toBeGreaterThan(25);
});

test("lists come in pages of at most 100", async () => {
  const { hub, call } = seeded();
  for (let count = 0; count < 120; count++) hub.comment(2, "writer", "More");
  const response = await call(`GET ${COMMENTS}?per_page=500`);
  expect(await response.json()).toHaveLength(100);
  expect(response.headers.get("link")).toMatch(/page=2>; rel="next"/);
  expect(await (await call(`GET ${COMMENTS}`)).json()).toHaveLength(30);
});

test("a token can do only what it was granted", async () => {
  const { hub, call } = seeded();
  expect((await call(`POST ${COMMENTS}`, { body: "Hi" })).status).toBe(201);
  expect((await call(`POST ${COMMENTS}`, { body: "Hi" }, READ_TOKEN)).status).toBe(403);
  expect((await call("POST /repos/acme/shop/issues/1/comments", { body: "Hi" })).status).toBe(403);
  expect((await call(`GET ${COMMENTS}`, undefined, "guess")).status).toBe(401);
  expect(hub.violations).toEqual([]);
});

const annotation = { path: "a", start_line: 1, end_line: 1, annotation_level: "failure", message: "m" };
const checkRun = (annotations) => ({ name: "n", head_sha: SHA, output: { title: "t", summary: "s", annotations } });

test.each([
  ["a body that is too long", `POST ${COMMENTS}`, { body: "x".repeat(65_537) }, "too long"],
  ["an unknown key", `POST ${COMMENTS}`, { body: "x", text: "x" }, "Unknown key text"],
  ["an unknown parameter", `GET ${COMMENTS}?limit=5`, undefined, "Unknown parameter limit"],
  ["51 annotations", "POST /repos/acme/shop/check-runs", checkRun(Array(51).fill(annotation)), "more than 50"],
  ["an unknown field", "POST /graphql", { query: "{ viewer { nickname } }" }, "nickname"],
  [
    "a connection with no page size",
    "POST /graphql",
    { query: '{ repository(owner: "acme", name: "shop") { issue(number: 1) { labels { totalCount } } } }' },
    "`first` or `last`",
  ],
])("%s is a violation", async (_, route, body, message) => {
  const { hub, call } = seeded();
  await call(route, body);
  expect(hub.violations).toEqual([expect.stringContaining(message)]);
});

test("GraphQL links the issues that a pull request closes", async () => {
  const { call } = seeded();
  const query = `{ repository(owner: "acme", name: "shop") { pullRequest(number: 2) {
    closingIssuesReferences(first: 5) { nodes { number labels(first: 5) { nodes { name } } } } } } }`;
  const { data } = await (await call("POST /graphql", { query })).json();
  expect(data.repository.pullRequest.closingIssuesReferences.nodes).toEqual([
    { number: 1, labels: { nodes: [{ name: "scope:src" }] } },
  ]);
});

test("a write can land though its answer is lost", async () => {
  const { hub, call } = seeded();
  hub.fail({ route: "POST", status: 502, lands: true });
  expect((await call(`POST ${COMMENTS}`, { body: "Once" })).status).toBe(502);
  expect(hub.issue(2).comments.at(-1)?.body).toBe("Once");
  expect((await call(`POST ${COMMENTS}`, { body: "Twice" })).status).toBe(201);
});
