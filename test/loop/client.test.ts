import { expect, test } from "vitest";
import { GitHubClient } from "../../src/github/client.js";
import { githubForge } from "../../src/github/forge.js";
import { JOB_TOKEN, READ_TOKEN, STEER_TOKEN, startGitHub } from "../support/github/index.js";

async function connect(token = JOB_TOKEN, options = {}) {
  const hub = await startGitHub();
  const pull = hub.openPull({ author: "Copilot" });
  const waits: number[] = [];
  const sleep = async (ms: number) => void waits.push(ms);
  const { apiUrl, graphqlUrl, url: serverUrl, fullName: repository } = hub;
  const forge = githubForge(new GitHubClient({ token, repository, apiUrl, graphqlUrl, serverUrl, sleep, ...options }));
  return { hub, pull, forge, waits };
}

test("reads every page, of REST and of GraphQL", async () => {
  const { hub, pull, forge } = await connect();
  for (let index = 0; index < 250; index++) hub.comment(1, "writer", `Comment ${index}`);
  for (let index = 0; index < 120; index++) pull.linkedIssues.push(hub.openIssue().number);
  expect(await forge.comments(1)).toHaveLength(250);
  expect(await forge.linkedIssues(1)).toHaveLength(120);
  expect(hub.requests).toHaveLength(5);
});

test.each([
  ["server errors", { status: 502, times: 2 }, [250, 750]],
  ["a cut connection", { drop: true }, [250]],
  ["retry-after", { status: 403, headers: { "retry-after": "7" } }, [7000]],
  ["a secondary limit", { status: 403, message: "You have exceeded a secondary rate limit" }, [60_000]],
])("a read waits out %s", async (_name, fault, expected) => {
  const { hub, forge, waits } = await connect();
  hub.fail(fault);
  expect(await forge.pull(1)).toMatchObject({ author: { login: "Copilot", bot: true }, fork: false });
  expect(waits).toEqual(expected);
});

test("a limit that lasts is reported at once, and is not taken for a missing resource", async () => {
  const { hub, forge, waits } = await connect();
  const reset = String(Math.floor(Date.now() / 1000) + 1790);
  hub.fail({ status: 403, headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset } });
  await expect(forge.self()).rejects.toMatchObject({ status: 429, fix: expect.stringContaining("30 min") });
  expect(waits).toEqual([]);
});

test("a comment is never sent twice after a server error or a time-out", async () => {
  const { hub, pull, forge } = await connect(JOB_TOKEN, { timeoutMs: 500 });
  hub.fail({ status: 502, lands: true });
  await expect(forge.postComment(1, "One")).rejects.toMatchObject({ mayHaveLanded: true });
  expect(pull.comments).toHaveLength(1);
  hub.beforeRequest = () => new Promise(() => {});
  await expect(forge.postComment(1, "Two")).rejects.toMatchObject({ mayHaveLanded: true, status: undefined });
  expect(hub.requests).toHaveLength(2);
});

test.each([
  [READ_TOKEN, "pull_requests: write"],
  ["expired", "wrong or has expired"],
])("a refusal of %s names the fix", async (token, fix) => {
  const { forge } = await connect(token);
  await expect(forge.addLabel(1, "needs-human")).rejects.toMatchObject({
    mayHaveLanded: false,
    fix: expect.stringContaining(fix),
  });
});

test.each([
  [JOB_TOKEN, "github-actions[bot]"],
  [STEER_TOKEN, "maintainer"],
])("%s knows that it is %s", async (token, login) => {
  expect(await (await connect(token)).forge.self()).toBe(login);
});

test("tells who edited a comment, and that one is gone", async () => {
  const { hub, pull, forge } = await connect();
  hub.editComment(hub.comment(1, "writer", "One"), "Two", "claude[bot]");
  const [comment] = await forge.comments(1);
  expect([comment.edited, await forge.lastEdit(comment)]).toEqual([true, { by: "claude[bot]", body: "Two" }]);
  pull.comments.length = 0;
  expect(await forge.lastEdit(comment)).toMatchObject({ by: "ghost" });
});

test("only write access counts, and labels with odd names come off", async () => {
  const { hub, pull, forge } = await connect();
  expect(await Promise.all(["maintainer", "writer", "triager", "Copilot"].map(forge.canWrite))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  hub.label(1, "needs: {human}/now");
  await forge.removeLabel(1, "needs: {human}/now");
  await forge.removeLabel(1, "absent");
  expect(pull.labels).toEqual([]);
});

test.each(["commits", "reviews", "timeline"] as const)("a 404 for the %s is not an empty list", async (list) => {
  const { hub, forge } = await connect();
  hub.fail({ status: 404 });
  const read = list === "timeline" ? forge.timeline(`${hub.fullName}#1`) : forge[list](1);
  await expect(read).rejects.toMatchObject({ status: 404, message: expect.stringContaining(list) });
});
