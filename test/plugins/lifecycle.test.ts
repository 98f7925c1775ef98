import { expect, test } from "vitest";
import { eventsOf, load, run, SECRET, validating } from "./support.js";

const PASS = 'return { passed: true, summary: "fine" };';

test("starts managed plugins first, and disposes in reverse", async () => {
  const noting = (name: string) =>
    `let log; export default { name: "${name}", init(c) { log = c.log; log.info("init " + c.workspaceRoot) }, dispose() { log.info("bye") } };`;
  const { host, logged } = await load({ "plugins/a.mjs": noting("a"), "org/b.mjs": noting("b") });
  await host.dispose();
  expect(eventsOf(host)).toEqual(["plugin.loaded b", "plugin.loaded a", "plugin.disposed a", "plugin.disposed b"]);
  expect(logged.filter((line) => line.startsWith("info"))).toEqual([
    "info b: init /workspace",
    "info a: init /workspace",
    "info a: bye",
    "info b: bye",
  ]);
  expect(logged).toContain("debug plugin.disposed b");
});

test("a plugin sees only the variables that it declared, and its output is captured, redacted and capped", async () => {
  const body = `console.log("::error::x\\n::error::" + process.env.KEY);
    for (let i = 0; i < 20000; i++) console.error("noise");
    return { passed: true, summary: Object.keys(process.env).join() };`;
  const env = { KEY: SECRET, OTHER: "1", PATH: "/bin" };
  const { host, logged } = await load({ "plugins/a.mjs": validating("a", body, 'env: ["KEY", "UNSET"],') }, { env });
  expect((await run(host, "custom:a")).summary).toBe("KEY");
  expect(logged).toContain("debug a: ::error::x\n: :error::***");
  expect(logged.length).toBeLessThan(10_010);
  expect(logged.at(-1)).toContain("printed too much");
});

test("one that exits, crashes or loops is disabled and named, and the rest carry on", async () => {
  const { host } = await load({
    "plugins/exits.mjs": validating("exits", "process.exit(3);"),
    "plugins/crashes.mjs": validating(
      "crashes",
      'await new Promise(() => setTimeout(() => { throw new Error("late") }));',
    ),
    "plugins/loops.mjs": validating("loops", "for (;;);"),
    "plugins/unready.mjs": validating("unready", PASS, `init() { throw new Error("no ${SECRET}") },`),
    "plugins/fine.mjs": validating("fine", PASS),
  });
  await expect(run(host, "custom:exits")).rejects.toThrow("Plugin exits is disabled. It called process.exit(3).");
  await expect(run(host, "custom:crashes")).rejects.toThrow("Plugin crashes is disabled. plugins/crashes.mjs:1: late.");
  await expect(run(host, "custom:unready")).rejects.toThrow("init failed. plugins/unready.mjs:1: no ***.");
  await expect(run(host, "custom:loops", { context: { signal: AbortSignal.timeout(50) } })).rejects.toThrow("timeout");
  await expect(run(host, "custom:loops")).rejects.toThrow("Plugin loops is disabled. It stopped answering");
  expect((await run(host, "custom:fine")).passed).toBe(true);
  await host.dispose();
  expect(host.failures).toEqual([]);
  expect(eventsOf(host).filter((event) => !event.includes("loaded"))).toEqual([
    "plugin.failed unready",
    "plugin.failed exits",
    "plugin.failed crashes",
    "plugin.failed loops",
    "plugin.disposed fine",
  ]);
});

test("one that never finishes loading, or exits while it loads, is a failure of the run", async () => {
  const stuck = await load({ "plugins/a.mjs": "for (;;);" }, { limitMs: 200 });
  expect(stuck.host.failures[0]?.message).toBe(
    "Plugin plugins/a.mjs is disabled. Loading failed. It took more than 0.2 s.",
  );
  const { host } = await load({ "plugins/a.mjs": "process.exit(0);" });
  expect(host.failures[0]?.message).toBe("Plugin plugins/a.mjs is disabled. It called process.exit(0).");
});

test("a throw or a bad result spoils only that call", async () => {
  const body = `const replies = { nothing() {}, falsy() { throw undefined }, live: () => ({ passed: true, summary: "", f() {} }),
    good: () => ({ passed: true, summary: "fine" }), waits: () => new Promise((done) => ctx.signal.onabort = done) };
    return replies[ctx.options.reply]();`;
  const { host } = await load({ "plugins/a.mjs": validating("a", body, 'dispose() { throw new Error("untidy") },') });
  const reply = (name: string, context = {}) => run(host, "custom:a", { options: { reply: name }, context });
  await expect(reply("nothing")).rejects.toThrow("The result is not valid");
  await expect(reply("falsy")).rejects.toThrow("Plugin a: validator custom:a failed. undefined.");
  await expect(reply("live")).rejects.toThrow("could not be cloned");
  await expect(reply("waits", { signal: AbortSignal.timeout(20) })).rejects.toThrow("timeout");
  expect((await reply("good")).passed).toBe(true);
  await host.dispose();
  expect(host.events.at(-2)).toMatchObject({ type: "plugin.error", message: expect.stringContaining("untidy") });
});

test("two plugins share neither a name nor, at one rank, an id", async () => {
  const { host } = await load({
    "plugins/a.mjs": validating("a", PASS),
    "plugins/b.mjs": validating("a", PASS).replace('name: "a"', 'name: "b"'),
    "plugins/c.mjs": 'export default { name: "org" };',
    "org/org.mjs": validating("a", PASS).replace('name: "a"', 'name: "org"'),
  });
  expect(host.validators.get("custom:a")?.map(({ plugin }) => plugin)).toEqual(["org", "a"]);
  expect(host.failures.map(({ message }) => message)).toEqual([
    "Plugin plugins/b.mjs is disabled. plugins/a.mjs defines custom:a too.",
    "Plugin plugins/c.mjs is disabled. org/org.mjs is named org too.",
  ]);
});
