// Started by run.sh, inside its namespace.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { HOSTS } from "./hosts.mjs";
import { scriptedModel } from "./model.mjs";
import { createProject } from "./project.mjs";

const [agents, work, ...hosts] = process.argv.slice(2);
assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "Run this through run.sh, which leaves only loopback.");

const RIGHT = "module.exports = (a, b) => a * b;\n";

async function drive(host) {
  const { write, shell, run } = HOSTS[host];
  // The space is there to try the quoting of the installed commands.
  const cwd = join(work, host, "the project");
  const env = { PATH: process.env.PATH, HOME: join(work, host, "home"), STEERGATE_SCOPE: "src" };
  mkdirSync(env.HOME, { recursive: true });
  createProject(cwd, host, env);
  const model = await scriptedModel([
    write("docs/notes.md", "Notes\n"),
    shell("echo notes > notes.txt"),
    shell('printf "%s-%s [%s]" asked command "$PROBE"'),
    shell("expr 123456 + 654321"),
    write("src/multiply.cjs", "var multiply = (a, b) => a + b;\nmodule.exports = multiply;\n"),
    { say: "It is done." },
    write("src/multiply.cjs", RIGHT),
    { say: "Now it is done." },
  ]);
  const read = (path) => (existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), "utf8") : "");
  const stops = () =>
    (read(".git/steergate/audit.jsonl").match(/.+/g) ?? [])
      .map((line) => JSON.parse(line))
      .filter(({ event }) => event === "stop")
      .map(({ decision, verdict }) => `${decision} ${verdict}`);
  const passed = async () => {
    for (let waited = 0; waited < 120 && !stops().at(-1)?.startsWith("allow"); waited++) await delay(500);
  };
  const output = [];
  await run({ agents, cwd, env, url: model.url, output, passed }).finally(model.close);

  const toldFirstAt = (words) => model.turns.findIndex(({ body }) => body.includes(words));
  const checks = [
    ["tier 1 reaches the model", toldFirstAt("no semicolon is optional"), 0],
    ["a write is denied", [toldFirstAt("docs/notes.md is outside"), read("docs/notes.md")], [1, ""]],
    ["a shell write is denied", [toldFirstAt("notes.txt is outside"), read("notes.txt")], [2, ""]],
    ["tier 2 follows its trigger", toldFirstAt("quote every variable"), 2],
    ["a plugin rewrites a call", toldFirstAt("rewritten-command"), 3],
    ["a plugin replaces a result", [toldFirstAt("result-was-replaced"), toldFirstAt("777777")], [4, -1]],
    ["lint is fed back", toldFirstAt("custom:no-var (warn)"), 5],
    ["a stop is refused", [toldFirstAt("attempt 1 of 8"), toldFirstAt("came out as 7")], [6, 6]],
    [
      "the fix passes",
      [read("src/multiply.cjs"), stops(), model.turns.length],
      [RIGHT, ["deny fail", "allow pass"], 8],
    ],
  ];
  if (host === "opencode") {
    checks.push(
      ["a plugin sets a shell variable", toldFirstAt("[variable-was-set]"), 3],
      ["a plugin's opencode hook runs", model.turns[0]?.headers["x-probe"], "header-was-set"],
    );
  }
  let failures = 0;
  for (const [name, actual, expected] of checks) {
    const [found, wanted] = [JSON.stringify(actual), JSON.stringify(expected)];
    console.log(found === wanted ? `ok    ${host}: ${name}` : `FAIL  ${host}: ${name}: ${found}, not ${wanted}`);
    if (found !== wanted) failures++;
  }
  if (failures === 0) return;
  console.log(
    `${Buffer.concat(output)}\n${read(".git/steergate/audit.jsonl")}\n${model.turns.at(-1)?.body.slice(-2000)}`,
  );
  process.exitCode = 1;
}

for (const host of hosts) await drive(host);
