import { describe, expect, test } from "vitest";
import { account } from "../../src/demo/memory-forge.js";
import { NO_PLUGINS } from "../../src/plugins/host.js";
import { closedByBody } from "../../src/task/closing.js";
import { taskOfLabels } from "../../src/task/labels.js";
import { World } from "./world.js";

test("labels are read whatever their case and spacing, and globs keep theirs", () => {
  const labels = [
    "bug",
    " Validator : Custom : Unit ",
    "validator:custom:unit",
    "SCOPE: Src/**",
    "scope:",
    "Agent:Claude",
  ];
  expect(taskOfLabels(labels)).toEqual({ validators: ["custom:unit"], scope: ["Src/**"], agent: "claude" });
});

test.each([
  ["Closes #1, FIXES: #2\r\n- resolved other/lib#3.", ["acme/shop#1", "acme/shop#2", "other/lib#3"]],
  ["\uFEFF**Fix #1** and _fixed GH-2_, closes ACME/shop#1", ["ACME/shop#1", "acme/shop#2"]],
  ["Fixes https://git.example/acme/shop/issues/4, fixes https://else.example/acme/shop/issues/5", ["acme/shop#4"]],
  ["<!-- Fixes #1 -->\n`fixes #2`\n```\r\nfixes #3\r\n```\r\nfixes #4", ["acme/shop#4"]],
  ["See #1. Prefixes #2. Fixes #3a. Fixes #0. Fixes acme/..#4. Fixes\n#5", []],
])("%j closes %j", (body, issues) => {
  expect(closedByBody(body, { repository: "acme/shop", serverUrl: "https://git.example" })).toEqual(issues);
});

test("the task joins the labels of the pull request and its issues, the profile and the inputs", async () => {
  const policy = { agents: { copilot: { validators: ["custom:own"] } } };
  const world = new World({ policy, issue: ["scope:src", "validator:custom:a"], labels: ["scope:docs"] });
  world.pull.linked.push(`acme/shop#${world.hub.openIssue("Linked", ["scope:test"], "triage[bot]")}`);
  await world.run({ inputs: { validators: ["custom:b"], scope: ["lib"] } });
  expect(world.asked.task).toMatchObject({
    id: "acme/shop#2",
    validators: ["custom:a", "custom:b", "custom:own"],
    scope: ["docs", "src", "test", "lib"],
    scopeLimits: [],
    pullRequest: { closes: ["acme/shop#1", "acme/shop#3"] },
  });
});

test.each([
  ["Closes #99", "unreadable-issue"],
  [Array.from({ length: 51 }, (_, index) => `Closes #${index + 3}`).join("\n"), "too-many-issues"],
])("an issue that cannot be read is an error (%#)", async (body, code) => {
  const world = new World({ body });
  expect(await world.run()).toMatchObject({ steered: false, report: { verdict: "error", errors: [{ code }] } });
  expect(world.status).toContain("could not tell");
});

test.each(["Copilot", "github-actions[bot]"])("a label that %s put on the pull request only narrows", async (by) => {
  const world = new World({ issue: ["scope:src"] });
  world.hub.label(2, "scope:**", by);
  await world.run();
  expect(world.asked.task).toMatchObject({ scope: ["src"], scopeLimits: [["**"]] });
});

describe("after first sight", () => {
  const edit = (world: World, by: string, after: string) => {
    const before = world.pull.body;
    world.pull.body = after;
    return { edit: { by: account(by), before, after } };
  };
  const relink = (world: World, by: string) => edit(world, by, `Closes #${world.hub.openIssue("Wide", ["scope:**"])}`);
  const FROZEN = { scope: ["src"], validators: ["custom:a"] };
  const CHANGES: [string, (world: World, by: string) => unknown, object][] = [
    ["drops the link", (world, by) => edit(world, by, ""), { scope: [], validators: [] }],
    ["links a wider issue", relink, { scope: ["**"], validators: [] }],
    ["widens the pull request", (world, by) => world.hub.label(2, "scope:docs", by), { scope: ["docs", "src"] }],
    ["widens the issue", (world, by) => world.hub.label(1, "scope:docs", by), { scope: ["docs", "src"] }],
    ["removes the scope", (world, by) => world.hub.unlabel(1, "scope:src", by), { scope: [] }],
    ["removes a validator", (world, by) => world.hub.unlabel(1, "validator:custom:a", by), { validators: [] }],
  ];

  async function changed(change: (typeof CHANGES)[number][1], by: string, options = {}) {
    const world = new World({
      author: "dev",
      headRef: "claude/a",
      issue: ["scope:src", "validator:custom:a"],
      ...options,
    });
    world.hub.writers.add("dev");
    await world.run();
    const { report } = await world.run({ ...(change(world, by) as object) });
    await world.run();
    return { task: world.asked.task, notices: report.notices ?? [] };
  }

  test.each(CHANGES)("whoever %s loosens the task only if they are a maintainer", async (_name, change, loosened) => {
    for (const by of ["claude[bot]", "dev", "reader"]) {
      const { task, notices } = await changed(change, by);
      expect(task).toMatchObject(FROZEN);
      expect(notices).toContainEqual(expect.objectContaining({ code: "task-frozen" }));
    }
    expect((await changed(change, "maintainer")).task).toMatchObject(loosened);
    expect((await changed(change, "dev", { headRef: "own-work" })).task).toMatchObject(loosened);
    expect((await changed(change, "dev", { policy: { waivers: { by: "writer" } } })).task).toMatchObject(loosened);
  });

  test("a maintainer's unrelated edit does not bless the agent's", async () => {
    const typo = (world: World) => edit(world, "claude[bot]", "Teh cart") && edit(world, "maintainer", "The cart");
    expect((await changed(typo, "")).task).toMatchObject(FROZEN);
  });

  test("a deleted issue keeps its say", async () => {
    expect((await changed((world) => void world.hub.issues.delete(1), "")).task).toMatchObject(FROZEN);
  });

  test("the agent cannot widen its own first label, and may take back a later one", async () => {
    const world = new World();
    world.hub.label(2, "scope:src", "Copilot");
    await world.run();
    world.hub.unlabel(2, "scope:src", "Copilot");
    world.hub.label(2, "scope:docs", "Copilot");
    await world.run();
    expect(world.asked.task.scopeLimits).toEqual([["docs"], ["src"]]);
    world.hub.unlabel(2, "scope:docs", "Copilot");
    await world.run();
    expect(world.asked.task.scopeLimits).toEqual([["src"]]);
  });

  test("a plugin's task source follows its tracker, and not the author's rewording", async () => {
    const world = new World();
    const tickets = { "Do the work": { scope: ["src"], validators: ["custom:a"], config: { key: 1 } } };
    const read = async ({ title }) => tickets[title] ?? {};
    world.gate.plugins = { ...NO_PLUGINS, taskSources: [{ id: "acme:jira", read } as never] };
    await world.run();
    tickets["Do the work"].scope = ["src", "docs"];
    await world.run();
    expect(world.asked.task.config).toEqual({ key: 1 });
    world.pull.title = "No ticket";
    await world.run();
    expect(world.asked.task).toMatchObject({ scopeLimits: [["src", "docs"]], validators: ["custom:a"] });
  });
});
