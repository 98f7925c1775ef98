import { describe, expect, test } from "vitest";
import { World, type WorldOptions } from "./world.js";

const failing = (...attempts: string[]) => attempts.map((names) => ({ failing: [...names] }));
const automated = (automation: WorldOptions["policy"]["automation"], agents = {}) =>
  new World({ policy: { automation, agents } });

describe("hands over once", () => {
  const lines = (amount: number) => ({ output: "error\n".repeat(amount) });
  const saying = (output: string) => ({ output });
  test.each([
    ["at the cap", { maxValidationAttempts: 2 }, failing("a", "b", "c", "d"), 2, "limit of 2 attempts"],
    ["at once with a cap of 0", { maxValidationAttempts: 0 }, failing("a"), 0, "limit of 0"],
    ["after three steers with no progress", {}, failing("ab", "ab", "ab", "ab", "ab"), 3, "3 attempts in a row"],
    ["counting from the last progress", {}, failing("ab", "ab", "ab", "a", "a", "a", "a"), 6, "no progress"],
    ["when a command's output stops shrinking", {}, [9, 7, 5, 3, 3, 3, 3].map(lines), 6, "no progress"],
    ["later when a failure keeps changing its words", {}, [..."abcdefgh"].map(saying), 6, "6 attempts in a row"],
    ["on oscillation", {}, failing("a", "b", "a", "b"), 2, "back where attempt 1 was"],
    [
      "on a cost budget",
      { costPerAttempt: 0.1, budgets: { perPullRequest: { cost: 0.3 } } },
      failing("a", "b", "c", "d"),
      3,
      "cost budget of 0.3",
    ],
    ["on a daily budget", { budgets: { perDay: { attempts: 1 } } }, failing("a", "b"), 1, "this repository today"],
    ["on a monthly budget", { budgets: { perMonth: { cost: 2 } } }, failing("a", "b", "c"), 2, "this month"],
  ])("%s", async (_name, automation, contents, steers, why) => {
    const world = automated(automation);
    await world.attempts(...contents);
    await world.run();
    expect(world.posted("steer")).toHaveLength(steers);
    expect(world.posted("handoff")).toMatchObject([{ body: expect.stringContaining(why) }]);
    expect(world.status).toContain(why);
    expect(world.pull.labels).toEqual(["needs-human"]);
  });

  test("when the agent force-pushes back to a head that it was steered on", async () => {
    const world = new World();
    const { head } = world.pull;
    await world.run();
    await world.attempts({ failing: ["b"] });
    world.hub.push(world.pull, head, { force: true });
    expect(await world.run()).toMatchObject({ steered: false, next: expect.stringContaining("circles") });
  });

  test("with the policy's label and reviewers, at the agent's own lower cap", async () => {
    const world = automated(
      { handoff: { label: "stuck", reviewers: ["@lead", "acme/core", "copilot"] } },
      { copilot: { maxAttempts: 1 } },
    );
    await world.attempts(...failing("a", "b"));
    expect(world.pull).toMatchObject({ labels: ["stuck"], reviewers: ["lead", "acme/core"] });
  });
});

test("undoing an evasion, or failing again after a pass, is no oscillation", async () => {
  const world = new World();
  await world.attempts({ failing: ["a"] }, { hidden: ["a"] }, ...failing("a", "b", "", "a"));
  expect(world.posted("steer")).toHaveLength(5);
  expect(world.posted("handoff")).toEqual([]);
});

test("a budget counts the whole repository's steers in its period, and no forged ones", async () => {
  const world = automated({ budgets: { perDay: { attempts: 2 } } });
  await world.run();
  const [{ body }] = world.posted("steer");
  world.wait(24 * 60);
  world.hub.comment(1, "steerer", body);
  world.hub.comment(1, "reader", body);
  expect((await world.attempts(...failing("b", "c"))).map(({ steered }) => steered)).toEqual([true, false]);
});

test("passing, reopening, force-pushing and deleting comments do not reset the count", async () => {
  const world = automated({ maxValidationAttempts: 3 });
  await world.attempts(...failing("a", ""));
  world.pull.open = false;
  await world.run();
  world.pull.open = true;
  world.remove(world.posted("steer"));
  expect((await world.push({ failing: ["b"] }, { force: true }).run()).attempt).toBe(2);
  world.remove(world.posted("status"));
  expect((await world.attempts(...failing("c", "d"))).map(({ attempt, steered }) => [attempt, steered])).toEqual([
    [3, true],
    [3, false],
  ]);
  world.remove(world.posted("status"));
  await world.attempts(...failing("e"));
  expect(world.posted("handoff")).toHaveLength(1);
});

test.each([
  ["Copilot", "Cannot fix: the API is gone.", false, true],
  ["Copilot", "Tried.\n\n**Cannot fix:** the API is gone.", true, true],
  ["Copilot", "I’m unable to fix this without credentials.", false, true],
  ["Copilot", "Fixed, though I couldn't complete the e2e run.", true, false],
  ["Copilot", "> Cannot fix: say why\n\nOn it.", false, false],
  ["reader", "Cannot fix: says a bystander", false, false],
])("%s saying %j (pushed: %s) gives up: %s", async (by, words, pushed, givesUp) => {
  const world = new World();
  await world.run();
  world.say(by, words);
  await (pushed ? world.attempts({ failing: ["b"] }) : world.run());
  expect(world.posted("handoff")).toHaveLength(Number(givesUp));
});

test("retry buys one attempt past the cap, and takes the label off", async () => {
  const world = automated({ maxValidationAttempts: 1 });
  await world.attempts(...failing("a", "b"));
  world.say("maintainer", "/steergate retry");
  expect(await world.run()).toMatchObject({ steered: true, attempt: 2 });
  expect(world.pull.labels).toEqual([]);
  world.remove(world.posted("status"));
  expect((await world.run()).steered).toBe(false);
  expect((await world.attempts(...failing("c")))[0].steered).toBe(false);
  expect(world.posted("handoff")).toHaveLength(2);
});
