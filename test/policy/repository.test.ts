import { describe, expect, test } from "vitest";
import { entryFor } from "../../src/policy/entry.js";
import { RepositoryPolicyError } from "../../src/policy/errors.js";
import { entryOf, load, noticesOf, refusal } from "./load.js";

describe("the preset", () => {
  test("applies when there is no policy", async () => {
    const { entries, notices } = await load({});
    const levels = [...entries.values()].map(
      ({ id, level, enabled }) => `${id} ${level.agent} ${level.human} ${enabled}`,
    );
    expect(levels.sort()).toEqual([
      "boundary:conflict-markers fail fail true",
      "boundary:hidden-text fail warn true",
      "boundary:no-empty-changes fail warn true",
      "boundary:protected-paths review warn true",
      "boundary:scope fail fail true",
      "boundary:secrets fail fail true",
      "contract:dependencies review warn true",
      "contract:no-stubs review warn true",
      "integration:ci-integrity review warn true",
      "regression:config-integrity review warn true",
      "regression:evasion fail warn true",
      "regression:suppressions review warn true",
      "regression:test-integrity fail warn true",
    ]);
    expect(notices).toEqual([]);
  });

  test("none leaves only what is listed", async () => {
    const policy = await load({ policy: "preset: none\nvalidators: { boundary:size: on }" });
    expect([...policy.entries.keys()]).toEqual(["boundary:size"]);
    expect(entryFor(policy, "boundary:secrets")).toMatchObject({
      enabled: false,
      level: { agent: "fail", human: "fail" },
    });
  });
});

test.each([
  ["off", { enabled: false }],
  ["OFF", { enabled: false }],
  ["false", { enabled: false }],
  ["no", { enabled: false }],
  ["On", { enabled: true, level: { agent: "review", human: "warn" } }],
  ["", { enabled: true }],
  ["Warn", { enabled: true, level: { agent: "warn", human: "warn" } }],
  ["{ level: { agent: fail } }", { level: { agent: "fail", human: "warn" } }],
  ["{ enabled: Off, level: fail }", { enabled: false }],
  ["{ paths: src, timeout: 20m, when: Requested }", { paths: ["src"], timeoutMs: 1_200_000, when: "requested" }],
  ["{ needs: [Boundary:Scope] }", { needs: ["boundary:scope"], place: ".steergate/policy.yml:2" }],
])("an entry written as %j", async (text, expected) => {
  const policy = `validators:\n  contract:no-stubs: ${text}\n`;
  expect(await entryOf("contract:no-stubs", { policy })).toMatchObject(expected);
});

describe("as people save it", () => {
  const clean = "validators:\n  boundary:size: { level: warn }\n  boundary:scope: { level: warn }\n";
  const json = '{ "validators": { "boundary:size": "warn", "boundary:scope": "warn" } }';
  test.each([
    ["policy.yml", `\uFEFF${clean.replaceAll("\n", "\r\n")}`],
    ["policy.yml", `# Ours\n${clean}`.replaceAll("\n", "\r")],
    ["policy.yaml", `# Ours\n---\n${clean}...\n`],
    [
      "policy.yml",
      "x-soft: &soft { level: warn }\nvalidators:\n  boundary:size: *soft\n  Boundary:Scope: { <<: *soft }",
    ],
    ["policy.json", `\uFEFF${json}`],
    ["policy.jsonc", `// Ours\n${json.replace(" } }", ", /* last */ }, }")}`],
  ])("%s: %j", async (name, text) => {
    const [saved, reference] = await Promise.all([
      load({ files: { [`.steergate/${name}`]: text } }),
      load({ policy: clean }),
    ]);
    expect(saved.stamp.digest).toBe(reference.stamp.digest);
  });

  test.each([
    ["yml", ""],
    ["yml", "# Nothing yet\n"],
    ["yml", "---\n"],
    ["yml", "validators:\n"],
    ["json", " "],
  ])("an empty %s file adds nothing: %j", async (extension, text) => {
    const policy = await load({ files: { [`.steergate/policy.${extension}`]: text } });
    expect(policy.stamp.digest).toBe((await load({})).stamp.digest);
  });
});

const bomb = Array.from({ length: 12 }, (_, n) => `x-${n}: &a${n} [${Array(9).fill(n ? `*a${n - 1}` : "x")}]`).join(
  "\n",
);

