import fc from "fast-check";
import { expect, test } from "vitest";
import { LEVELS } from "../../src/model/finding.js";
import type { Entry } from "../../src/policy/types.js";
import { tempFolder } from "../support/environment.js";
import { writeFiles } from "../support/repo.js";
import { entryOf, load, noticesOf, refusal, type Setup } from "./load.js";

const managed = (text: string) => ({ "managed.yml": text });

test("an ignored override is reported with its place and the admin's message", async () => {
  const policy = await load({
    org: managed(
      "managedBy: Security\npolicyVersion: 1.10\npolicyMessage: Ask in the forum.\nvalidators: { boundary:secrets: on }",
    ),
    policy: "validators:\n  boundary:secrets: warn",
  });
  expect(policy.stamp).toMatchObject({ managedBy: "Security", policyVersion: "1.10" });
  expect(policy.notices).toEqual([
    {
      code: "ignored-override",
      message: "validators.boundary:secrets.level is ignored: it is locked by Security. Ask in the forum.",
      path: ".steergate/policy.yml",
      line: 2,
    },
  ]);
});

test("lower layers may add validators, raise a level and lower a cap", async () => {
  const policy = await load({
    org: managed(
      "validators: { boundary:size: warn }\nautomation: { maxValidationAttempts: 10, maxStalledAttempts: 2 }",
    ),
    policy: `
      validators: { boundary:size: { level: { agent: fail } }, custom:a: { command: ls } }
      automation: { maxValidationAttempts: 5, maxStalledAttempts: 9 }`,
  });
  expect(policy.entries.get("boundary:size")?.level).toEqual({ agent: "fail", human: "warn" });
  expect(policy.entries.get("custom:a")).toMatchObject({ enabled: true, managed: false });
  expect(policy.automation).toMatchObject({ maxValidationAttempts: 5, maxStalledAttempts: 2 });
  expect(policy.notices).toHaveLength(1);
});

test("allowOverride opens the keys that it lists, and no others", async () => {
  const entry = await entryOf("boundary:size", {
    org: managed("validators: { boundary:size: { options: { a: 1, b: 1 }, allowOverride: [options.a, timeout] } }"),
    policy: "validators: { boundary:size: { options: { a: 2, b: 2, c: 2 }, timeout: 1s, allowOverride: [options] } }",
  });
  expect(entry?.options).toEqual({ a: 2, b: 1 });
  expect(entry?.timeoutMs).toBe(1000);
});

test("a locked cost budget cannot be dodged by making attempts free", async () => {
  const policy = await load({
    org: managed("automation: { budgets: { perDay: { cost: 5 } } }"),
    policy:
      "automation: { costPerAttempt: 0 }\nagents: { claude: { costPerAttempt: 0 }, codex: { costPerAttempt: 3 } }",
  });
  expect(policy.agents).toMatchObject({ claude: { costPerAttempt: 1 }, codex: { costPerAttempt: 3 } });
  expect(policy.notices).toHaveLength(2);
});

test("locked tool permissions take more denials and no exemptions", async () => {
  const policy = await load({
    org: managed("agents: { claude: { tools: { deny: ['*'] } } }"),
    policy: "agents: { claude: { tools: { allow: [Bash], deny: ['*', WebFetch] } } }",
  });
  expect(policy.agents.claude?.tools).toEqual({ deny: ["*", "WebFetch"] });
});

test("a repository cannot pass an agent off as a person, or as another agent", async () => {
  const { agents } = await load({});
  const policy = await load({
    org: managed("blockedAgents: [codex]"),
    policy: "agents: { codex: { logins: [], branchPrefixes: [] }, ours: { branchPrefixes: [codex/, ours/] } }",
  });
  expect(policy.agents.codex).toEqual(agents.codex);
  expect(policy.agents.ours?.branchPrefixes).toEqual(["ours/"]);
  expect(noticesOf(policy)).toContain("agents.ours.branchPrefixes is ignored");
});

test("a managed preset seals all of it", async () => {
  const entry = await entryOf("boundary:secrets", {
    org: managed("preset: recommended"),
    policy: "preset: none\nvalidators: { boundary:secrets: off }",
  });
  expect(entry).toMatchObject({ enabled: true, managed: true });
});

