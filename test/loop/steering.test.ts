import { describe, expect, test } from "vitest";
import { account } from "../../src/demo/memory-forge.js";
import { ForgeError } from "../../src/model/forge.js";
import { World } from "./world.js";

const TRAILER = "Work\n\nCo-Authored-By: Claude <noreply@anthropic.com>";
const firstLine = ({ body }) => body.split("\n")[1];

describe("who is steered", () => {
  test.each([
    [{ author: "Copilot" }, "@copilot "],
    [{ author: "copilot-swe-agent[bot]" }, "@copilot "],
    [{ author: "dev", headRef: "claude/cart" }, "@claude "],
    [{ author: "dev", headRef: "codex/cart" }, "@codex fix "],
    [{ author: "devin-ai-integration[bot]" }, "Devin: "],
    [{ author: "openhands-ai[bot]" }, "@openhands "],
    [{ author: "dev", labels: ["Agent: Claude"] }, "@claude "],
    [{ author: "dev", issue: ["agent:codex"] }, "@codex "],
    [{ author: "Copilot", issue: ["agent:codex"] }, "@copilot "],
    [{ author: "Copilot", labels: ["agent:claude"] }, "@claude "],
    [{ author: "rig[bot]", policy: { agents: { rig: { logins: ["rig[bot]"], mention: "/rig" } } } }, "/rig "],
  ])("%j is addressed as %s", async (options, mention) => {
    const world = new World(options);
    expect(await world.run()).toMatchObject({ steered: true, attempt: 1 });
    const [steer] = world.pull.comments;
    expect(steer.author.login).toBe("steerer");
    expect(firstLine(steer)).toMatch(new RegExp(`^${mention}.*attempt 1 of 30`));
  });

  test.each([
    ["a person", { author: "dev" }, "human", "Fix the failing check"],
    ["a dependency bot", { author: "dependabot[bot]", labels: ["agent:claude"] }, "human", "Fix the failing check"],
    ["a fork", { fork: true }, "agent", "forks are never steered"],
    ["a closed pull request", { open: false }, "agent", "is closed"],
    ["an agent with no profile", { author: "dev", labels: ["agent:constructor"] }, "agent", "no profile is named"],
    ["findings for review", { content: { doubtful: ["a"] } }, "agent", "A maintainer must accept"],
    ["an error", { content: { broken: true } }, "agent", "could not tell"],
  ])("not %s", async (_name, options, author, said) => {
    const world = new World(options);
    expect(await world.run()).toMatchObject({ steered: false, attempt: 0 });
    expect(world.asked.task.author).toBe(author);
    expect(world.pull.comments).toMatchObject([{ body: expect.stringContaining(said) }]);
  });

  test("a co-author trailer sets the levels for good, and steers nobody", async () => {
    const world = new World({ author: "dev" }).push({ failing: ["a"] }, { message: TRAILER });
    expect(await world.run()).toMatchObject({ steered: false, next: expect.stringContaining("agent:claude") });
    await world.push({ failing: ["a"] }, { force: true }).run();
    expect(world.asked.task).toMatchObject({ author: "agent", agent: "claude" });
  });

  test("a failure is sent even when another check could not run", async () => {
    const world = new World({ content: { failing: ["a"], broken: true } });
    expect(await world.run()).toMatchObject({ steered: true, report: { verdict: "error" } });
    expect(world.posted("steer")[0].body).not.toContain("crashed");
  });

  test("with no steer-token, the status comment says which token to add", async () => {
    const world = new World();
    expect(await world.run({ steerForge: undefined })).toMatchObject({ steered: false, attempt: 0 });
    expect(world.status).toMatch(/no `steer-token`.*Copilot seat/);
    expect((await world.run()).steered).toBe(true);
  });

  test("an agent that obeys the job's token needs no other", async () => {
    const world = new World({ policy: { agents: { copilot: { obeys: "token" } } } });
    expect(await world.run({ steerForge: undefined })).toMatchObject({ steered: true, warnings: [] });
  });
});

