import { expect, test } from "vitest";
import { issueTask } from "../../src/hook/issue-task.js";
import { localTask } from "../../src/hook/task.js";
import { steergate } from "../support/cli.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { JOB_TOKEN, startGitHub } from "../support/github/index.js";
import { TestRepo } from "../support/repo.js";
import { agentIn } from "./agent.js";

const repo = TestRepo.create();
repo.git("remote", "add", "origin", "git@git.example.invalid:acme/shop.git");

async function withIssue(labels: string[]) {
  const hub = await startGitHub();
  hub.openIssue({ title: "Fix the cart", labels });
  return cleanEnv({ GITHUB_API_URL: hub.apiUrl, GH_TOKEN: JOB_TOKEN });
}

test("an issue's labels set the task of a running session, until it is cleared", async () => {
  const env = await withIssue(["bug", "Scope: src/**", "validator: Boundary:Size"]);
  const agent = agentIn(repo);
  expect((await agent.write("docs/a.md")).deny).toBeUndefined();
  const { stdout } = await steergate(["task", "1"], { cwd: repo.dir, env });
  expect(stdout).toMatch(/acme\/shop#1 Fix the cart\n.*src\/\*\*\n.*boundary:size/);
  expect((await agent.write("docs/a.md")).deny).toContain("inside src/**");
  await steergate(["task", "--clear"], { cwd: repo.dir });
  expect((await agent.write("docs/a.md")).deny).toBeUndefined();
});

test.each(["#1", "acme/shop#1", "https://git.example.invalid/acme/shop/issues/1#issuecomment-5"])(
  "%s names an issue",
  async (typed) => {
    expect(await issueTask(typed, repo.dir, await withIssue(["scope:web"]))).toMatchObject({
      id: "acme/shop#1",
      scope: ["web"],
    });
  },
);

test.each([
  ["cart", {}, "not an issue"],
  ["2", {}, "does not exist"],
  ["1", { GH_TOKEN: "" }, "takes a token"],
  ["1", {}, "A label of acme/shop#1"],
])("issue %s with %j is refused: %s", async (typed, more, cause) => {
  await expect(issueTask(typed, repo.dir, { ...(await withIssue(["validator:no id"])), ...more })).rejects.toThrow(
    cause,
  );
});

test("the variables are lists, whose globs may hold commas", () => {
  const env = { STEERGATE_SCOPE: " src/*.{ts,tsx} , docs,", STEERGATE_VALIDATORS: "a:b,c:d" };
  expect(localTask(tempFolder(), env)).toMatchObject({ scope: ["src/*.{ts,tsx}", "docs"], validators: ["a:b", "c:d"] });
});
