import { describe, expect, test } from "vitest";
import type { WorkflowRun } from "../../src/model/forge.js";
import { scriptedReport, WORKFLOW, World, type WorldOptions } from "./world.js";

function addRun({ hub, pull }: World, given: Partial<WorkflowRun> = {}) {
  const run = {
    id: hub.runs.length + 1,
    workflow: WORKFLOW,
    head: pull.head,
    state: "finished" as const,
    attempt: 1,
    ...given,
  };
  hub.runs.push(run);
  return run;
}

async function judged(options?: WorldOptions) {
  const world = new World(options);
  await world.run();
  return { world, run: addRun(world) };
}

const COMMENT = { kind: "comment", pull: 2 } as const;

describe("re-runs the gate", () => {
  test.each([
    ["maintainer", "/steergate waive custom:unit fine", 2],
    ["maintainer", "Nice work", 1],
    ["reader", "/steergate retry", 1],
    ["Copilot", "/steergate retry", 1],
  ])("after %s says %j: attempt %i", async (by, words, attempt) => {
    const { world, run } = await judged();
    const other = addRun(world, { workflow: "ci.yml" });
    world.say(by, words);
    expect((await world.refresh(COMMENT)).warnings).toEqual([]);
    expect([run.attempt, other.attempt]).toEqual([attempt, 1]);
  });

  test("once for several gates, and not again for a command that they have seen", async () => {
    const { world, run } = await judged();
    await world.run({ name: "org" });
    world.say("maintainer", "/steergate pause");
    expect((await world.refresh(COMMENT)).done).toHaveLength(1);
    await world.run();
    await world.run({ name: "org" });
    run.state = "finished";
    expect(await world.refresh()).toEqual({ done: [], warnings: [] });
  });

  test("when the run in progress has finished, and says so if it never does", async () => {
    const { world, run } = await judged();
    Object.assign(run, { state: "running" });
    world.say("maintainer", "/steergate retry");
    expect((await world.refresh(COMMENT)).warnings).toEqual([expect.stringContaining("Re-run it by hand")]);
    world.hub.clock.sleep = async () => void Object.assign(run, { state: "finished" });
    await world.refresh(COMMENT);
    expect(run.attempt).toBe(2);
  });

  test.each([
    [1, "scope:docs", 2],
    [1, "bug", 1],
    [9, "scope:docs", 1],
  ])("after issue %i gets %s: attempt %i", async (issue, label, attempt) => {
    const { world, run } = await judged();
    world.pull.body = "";
    await world.refresh({ kind: "issue-label", issue, label });
    expect(run.attempt).toBe(attempt);
  });

  test("for a steer that was held back, once the agent has finished", async () => {
    const world = new World();
    world.hub.event(2, "copilot_work_started", "dev");
    await world.run();
    const run = addRun(world);
    await world.refresh();
    expect(run.attempt).toBe(1);
    world.hub.event(2, "copilot_work_finished", "dev");
    await world.refresh();
    expect(run.attempt).toBe(2);
  });

  test("for a head that was never judged, but not for ever", async () => {
    const world = new World();
    const run = addRun(world, { attempt: 7 });
    expect((await world.refresh()).done).toEqual([expect.stringContaining("re-ran")]);
    run.state = "finished";
    expect((await world.refresh()).done).toEqual([expect.stringContaining("ran 8 times")]);
  });
});

describe("hands off", () => {
  test("a steer that nobody picked up, once, with the likely cause", async () => {
    const { world } = await judged();
    world.hub.event(2, "mentioned", "Copilot");
    world.wait(29);
    expect((await world.refresh()).done).toEqual([]);
    world.wait(2);
    await world.refresh();
    await world.refresh();
    expect(world.posted("handoff")).toMatchObject([
      { body: expect.stringMatching(/not picked up.*steerer.*Copilot seat/) },
    ]);
    await world.run();
    expect(world.status).toContain("A person must take over");
  });

  test.each([
    ["a reaction", (world: World) => Object.assign(world.posted("steer")[0], { eyes: 1 })],
    ["a timeline event", (world: World) => world.hub.event(2, "copilot_work_started", "steerer")],
    ["a comment", (world: World) => world.say("Copilot", "On it.")],
  ])("after %s, only when no push follows for two hours", async (_name, acknowledge) => {
    const { world } = await judged();
    acknowledge(world);
    world.wait(110);
    expect((await world.refresh()).done).toEqual([]);
    world.wait(11);
    expect((await world.refresh()).done).toEqual([expect.stringContaining("nothing was pushed")]);
  });

  test("nothing once the failure was waived or steering is paused", async () => {
    for (const command of ["waive custom:unit fine", "pause"]) {
      const { world } = await judged();
      world.say("maintainer", `/steergate ${command}`);
      await world.run();
      world.wait(500);
      expect((await world.refresh()).done).toEqual([]);
    }
  });

  test("a push whose run waits for approval", async () => {
    const { world } = await judged();
    addRun(world.push({}), { state: "awaiting-approval" });
    world.wait(31);
    expect((await world.refresh()).done).toEqual([expect.stringContaining("waits for approval")]);
  });

  test("at once when the agent says that it cannot", async () => {
    const { world } = await judged();
    world.say("Copilot", "Cannot fix: ask @maintainer");
    await world.refresh(COMMENT);
    expect(world.posted("handoff")[0].body).toMatch(/cannot do this.*ask @\u2060maintainer/);
  });
});

test("publishes a fork's report for its own head only, and steers nobody", async () => {
  const world = new World({ fork: true });
  const { head } = world.pull;
  const task = { id: "", author: "agent" as const, validators: [], scope: [] };
  const publish = (of: string) =>
    world.refresh({
      kind: "workflow-run",
      head,
      workflow: WORKFLOW,
      report: scriptedReport(of, { failing: ["a"] }, { task }),
    });
  expect((await publish("other")).warnings).toEqual([expect.stringContaining("another commit")]);
  await publish(head);
  expect(world.pull.comments).toMatchObject([{ body: expect.stringContaining("Mend a.") }]);
  world.say("maintainer", "/steergate waive custom:unit fine");
  expect((await world.run({ readOnly: true })).report.verdict).toBe("pass");
});