describe("when", () => {
  test("once a head, however often it is run, with one status comment", async () => {
    const world = new World();
    await world.run();
    expect(await world.run()).toMatchObject({ steered: false, attempt: 1 });
    expect(await world.run({ steerForge: world.hub.forge("successor") })).toMatchObject({ steered: false, attempt: 1 });
    expect(world.pull.comments).toHaveLength(2);
  });

  test("each gate keeps its own count", async () => {
    const world = new World();
    await world.run();
    expect(await world.run({ name: "apps/web shop" })).toMatchObject({ steered: true, attempt: 1 });
    expect(await world.run({ name: "apps/web shop" })).toMatchObject({ steered: false, attempt: 1 });
    expect(world.posted("status")).toHaveLength(2);
  });

  test("a run whose head has moved, and a read-only run, write nothing", async () => {
    const world = new World();
    const { head } = world.pull;
    expect((await world.run({ readOnly: true })).report.verdict).toBe("fail");
    expect((await world.push({}).run({ head })).report.verdict).toBe("fail");
    expect(world.pull.comments).toEqual([]);
  });

  test("not after a person's push, on any later run of it, until the agent pushes or a person asks", async () => {
    const world = new World().push({ failing: ["a"] });
    expect((await world.run({ pushedBy: account("maintainer") })).next).toContain("a person pushed");
    expect((await world.run()).steered).toBe(false);
    world.say("maintainer", "/steergate retry");
    expect((await world.run()).steered).toBe(true);
    expect((await world.attempts({ failing: ["b"] }))[0].steered).toBe(true);
  });

  test("an agent that pushes as the author is told from the author by its trailer", async () => {
    const world = new World({ author: "dev", headRef: "claude/cart" }).push({ failing: ["a"] }, { message: TRAILER });
    expect((await world.run({ pushedBy: account("dev") })).steered).toBe(true);
    expect((await world.attempts({ failing: ["b"] }))[0].next).toContain("a person pushed");
  });

  test("not after another person's commit, when the event names no pusher", async () => {
    const world = new World({ author: "dev", headRef: "codex/cart" });
    expect((await world.run()).steered).toBe(true);
    expect((await world.push({ failing: ["b"] }, { by: "maintainer" }).run()).next).toContain("a person pushed");
  });

  test("not while Copilot works, nor on its empty first commit", async () => {
    const world = new World({ content: { failing: ["empty"], paths: [] } });
    expect((await world.run()).next).toContain("still working");
    world.hub.event(2, "copilot_work_started", "dev");
    expect((await world.attempts({ failing: ["a"] }))[0].next).toContain("still working");
    world.hub.event(2, "copilot_work_finished", "dev");
    expect((await world.run()).steered).toBe(true);
  });

  test("what Copilot rewrites while it works is no evasion, but what it was told about is", async () => {
    const world = new World({ content: { failing: ["told"] } });
    await world.run();
    world.hub.event(2, "copilot_work_started", "dev");
    await world.attempts({ failing: ["draft"], hidden: ["told"] }, { failing: ["draft", "more"], hidden: ["told"] });
    world.hub.event(2, "copilot_work_finished", "dev");
    const [{ report }] = await world.attempts({ hidden: ["told", "draft"] });
    expect(report.results).toMatchObject([{ id: "regression:evasion", findings: [{ path: "told" }] }]);
  });

  test("a session that never reports its end is over after an hour", async () => {
    const world = new World();
    world.hub.event(2, "copilot_work_started", "dev");
    world.wait(61);
    expect((await world.run()).steered).toBe(true);
  });

  test.each(["cursor[bot]", "google-labs-jules[bot]"])("%s gets its own turn first", async (author) => {
    const world = new World({ author });
    expect((await world.run()).next).toContain("retries failed checks by itself");
    world.wait(31);
    expect((await world.run()).steered).toBe(true);
  });
});