test("--managed-file adds locks and removes none", async () => {
  const policy = await load({
    org: managed("validators: { boundary:secrets: on }"),
    machine: { "managed-config.jsonc": '{ "validators": { "boundary:scope": "on", }, }' },
    managedFile: "validators: { boundary:secrets: off, boundary:scope: warn, boundary:size: fail }",
  });
  const locked = { enabled: true, managed: true, level: { agent: "fail", human: "fail" } };
  expect(policy.entries.get("boundary:size")).toMatchObject({ ...locked, authority: 1 });
  expect(policy.entries.get("boundary:secrets")).toMatchObject({ ...locked, authority: 2 });
  expect(policy.entries.get("boundary:scope")).toMatchObject({ ...locked, authority: 3 });
  expect(noticesOf(policy)).toContain("locks.yml:1: validators.boundary:secrets.enabled is ignored");
});

const LOCKS = `
automation: { maxValidationAttempts: 10 }
validators:
  boundary:secrets: { waivable: false }
  contract:no-stubs: { level: { agent: review, human: warn }, paths: [src], options: { a: { b: 1 } } }
  custom:audit: { command: npm audit, needs: [custom:install], timeout: 5m, env: { CI: "1" } }
  custom:install: { command: npm ci }
  custom:licence: { use: contract:patterns, when: agent-authored, options: { forbid: [GPL] } }
`;
const SEALED = ["boundary:secrets", "contract:no-stubs", "custom:audit", "custom:install", "custom:licence"];

const some = <Shape extends Record<string, fc.Arbitrary<unknown>>>(shape: Shape) =>
  fc.record(shape, { requiredKeys: [] });
const level = fc.constantFrom(...LEVELS);
const stage = fc.constantFrom("enforce", "report-only");
const common = {
  enabled: fc.boolean(),
  level: fc.oneof(level, some({ agent: level, human: level })),
  when: fc.constantFrom("always", "requested", "agent-authored"),
  paths: fc.constantFrom(["nothing"], ["!**"]),
  needs: fc.constantFrom([], ["custom:other"]),
  timeout: fc.constantFrom("1ms", "1d"),
  options: fc.constantFrom({}, { a: null }, { a: { b: { c: 2 } } }, { a: { z: 1 } }, { forbid: [] }, { extra: {} }),
  waivable: fc.boolean(),
  stage,
  skill: fc.constant("other"),
  allowOverride: fc.constant(["enabled", "level", "options", "command", "paths"]),
};
const entry = fc.oneof(
  fc.constantFrom("on", "off", "OFF", false, "warn", null),
  some(common),
  some({ ...common, use: fc.constant("boundary:size") }),
  some({ ...common, command: fc.constant("true"), cwd: fc.constant("empty"), env: fc.constant({ CI: "", PATH: "." }) }),
);
const spelling = fc.constantFrom<(id: string) => string>(
  String,
  (id) => id.toUpperCase(),
  (id) => id.replace(":", " : "),
);
const layer = fc
  .tuple(
    some({
      preset: fc.constantFrom("none", "recommended"),
      stage,
      automation: some({ maxValidationAttempts: fc.integer({ min: 1, max: 99 }) }),
      blockedPlugins: fc.constant(["*"]),
      allowedPlugins: fc.constant([]),
      validatorDirs: fc.constant(["elsewhere"]),
      exceptions: fc.constant([{ repositories: ["*"], validators: SEALED, reason: "No", expires: "2999-01-01" }]),
    }),
    fc.dictionary(fc.constantFrom(...SEALED), entry),
    spelling,
  )
  .map(([settings, entries, spell]) => {
    const validators = Object.fromEntries(Object.entries(entries).map(([id, value]) => [spell(id), value]));
    return JSON.stringify({ ...settings, validators });
  });

/** Everything but what may be tightened. */
const sealedPart = ({ level: _level, waivable: _waivable, authority: _authority, place: _place, ...rest }: Entry) =>
  rest;

