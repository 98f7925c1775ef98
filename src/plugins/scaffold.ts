import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { GateError } from "../model/errors.js";
import { writeShim } from "./modules/shim.js";

const NAME = /^[a-z][a-z0-9-]*$/;

export interface Scaffold {
  files: string[];
  /** Of the sample validator. */
  id: string;
}

/** Writes a plugin and its test into a `plugins` folder. */
export function scaffoldPlugin(name: string, folder: string, extension: "mjs" | "ts"): Scaffold {
  if (!NAME.test(name)) {
    const fix = "Use lower-case letters, digits and hyphens, such as acme-checks.";
    throw new GateError("bad-name", `${JSON.stringify(name)} cannot be a plugin's name.`, fix);
  }
  const names = ["", ".js", ".mjs", ".cjs", ".ts", ".mts", ".test.mjs"];
  const taken = names.map((ending) => join(folder, name + ending)).find(existsSync);
  if (taken) throw new GateError("already-exists", `${taken} already exists.`, "Choose another name.");

  const id = `${name}:no-todo`;
  const files = {
    [join(folder, `${name}.${extension}`)]: pluginText(name, id),
    [join(folder, `${name}.test.mjs`)]: testText(`${name}.${extension}`),
  };
  mkdirSync(folder, { recursive: true });
  for (const [file, text] of Object.entries(files)) writeFileSync(file, text);
  linkSdk(dirname(folder));
  return { files: Object.keys(files), id };
}

/** Lets editors and `node --test` find `steergate` in a project that has not installed it. Git ignores the link. */
function linkSdk(home: string): void {
  if (hasPackage(home)) return;
  writeShim(home, { withTypes: true });
  writeFileSync(join(home, "node_modules", "steergate", ".gitignore"), "*\n");
}

/** The real one, which has a `dist`, and not an earlier link. */
function hasPackage(folder: string): boolean {
  if (existsSync(join(folder, "node_modules", "steergate", "dist"))) return true;
  return dirname(folder) !== folder && hasPackage(dirname(folder));
}

function pluginText(name: string, id: string): string {
  return `import { definePlugin, defineValidator } from "steergate";

export const noTodo = defineValidator({
  id: "${id}",
  category: "contract",
  description: "No new TODO comments",
  async run(ctx) {
    const findings = [];
    for (const file of ctx.change.files) {
      for (const { line, text } of await file.addedLines()) {
        if (/(\\/\\/|#)\\s*TODO\\b/.test(text)) {
          findings.push({ path: file.path, line, message: "Finish this, or file an issue and remove the comment." });
        }
      }
    }
    return { passed: findings.length === 0, summary: \`New TODO comments: \${findings.length}\`, findings };
  },
});

export default definePlugin({ name: "${name}", version: "0.1.0", validators: [noTodo] });
`;
}

function testText(pluginFile: string): string {
  return `import { test } from "node:test";
import { testValidator } from "steergate/testing";
import { noTodo } from "./${pluginFile}";

const comment = ["//", "TODO: handle errors\\n"].join(" ");

testValidator(test, noTodo, [
  {
    name: "reports a new comment",
    before: { "app.js": "run();\\n" },
    after: { "app.js": \`run();\\n\${comment}\` },
    findings: [{ path: "app.js", line: 2 }],
  },
  {
    name: "leaves an old one alone",
    before: { "app.js": comment },
    after: { "app.js": \`\${comment}run();\\n\` },
    findings: [],
  },
]);
`;
}
