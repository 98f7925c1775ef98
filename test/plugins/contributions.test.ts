import { expect, test } from "vitest";
import { GateError } from "../../src/model/errors.js";
import { runPluginCommand } from "../../src/plugins/cli-commands.js";
import { load, PULL_REQUEST, run, SECRET } from "./support.js";

test("a validator's context crosses to the worker", async () => {
  const { host, redact } = await load({
    "plugins/a.mjs": `import { existsSync } from "node:fs";
      import { definePlugin, z } from "steergate";
      export default definePlugin({ name: "acme", validators: [{
        id: "acme:all", category: "contract", requires: ["exec"],
        options: z.strictObject({ max: z.number().default(3).describe("The most") }),
        async run({ change, options, exec, github, suites, ...ctx }) {
          const [file] = change.files;
          ctx.addSecret("found-in-the-diff");
          return { passed: false, summary: JSON.stringify([
            options, await file.addedLines(), await file.read("base"), await change.list("head"),
            (await file.syntax("head")).language, (await exec("echo hi")).stdout.trim(), existsSync(ctx.artifactsDir),
            ctx.redact("${SECRET} found-in-the-diff"), await github.canWrite("octocat"), suites, ctx.scope,
          ]), findings: [{ message: "No.", path: file.path, line: 2 }], details: options.max > 3 ? await github.get("x") : "" };
        },
      }] });`,
  });
  const refusal = new GateError("github", "GitHub refused.", "Grant it.");
  const github = { canWrite: async (login: string) => login === "octocat", get: () => Promise.reject(refusal) };
  const context = { redact, addSecret: redact.add, scope: ["src"], github: github as never };
  const scenario = { before: { "a.py": "a\n" }, after: { "a.py": "a\nb\n" }, context };
  const result = await run(host, "acme:all", scenario);
  const added = [{ line: 2, text: "b" }];
  expect(JSON.parse(result.summary)).toEqual([
    { max: 3 },
    added,
    "a\n",
    ["a.py"],
    "python",
    "hi",
    true,
    "*** ***",
    true,
    null,
    ["src"],
  ]);
  expect(result.findings).toEqual([{ message: "No.", path: "a.py", line: 2 }]);
  await expect(run(host, "acme:all", { ...scenario, options: { max: 4 } })).rejects.toMatchObject({ fix: "Grant it." });
  await expect(run(host, "acme:all", { options: { mx: 4 } })).rejects.toThrow("Did you mean max?");
  expect(await host.validators.get("acme:all")?.[0]?.optionsSchema()).toMatchObject({
    properties: { max: { default: 3, description: "The most" } },
  });
});

const EVERYTHING = `export default {
  name: "acme",
  commands: [{ name: "hello", run(args) { console.log("Hello", ...args, "${SECRET}"); return 3; } }],
  expect: { lines: ({ stdout }, most) => stdout.split("\\n").length <= Number(most), odd: () => "yes" },
  taskSources: [{ name: "tracker", read: ({ draft, headRef }) => draft ? undefined : headRef ? { scope: [headRef] } : { scopes: [] } }],
  hooks: [
    { id: "lint", event: "post-tool", matcher: { kind: "glob", pattern: "*.ts" }, command: "true" },
    { id: "polite", event: "prompt", run: ({ prompt }) => ({ rude: { decision: "block", reason: "No." }, odd: { decision: "deny" } })[prompt] },
  ],
  opencode: { "chat.params"(input, output) { output.temperature = input.cold ? 0 : 1; } },
  tools: [{ description: "Named after the file", execute: () => ({ a: 1 }) }, { id: "acme", description: "Own", execute() {} }],
  skills: [{ name: "style", description: "House style", body: "Be brief." }],
};`;

test("contributions are named by their plugin, and their replies are checked", async () => {
  const other = 'export default { name: "org", expect: { lines: () => ({ passed: false, summary: "Never." }) } };';
  const { host } = await load({ "plugins/extras.mjs": EVERYTHING, "org/org.mjs": other });

  const printed: string[] = [];
  expect(await host.commands[0]?.run(["you"], (stream, text) => printed.push(stream, text))).toBe(3);
  expect(printed).toEqual(["stdout", "Hello you ***\n"]);
  await expect(runPluginCommand(host, "acme:helo", [])).rejects.toThrow("Did you mean acme:hello?");

  const output = { stdout: "a\nb", stderr: "", exitCode: 0 };
  const form = (name: string, managed = false) => host.expectForm(name, { managed })?.(output, "2");
  expect(await form("acme/lines")).toEqual({ passed: true });
  expect(await form("lines", true)).toEqual({ passed: false, summary: "Never." });
  expect([form("acme/lines", true), form("toString")]).toEqual([undefined, undefined]);
  expect(() => form("lines")).toThrow("More than one plugin");
  await expect(form("odd")).rejects.toThrow("Expected a boolean");

  const [source] = host.taskSources;
  expect(await source?.read(PULL_REQUEST)).toEqual({ scope: ["cart"] });
  expect(await source?.read({ ...PULL_REQUEST, draft: true })).toEqual({});
  await expect(source?.read({ ...PULL_REQUEST, headRef: "" })).rejects.toThrow('Unrecognized key: "scopes"');

  const [lint, polite] = host.hooks.map(({ hook }) => hook);
  expect(lint).toEqual({
    id: "acme:lint",
    event: "post-tool",
    matcher: { kind: "glob", pattern: "*.ts" },
    command: "true",
  });
  const prompt = (text: string) => polite?.run?.({ prompt: text } as never);
  expect([await prompt("rude"), await prompt("kind")]).toEqual([{ decision: "block", reason: "No." }, undefined]);
  await expect(prompt("odd")).rejects.toThrow("Plugin acme: hook polite failed. Bad reply. decision:");

  expect(await host.opencode[0]?.call({ cold: true }, { topP: 1 })).toEqual({ topP: 1, temperature: 0 });
  expect(host.tools.map(({ id }) => id)).toEqual(["acme_extras", "acme"]);
  expect(await Promise.all(host.tools.map((tool) => tool.execute({})))).toEqual(['{\n  "a": 1\n}', ""]);
  expect(host.skills[0]?.skill.name).toBe("acme-style");
});
