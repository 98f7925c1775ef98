import { expect, test } from "vitest";
import { runValidator } from "../../../src/testing/tester.js";
import reviews from "../../../validators/external/reviews.js";
import { accessTo } from "../../support/github/access.js";
import { startGitHub } from "../../support/github/index.js";

async function setUp(clientOptions = {}) {
  const hub = await startGitHub();
  const pull = hub.openPull({ author: "writer" });
  const thread = (author: string, more = {}) =>
    hub.reviewComment(1, { author, body: "Rename this.", path: "a.ts", line: 4, ...more });
  const github = () => accessTo(hub, pull, clientOptions);
  const judge = async (options = {}) =>
    (await runValidator(reviews, { options, context: { github: github(), pullRequest: { author: "writer" } } }))
      .findings;
  return { hub, thread, judge, github: github() };
}

test("a request for changes is the agent's to make, and once it has pushed the reviewer's to lift", async () => {
  const { hub, judge } = await setUp();
  hub.review(1, "maintainer", "CHANGES_REQUESTED", { body: "Handle the empty cart" });
  hub.review(1, "maintainer", "COMMENTED");
  const message = 'maintainer requested changes: "Handle the empty cart". Make them and push.';
  expect(await judge()).toEqual([{ rule: "changes-requested", message }]);
  hub.push(1, "c".repeat(40));
  expect(await judge()).toMatchObject([{ level: "review" }]);
  hub.review(1, "maintainer", "APPROVED");
  expect(await judge()).toEqual([]);
});

test("a dismissed review asks for nothing", async () => {
  const { hub, judge } = await setUp();
  hub.review(1, "maintainer", "CHANGES_REQUESTED");
  hub.review(1, "maintainer", "DISMISSED");
  expect(await judge()).toEqual([]);
});

test("finds unresolved threads on every page", async () => {
  const { thread, judge } = await setUp();
  for (let index = 0; index < 120; index++) thread("maintainer", { resolved: true });
  thread("maintainer");
  thread("maintainer", { outdated: true });
  thread("writer", { replyTo: thread("maintainer").id });
  expect((await judge())?.map(({ path, line, level }) => [path, line, level])).toEqual([
    ["a.ts", 4, undefined],
    ["a.ts", undefined, "review"],
    ["a.ts", 4, "review"],
  ]);
});

test("strangers, the author and the gate's own suggestions do not count, but a listed bot does", async () => {
  const { hub, thread, judge } = await setUp();
  hub.review(1, "stranger", "CHANGES_REQUESTED");
  for (const author of ["stranger", "triager", "writer", "reviewer[bot]"]) thread(author);
  thread("maintainer", { body: "<!-- steergate:suggestion v1 abc -->\nFix" });
  expect(await judge()).toEqual([]);
  expect(await judge({ reviewers: ["Reviewer"] })).toMatchObject([
    { message: expect.stringMatching(/^reviewer\[bot\] wrote/) },
  ]);
});

test("with no GraphQL, threads are an error until they are switched off", async () => {
  const { judge } = await setUp({ graphqlUrl: "" });
  await expect(judge()).rejects.toMatchObject({ code: "no-graphql" });
  expect(await judge({ threads: false })).toEqual([]);
});

test("a validator's own request stays inside the repository", async () => {
  const { hub, github } = await setUp();
  expect(await github.get("/pulls/1")).toMatchObject({ number: 1 });
  expect(await github.get("pulls/9")).toBeUndefined();
  for (const path of ["../other/pulls/1", "%2e%2e/other", `${hub.apiUrl}/user`]) {
    await expect(github.get(path)).rejects.toMatchObject({ code: "bad-path" });
  }
  expect(hub.requests).toHaveLength(2);
});
