import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { distFile } from "../../src/installation.js";
import { scaffoldPlugin } from "../../src/plugins/scaffold.js";
import { runNode } from "../support/cli.js";
import { tempFolder } from "../support/environment.js";
import { writeFiles } from "../support/repo.js";

const project = join(import.meta.dirname, "../..");
const shipped = distFile("types/src/sdk/index.d.ts");

const RIGHT = `
  validators: [
    { id: "custom:a", options: z.object({ max: z.number() }), run: ({ options }) => ({ passed: options.max > 1, summary: "" }) },
    { id: "custom:b", run: async ({ change }) => ({ passed: change.files.length > 0, summary: "" }) },
  ],
  middleware: { "steer.transform": async (context, next) => (await next(context)).trim(), "run.complete"({ report }) { report.verdict; } },
  hooks: [{ id: "a", event: "prompt", run: ({ prompt }) => (prompt ? { decision: "block" } : undefined) }],
  tools: [defineTool({ description: "", args: { n: z.number() }, execute: ({ n }) => n.toFixed() })]`;

const WRONG = {
  result: 'validators: [{ id: "custom:a", run: () => true }]',
  options:
    'validators: [{ id: "custom:a", options: z.object({ max: z.number() }), run: ({ options }) => ({ passed: true, summary: options.max }) }]',
  point: 'middleware: { "validator.during": () => {} }',
  output: 'middleware: { "permission.ask": () => "yes" }',
  context: 'middleware: { "steer.transform": (context: { report: string }) => context.report }',
  next: 'middleware: { "command.env": (_context, next) => next({ env: 1 }) }',
  hook: 'hooks: [{ id: "a", event: "prompt", run: () => ({ decision: "deny" }) }]',
  tool: 'tools: [defineTool({ description: "", args: { n: z.number() }, execute: ({ n }) => n.trim() })]',
  command: 'commands: [{ name: "a", run: () => "done" }]',
};

test("the example, the scaffold and right handlers compile, and each wrong signature does not", async () => {
  const plugin = (body: string) =>
    `import { definePlugin, defineTool, z } from "steergate";\nexport default definePlugin({ name: "a", ${body} });`;
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    target: "es2023",
    skipLibCheck: true,
    types: ["node"],
    typeRoots: [join(project, "node_modules/@types")],
    paths: { steergate: [existsSync(shipped) ? shipped : join(project, "src/sdk/index.ts")] },
  };
  const folder = writeFiles(tempFolder(), {
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify({ compilerOptions }),
    "linear.ts": readFileSync(join(project, "examples/plugins/linear.ts")),
    "right.ts": plugin(RIGHT),
    ...Object.fromEntries(Object.entries(WRONG).map(([name, body]) => [`${name}.ts`, plugin(body)])),
  });
  scaffoldPlugin("fresh", join(folder, "plugins"), "ts");
  const { stdout } = await runNode([join(project, "node_modules/typescript/bin/tsc"), "--pretty", "false"], {
    cwd: folder,
  });
  const refused = new Set([...stdout.matchAll(/^(\S+)\.ts\(\d+,\d+\): error/gm)].map(([, name]) => name));
  expect(refused, stdout).toEqual(new Set(Object.keys(WRONG)));
});
