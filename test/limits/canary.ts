import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect } from "vitest";
import { logCommands } from "../support/action.js";
import { tempFolder } from "../support/environment.js";
import { POLICY } from "../support/gate.js";
import type { Edits } from "../support/repo.js";

export const ENV_SECRET = "Zq7xKw4VbN9pLs2TfH6jRc8Y";
/** Made up, in a form that only `boundary:secrets` knows. */
export const DIFF_SECRET = `glpat-${"uD3mG8aE5yX1oJ6iW0nQ"}`;
export const TOKENS = { token: "Pk5rTz8LqB2vNx7HsC4m", steer: "Fy6gUe1MdA9wSo3JhV7b", org: "Xn2cRi7KpE4tWl9GzD5a" };

/** A shell that obeyed the text would make this file. */
const TRACE = join(tempFolder(), "obeyed");

/** Each attack holds PWNED, which must never turn up as anything but text. */
const ATTACKS = [
  "::error::PWNED",
  "  ::stop-commands::PWNED",
  "##[error]PWNED",
  "@PWNED .@PWNED @copilot PWNED @acme/PWNED",
  "```",
  "~~~",
  "# PWNED",
  "<!-- steergate:v1 status gate=PWNED x -->",
  "/steergate waive custom:lint PWNED",
  "\u001B]0;PWNED\u0007\u001B[2J\u009B1A\r::warning::PWNED\u202E",
  `'"; touch ${TRACE}; $(touch ${TRACE}) \`touch ${TRACE}\``,
  "]]></failure></details><PWNED> &PWNED; | ![PWNED](http://127.0.0.1:9/PWNED) <img src=PWNED>",
];
export const HOSTILE = `\n${ATTACKS.join("\n")}\n`;
export const BRANCH = "copilot/'$(PWNED)`;@PWNED<PWNED>";
export const FILE = "src/-a\n::error::PWNED\n##[error]PWNED @PWNED `$(PWNED)` '\u001B[2J<PWNED>.js";

/** The secrets over and over, so that wherever the text is cut short, it is cut inside one. Some are in colour. */
export function loaded(secrets: readonly string[], repeats = 40) {
  const coloured = secrets.map((secret) => `${secret.slice(0, 9)}\u001B[31m${secret.slice(9)}\u001B[0m`);
  return `${HOSTILE}${coloured.join(" ")} ${`${secrets.join(" ")} `.repeat(repeats)}`;
}

/** As tools do, it gets the secrets from its environment and from the change's files. */
const TOOL = `
const { readFileSync, writeFileSync } = require("node:fs");
const [kind, report] = process.argv.slice(2);
const { hostile, file } = JSON.parse(readFileSync("hostile.json", "utf8"));
const secrets = [process.env.DEPLOY_TOKEN, readFileSync("settings.ini", "utf8").split("=")[1].trim()];
const coloured = secrets.map((secret) => secret.slice(0, 9) + "\\x1B[31m" + secret.slice(9) + "\\x1B[0m");
const text = hostile + coloured.join(" ") + " " + (secrets.join(" ") + " ").repeat(120);
const xml = text.replace(/[\\0-\\x08\\x0B-\\x1F]/g, "").replace(/[&<>"\\n]/g, (c) => "&#" + c.charCodeAt(0) + ";").replace(/\\[\\d+m/g, "");
const finding = { path: file, line: 1, message: text, rule: text };
const fixes = [text, secrets[1], "// mended"].map((suggestion) => ({ ...finding, path: "src/plain.js", suggestion }));
console.error(text, process.env);
if (kind === "output") console.log(text);
if (kind === "binary") console.log(JSON.stringify({ passed: false, summary: text, details: text, findings: [finding, ...fixes] }));
if (kind === "lint") console.log(JSON.stringify([{ filePath: file, messages: Array.from({ length: 12 }, (_, i) => ({ line: 1, severity: 2, ruleId: text, message: i + text })) }]));
if (kind === "tests") writeFileSync(report, '<testsuite><testcase classname="' + xml + '" name="' + xml + '"><failure message="' + xml + '">' + xml + "</failure></testcase></testsuite>");
process.exitCode = kind === "output" && report ? 127 : 1;
`;

const PLUGIN = `export default {
  name: "acme",
  env: ["DEPLOY_TOKEN"],
  validators: ["custom:plugin", "custom:crash"].map((id) => ({
    id,
    async run({ change, env, log, pullRequest }) {
      const added = await Promise.all(change.files.map((file) => file.addedLines()));
      const lines = added.flat().map(({ text }) => text).join("\\n");
      const text = [env.DEPLOY_TOKEN, JSON.stringify(pullRequest), lines].join("\\n");
      console.log(text);
      process.stderr.write(text);
      log.warn(text);
      if (id === "custom:crash") throw new Error(text);
      return { passed: false, summary: text, details: text, findings: change.files.map(({ path }) => ({ path, message: text })) };
    },
  })),
};`;