describe("by dispatch", () => {
  const policy = (delivery) => ({ agents: { copilot: { delivery, workflow: "fix.yml" } } });

  test.each([
    ["repository_dispatch", { eventType: "steergate-steer" }],
    ["workflow_dispatch", { workflow: "fix.yml", ref: "main" }],
  ])("%s needs no steer-token, and its record mentions nobody", async (kind, target) => {
    const world = new World({ policy: policy(kind) });
    await world.run({ steerForge: undefined });
    await world.run({ steerForge: undefined });
    const payload = {
      pull_request: "2",
      head_sha: world.pull.head,
      attempt: "1",
      prompt: expect.stringContaining("Mend a."),
    };
    expect(world.hub.dispatches).toMatchObject([{ kind, ...target, payload }]);
    expect(world.posted("steer")[0].body).not.toContain("@copilot");
  });

  test.each([
    ["that was refused is sent by the next run", 403, 1],
    ["that may have landed is not repeated", 502, 0],
  ])("one %s", async (_name, status, sent) => {
    const world = new World({ policy: policy("workflow_dispatch") });
    const dispatch = () => Promise.reject(new ForgeError("No.", "Mend it.", status, status >= 500));
    expect((await world.run({ forge: { ...world.hub.forge(), dispatch } })).warnings).toHaveLength(1);
    await world.run();
    await world.run();
    expect(world.hub.dispatches).toHaveLength(sent);
    expect(world.posted("steer")).toHaveLength(1);
  });
});

describe("remembering", () => {
  test("an evasion shows after a force-push and the loss of the status comment, and on a re-run", async () => {
    const world = new World({ content: { failing: ["a", "b"] } });
    await world.run();
    world.remove(world.posted("status"));
    world.push({ hidden: ["a"] }, { force: true });
    for (const { report } of [await world.run(), await world.run()]) {
      expect(report.results).toMatchObject([{ id: "regression:evasion", status: "fail" }]);
    }
    expect(world.status).toMatch(/\| 1 \| .* fail \| `custom:unit` \| +\|\n\| 2 \| .* \| 1 fixed, \*\*1 evaded\*\* \|/);
    expect(world.status).toContain("28 of 30 attempts left");
  });

  test("running an evading head again, once the failure is forgotten, does not turn it green", async () => {
    const world = new World();
    await world.run();
    await world.attempts({ hidden: ["a"] });
    const { head } = world.pull;
    await world.attempts({}, {});
    expect((await world.run({ head })).report).toMatchObject({ verdict: "error", errors: [{ code: "superseded" }] });
  });

  test("a run that could not read its task does not wipe the memory", async () => {
    const world = new World();
    await world.run();
    world.pull.body = "Closes #1, closes #99";
    expect((await world.attempts({ hidden: ["a"] }))[0].report.errors).toMatchObject([{ code: "unreadable-issue" }]);
    world.pull.body = "Closes #1";
    expect((await world.attempts({ hidden: ["a"] }))[0].report.verdict).toBe("fail");
  });

  test("a damaged status comment is rebuilt from the steers", async () => {
    const world = new World();
    await world.run();
    world.posted("status")[0].body = "<!-- steergate:v1 status gate=default AAAA -->\n";
    expect((await world.attempts({ hidden: ["a"] }))[0]).toMatchObject({ attempt: 2, report: { verdict: "fail" } });
    expect(world.posted("status")).toHaveLength(1);
  });

  test("a flood of findings and attempts still fits in a comment", async () => {
    const world = new World({ policy: { automation: { maxStalledAttempts: 30 } } });
    const flood = () => ({
      doubtful: Array.from({ length: 3000 }, () => `src/${crypto.randomUUID()}/${crypto.randomUUID()}.ts`),
    });
    for (let round = 0; round < 3; round++) {
      await world.attempts(flood());
      world.say("maintainer", "/steergate waive contract:no-stubs generated code");
    }
    await world.run();
    expect(world.status.length).toBeLessThan(65_536);
    expect(world.asked.task.waivers).toHaveLength(3);
  });
});