test.each([
  ["preset: none\nvalidaters: {}", 2, 'Unknown key "validaters". Did you mean validators?'],
  ["validators:\n  custom:a:\n    comand: ls", 3, "Did you mean command?"],
  ["validators:\n  boundary:size: wran", 2, "Did you mean warn?"],
  ["validators:\n  lint: on", 2, "category:check-name"],
  ["validators:\n  custom:a: { command: ls, timeout: soon }", 2, "such as 90s or 20m"],
  ["validators:\n  custom:a: on\n  custom:a: off", 3, "already set on line 2"],
  ["validators:\n  custom:a: on\n  Custom:A: off", 3, "listed twice"],
  [
    "validators:\n  custom:a: { needs: [custom:b] }\n  custom:b: { needs: [custom:a] }",
    2,
    "custom:a -> custom:b -> custom:a",
  ],
  ["validators:\n  custom:a: { command: ls, use: boundary:size }", 2, "both say what to run"],
  ["validators:\n  custom:a: { format: junit }", 2, "applies only to a command"],
  ["validators:\n  custom:a: { paths: [] }", 2, "matches nothing"],
  ["scopes:\n  web:\n    - !src/**", 3, "not valid YAML"],
  ["scopes:\n  web: [**/a.ts]", 2, "alias"],
  ["validators:\n\tcustom:a: on", 2, "not valid YAML"],
  ["preset:\u00A0none\nstage: enforce", 1, "no-break space"],
  ["- boundary:size", undefined, "must be a map, not a list"],
  ["validators:\n  boundary:size:\n    options: { __proto__: { a: 1 } }", 3, '"__proto__" cannot be a key'],
  ["plugins: [steergate-plugin-acme@^1]", 1, "exact version"],
  ["plugins: [./missing.js]", 1, ".steergate/missing.js does not exist"],
  ["plugins: [../../outside.js]", 1, "neither a file"],
  [bomb, 1, "alias"],
  ["x-a: &a { <<: *a }", 1, "merged into itself"],
  [`a: [&a x, &b y]\nb: [${"*a, *b, ".repeat(1001)}]`, 2, "more than 2000 aliases"],
  ["x-a: &a [*a]", 1, "nest more than"],
  [`# ${"x".repeat(600_000)}`, undefined, "512 KiB"],
])("refusal %#", async (policy, line, message) => {
  const error = await refusal({ policy });
  expect(error).toBeInstanceOf(RepositoryPolicyError);
  expect(error).toMatchObject({ path: ".steergate/policy.yml", line, message: expect.stringContaining(message) });
  expect(error.fix).not.toBe("");
});

test.each([
  [{ ".steergate/policy.yml": "", ".steergate/policy.json": "{}" }, "policy.yml is beside it"],
  [{ ".steergate/policy.json": '{\n"__proto__": {} }' }, 'policy.json:2: "__proto__"'],
  [{ ".steergate/policy.json": '{\n"preset" "none" }' }, "policy.json:2: This is not valid JSON"],
  [{ ".steergate/policy.json": "[".repeat(100_000) }, "nest more than"],
  [{ ".steergate/policy.yml": "[".repeat(100_000) }, "not valid YAML"],
  [{ ".steergate/policy.yml": Buffer.from("\uFEFFpreset: none", "utf16le") }, "UTF-16"],
])("refused files %#", async (files, message) => {
  expect((await refusal({ files })).message).toContain(message);
});

test("a policy under a name that is never read is pointed out", async () => {
  const policy = await load({ files: { ".steergate.yml": "preset: none" } });
  expect(policy.notices).toMatchObject([{ code: "misplaced-policy", path: ".steergate.yml" }]);
});

test("only an org may say who manages the policy", async () => {
  const policy = await load({ policy: "managedBy: Security" });
  expect(policy.stamp.managedBy).toBeUndefined();
  expect(noticesOf(policy)).toContain("managedBy is ignored");
});

test("plugins are those named, then those found", async () => {
  const found = ["b.ts", "a.mjs", "dir/index.js", "dir/part.js", "_shared.js", "a.test.mjs", "types.d.ts", "notes.md"];
  const { plugins } = await load({
    policy: "plugins: [./plugins/b.ts, ../tools/c.js, '@acme/checks@1.2.3']",
    files: { "tools/c.js": "", ...Object.fromEntries(found.map((name) => [`.steergate/plugins/${name}`, ""])) },
  });
  expect(plugins.map((plugin) => (plugin.kind === "file" ? plugin.path : `${plugin.name} ${plugin.version}`))).toEqual([
    ".steergate/plugins/b.ts",
    "tools/c.js",
    "@acme/checks 1.2.3",
    ".steergate/plugins/a.mjs",
    ".steergate/plugins/dir/index.js",
  ]);
});

test("validators learn the gate's own paths, and the paths that it names", async () => {
  const { facts } = await load({
    policy: "validatorDirs: [./ci/checks/]\nplugins: [../tools/c.js]\nscopes:\n  web: [apps/web]",
    files: { "tools/c.js": "" },
  });
  expect(facts.ownPaths).toEqual(
    expect.arrayContaining([".steergate", "AGENTS.md", "CLAUDE.md", "ci/checks", "tools/c.js"]),
  );
  expect(facts.namedPaths).toContainEqual({ pattern: "apps/web", path: ".steergate/policy.yml", line: 4 });
});

test("the digest follows values and plugins, not order or place", async () => {
  const digestOf = async (policy: string, plugin = "") =>
    (await load({ policy, files: { ".steergate/plugins/a.js": plugin }, org: { "managed.yml": "policyVersion: 1" } }))
      .stamp.digest;
  const reference = await digestOf("validators: { boundary:size: on, boundary:scope: off }");
  expect(await digestOf("\nvalidators: { boundary:scope: off, boundary:size: on }")).toBe(reference);
  expect(await digestOf("validators: { boundary:size: on, boundary:scope: on }")).not.toBe(reference);
  expect(await digestOf("validators: { boundary:size: on, boundary:scope: off }", "// New")).not.toBe(reference);
});