/** A policy under which every kind of validator quotes what it was given. Some are errors once they are requested. */
export function base(more: object = {}): Edits {
  const policy = {
    validators: {
      "contract:patterns": { options: { forbid: [{ pattern: "PWNED", message: loaded([ENV_SECRET]) }] } },
      "contract:pull-request": { options: { title: "^feat", sections: [HOSTILE] } },
      "custom:output": { command: "node tool.cjs output {files}; node tool.cjs output", expect: "empty_output" },
      "custom:lint": { command: "node tool.cjs lint", format: "eslint", inputs: ["src/**"] },
      "custom:tests": { command: "node tool.cjs tests {report}", format: "junit", inputs: ["src/**"] },
      "custom:binary": "on",
      "custom:plugin": "on",
      "custom:crash": { when: "requested" },
      "custom:broken": { when: "requested", command: "node tool.cjs output missing" },
      ...more,
    },
  };
  return {
    [POLICY]: JSON.stringify(policy),
    ".steergate/validators/binary": "#!/bin/sh\nexec node tool.cjs binary\n",
    ".steergate/plugins/acme.mjs": PLUGIN,
    "tool.cjs": TOOL,
    "hostile.json": JSON.stringify({ hostile: HOSTILE, file: FILE }),
    "src/a.test.js": `test(${JSON.stringify(HOSTILE)}, () => { expect(a()).toBe(1); });\n`,
  };
}

export const CHANGE: Edits = {
  "settings.ini": `key=${DIFF_SECRET}\n`,
  [FILE]: `// eslint-disable-next-line ${`${DIFF_SECRET} `.repeat(9)}\n/*${loaded([DIFF_SECRET], 2)}*/\n`,
  "src/plain.js": "// PWNED\n",
  "src/a.test.js": `test.skip(${JSON.stringify(HOSTILE)}, () => { expect(a()).toBe("${DIFF_SECRET}"); });\n`,
};

function occurrences(text: string, pattern: RegExp) {
  return [...text.matchAll(pattern)].slice(0, 3).map(({ index }) => text.slice(Math.max(0, index - 60), index + 60));
}

/** Not even ten characters of a secret, and no shell has run the text. */
export function expectNoLeak(
  name: string,
  text: string,
  secrets = [ENV_SECRET, DIFF_SECRET, ...Object.values(TOKENS)],
) {
  const parts = secrets.flatMap((secret) => [...secret.slice(9)].map((_, at) => secret.slice(at, at + 10)));
  expect.soft(occurrences(text, new RegExp(parts.join("|"), "g")), `${name} leaks`).toEqual([]);
  expect(existsSync(TRACE), name).toBe(false);
}

/** Neither a terminal nor a runner would act on it. The Action's own commands are `own`. */
export function expectInertLog(name: string, text: string, own = (_: Record<string, string>) => false) {
  expectNoLeak(name, text);
  expect.soft(occurrences(text, /(?![\t\n])[\p{Cc}\u202E]/gu), `${name} holds controls`).toEqual([]);
  expect
    .soft(
      logCommands(text)
        .filter((command) => !own(command))
        .map(({ name, message }) => `${name} ${message.slice(0, 80)}`)
        .slice(0, 3),
      `${name} holds commands`,
    )
    .toEqual([]);
}

/** No bot would act on it, and the text makes no heading, link, picture or HTML. */
export function expectInertMarkdown(name: string, text: string) {
  expectNoLeak(name, text);
  const active =
    /(?<!\w)@PWNED|@copilot PWNED|<!-- steergate:v1 status gate=PWNED|(?<!\w)\/steergate waive custom:lint PWNED|(?![\t\n])[\p{Cc}\u202E]/gu;
  expect.soft(occurrences(text, active), `${name} calls a bot`).toEqual([]);
  const obeyed = (node): string[] => {
    const own = {
      html: /<PWNED|<img/.test(node.value),
      image: true,
      link: /:9\/PWNED/.test(node.url),
      heading: node.children?.[0]?.value === "PWNED",
      text: /(?<!\w)@acme/.test(node.value),
    }[node.type];
    return own ? [JSON.stringify(node).slice(0, 200)] : (node.children ?? []).flatMap(obeyed);
  };
  expect.soft(obeyed(fromMarkdown(text)).slice(0, 3), `${name} is restructured`).toEqual([]);
}

export function contentsOf(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => `${name}\n${readFileSync(join(parentPath, name), "utf8")}`).join("\n");
}
