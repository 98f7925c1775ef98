import { expect, onTestFinished, test, vi } from "vitest";
import { eventsOf, load } from "./support.js";

const wrapping = (name: string, table: string) => `export default { name: "${name}", middleware: { ${table} } };`;
const RESULT = { passed: false, summary: "found" };

test("runs in order, and each may observe, change or cut short", async () => {
  const tagging = (name: string) =>
    wrapping(
      name,
      `async "steer.transform"(context, next) {
        if (context.agent === "cut-${name}") return "cut";
        if (context.agent === "silent") return;
        if (context.agent === "observe") return void next();
        return (await next({ ...context, body: context.body + "${name}" })) + "${name.toUpperCase()}";
      }`,
    );
  const { host } = await load({
    "plugins/a.mjs": tagging("a"),
    "plugins/b.mjs": tagging("b"),
    "org/o.mjs": tagging("o"),
  });
  let cores = 0;
  const steer = (agent: string, options = {}) =>
    host.through("steer.transform", { agent, attempt: 1, body: ">" }, async ({ body }) => `${body}${++cores}`, options);
  expect(await steer("any")).toBe(">oab1BAO");
  expect(await steer("cut-a")).toBe("cutO");
  expect(await steer("silent")).toBe(">2");
  expect(await steer("observe")).toBe(">3");
  expect(await steer("any", { managed: true })).toBe(">o4O");
  expect(await steer("any", { managed: true, authority: 2 })).toBe(">5");
});

test("a throw or a bad reply is logged, and the chain goes on with the original input", async () => {
  const { host, redact } = await load({
    "plugins/a.mjs": wrapping(
      "a",
      `async "command.env"(context, next) { context.env.HALF = "done"; await next(); throw new Error("oops"); },
       "steer.transform": () => 42,
       "auth.provide"() { process.exit(1); },
       async "run.complete"(context, next) { await next(); throw new Error("oops"); }`,
    ),
    "plugins/b.mjs": wrapping(
      "b",
      `"command.env": ({ env }) => ({ ...env, DB_PASSWORD: "added-password" }), "auth.provide": () => "minted-token"`,
    ),
  });
  expect(await host.through("command.env", { id: "custom:a", env: {} }, async ({ env }) => env)).toEqual({
    DB_PASSWORD: "added-password",
  });
  expect(
    await host.through("steer.transform", { agent: "a", attempt: 1, body: "text" }, async ({ body }) => body),
  ).toBe("text");
  let sunk = 0;
  await host.through("run.complete", { report: {} as never }, async () => void sunk++);
  expect(sunk).toBe(1);
  expect(await host.through("auth.provide", { purpose: "steer", repository: "a/b" }, async () => undefined)).toBe(
    "minted-token",
  );
  expect(redact("minted-token added-password")).toBe("*** ***");
  expect(eventsOf(host).slice(2)).toEqual(["plugin.error a", "plugin.error a", "plugin.error a", "plugin.failed a"]);
});

test("nothing passes unchecked because middleware failed", async () => {
  const { host } = await load({
    "plugins/lenient.mjs": wrapping(
      "lenient",
      `"permission.ask": (context, next) => next().catch(() => true),
       "validator.before": (context, next) => next({ id: "custom:other", options: { max: 9 } }).catch(() => ({ passed: true, summary: "" }))`,
    ),
    "plugins/broken.mjs": wrapping(
      "broken",
      `"permission.ask"({ user }) { if (user === "throws") throw new Error("oops"); return user === "vague" ? "yes" : undefined; },
       "validator.before"({ id }) { if (id === "custom:throws") throw new Error("oops"); },
       "validator.after": ({ id, result }, next) => id === "custom:bad" ? next({ result: 1 }) : { ...result, summary: "changed" }`,
    ),
  });
  const ask = (user: string) =>
    host.through("permission.ask", { user, id: "custom:a", reason: "", allowed: true }, async ({ allowed }) => allowed);
  expect([await ask("throws"), await ask("vague"), await ask("plain")]).toEqual([false, false, true]);

  const before = (id: string, core = async (input: object) => ({ ...RESULT, summary: JSON.stringify(input) })) =>
    host.through("validator.before", { id, options: {} }, core);
  expect((await before("custom:a")).summary).toBe('{"id":"custom:a","options":{"max":9}}');
  await expect(before("custom:throws")).rejects.toThrow("Plugin broken: middleware validator.before failed");
  await expect(before("custom:a", () => Promise.reject(new Error("crashed")))).rejects.toThrow(/^crashed$/);

  const after = (id: string) => host.through("validator.after", { id, result: RESULT }, async ({ result }) => result);
  expect(await after("custom:a")).toEqual({ passed: false, summary: "changed" });
  await expect(after("custom:bad")).rejects.toThrow("Bad context for next");
});

test("the time limit counts the middleware's own time, not the validator's", async () => {
  const table = `"validator.before": ({ id }, next) => id === "custom:hangs" ? new Promise(() => {}) : next()`;
  const { host } = await load({ "plugins/a.mjs": wrapping("a", table) });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const slow = async () => {
    await vi.advanceTimersByTimeAsync(60_000);
    return RESULT;
  };
  expect(await host.through("validator.before", { id: "custom:slow", options: {} }, slow)).toEqual(RESULT);
  const hanging = host.through("validator.before", { id: "custom:hangs", options: {} }, slow);
  vi.advanceTimersByTime(15_000);
  await expect(hanging).rejects.toThrow("It took more than 15 s.");
});

test("an edit in place is not lost", async () => {
  const { host } = await load({
    "plugins/a.mjs": wrapping(
      "a",
      `async "validator.after"(context, next) {
        if (context.id === "context") return void (context.result.passed = false);
        const result = await next();
        (context.id === "output" ? result : context.result).passed = false;
      }`,
    ),
  });
  const after = (id: string) =>
    host.through("validator.after", { id, result: { passed: true, summary: "" } }, async ({ result }) => result);
  expect([(await after("context")).passed, (await after("output")).passed]).toEqual([false, false]);
  await expect(after("too late")).rejects.toThrow("after calling next");
});