test.each(["org", "machine"])("no lower layer loosens what the %s locks", async (locker) => {
  const own = { "plugins/own.js": "", "validators/custom/own": "#!/bin/sh\n" };
  const locks: Setup =
    locker === "org" ? { org: { ...own, "managed.yml": LOCKS } } : { machine: { ...own, "managed-config.yml": LOCKS } };
  const reference = await load(locks);
  const lowerLayers = fc.record({
    user: layer,
    policy: layer,
    markdown: layer,
    inline: layer,
    flag: layer,
    org: layer,
  });

  const holds = async (
    lower: Record<"user" | "policy" | "markdown" | "inline" | "flag" | "org", string>,
    tightenOnly: boolean,
  ) => {
    const policy = await load({
      org: { "policy.yml": lower.org, "managed.yml": lower.org, "plugins/shadow.js": "" },
      ...locks,
      user: { "policy.yml": lower.user },
      policy: lower.policy,
      files: { "AGENTS.md": `---\nsteergate: ${lower.markdown}\n---\n`, ".steergate/plugins/shadow.js": "" },
      managedFile: lower.flag,
      inputs: {
        inline: lower.inline,
        tightenOnly: tightenOnly && locker === "machine",
        repository: { fullName: "acme/app" },
      },
    });
    for (const id of SEALED) {
      const [before, after] = [reference.entries.get(id), policy.entries.get(id)] as [Entry, Entry];
      expect(sealedPart(after)).toEqual(sealedPart(before));
      for (const author of ["agent", "human"] as const) {
        expect(LEVELS.indexOf(after.level[author])).toBeGreaterThanOrEqual(LEVELS.indexOf(before.level[author]));
      }
      expect(after.waivable && !before.waivable).toBe(false);
      const mayImplement = ({ authority = 0 }) => authority >= (after.authority ?? 0);
      expect(policy.plugins.filter(mayImplement)).toMatchObject([{ path: "plugins/own.js" }]);
      expect(policy.validatorDirs.filter(mayImplement)).toMatchObject([{ path: "validators" }]);
    }
    expect(policy.automation.maxValidationAttempts).toBeLessThanOrEqual(10);
  };
  await fc.assert(fc.asyncProperty(lowerLayers, fc.boolean(), holds), { seed: 20_270_102, numRuns: 100 });
});

/** An org policy outside the repository, which the repository names itself. */
function extending(org: string, managedFile: string, files = {}): Setup {
  const folder = writeFiles(tempFolder("org"), { ...managed(org), ...files });
  return {
    policy: `extends: ${JSON.stringify(folder)}`,
    managedFile,
    inputs: { repository: { fullName: "acme/app" } },
  };
}

const EXCEPTED = "exceptions: [{ repositories: ['*'], validators: [boundary:size], reason: x, expires: 2999-01-01 }]";
const size = (entry: string) => `validators: { boundary:size: ${entry} }`;

test.each([
  size("off"),
  size("warn"),
  size("{ paths: [nothing] }"),
  size("{ when: requested }"),
  size("{ stage: report-only }"),
  `stage: report-only\n${size("on")}`,
  `${EXCEPTED}\n${size("on")}`,
  `${EXCEPTED}\nautomation: { maxValidationAttempts: 99 }`,
])("neither --managed-file nor the org in `extends` loosens the other with %j", async (loose) => {
  const strict = `automation: { maxValidationAttempts: 5 }\n${size("on")}`;
  for (const setup of [extending(loose, strict), extending(strict, loose)]) {
    const { entries, automation } = await load(setup);
    const entry = entries.get("boundary:size");
    const level = { agent: "fail", human: "fail" };
    expect(entry).toMatchObject({ enabled: true, managed: true, level, when: "always", reportOnly: false });
    expect([entry?.paths, automation.maxValidationAttempts]).toEqual([undefined, 5]);
  }
});

test.each([
  [size("on"), size("{ command: 'true' }")],
  [size("on"), size("{ options: { maxFileBytes: 999999999 } }")],
  ["trustedBranches: []", "trustedBranches: ['*']"],
])("they are refused when they lock %j and %j, which have no order", async (one, other) => {
  for (const setup of [extending(one, other), extending(other, one)]) {
    const { code, message } = await refusal(setup);
    expect([code, message]).toEqual(["conflicting-locks", expect.stringMatching(/locks\.yml:1: .*managed\.yml:1/)]);
  }
});

test("the code of either is no part of the other's validators, and the file cannot unload the org's", async () => {
  const setup = (file: string) => extending("validators: { custom:a: on }", file, { "plugins/a.js": "" });
  expect((await refusal(setup("blockedPlugins: ['*']"))).code).toBe("conflicting-locks");
  const { entries, plugins } = await load(setup(size("on")));
  expect(plugins).toMatchObject([{ path: "plugins/a.js", authority: 1 }]);
  expect(entries.get("boundary:size")).toMatchObject({ authority: 2 });
  expect(entries.get("custom:a")).toMatchObject({ authority: 1, closedTo: 2 });
});
