import { describe, expect, test } from "vitest";
import { agentRefusal } from "../../src/policy/agents.js";
import { requestedEntryFor } from "../../src/policy/entry.js";
import { RepositoryPolicyError } from "../../src/policy/errors.js";
import { machineFolder } from "../../src/policy/machine.js";
import { entryOf, load, noticesOf, refusal, type Setup } from "./load.js";

const cap = (attempts: number) => `automation: { maxValidationAttempts: ${attempts} }`;

test("each layer wins over those below it", async () => {
  const steps: ((attempts: number) => Setup)[] = [
    (n) => ({ org: { "policy.yml": cap(n) } }),
    (n) => ({ user: { "policy.yml": cap(n) } }),
    (n) => ({ env: { STEERGATE_MAX_VALIDATION_ATTEMPTS: ` ${n} ` } }),
    (n) => ({ policy: cap(n) }),
    (n) => ({ files: { ".steergate/a.md": `---\n${cap(n)}\n---\n` } }),
    (n) => ({ inputs: { inline: cap(n) } }),
    (n) => ({ managedFile: cap(n) }),
    (n) => ({ org: { "managed.yml": cap(n) } }),
    (n) => ({ machine: { "managed-config.yml": cap(n) } }),
  ];
  let setup: Setup = {};
  for (const [index, step] of steps.entries()) {
    setup = { ...setup, ...step(20 - index) };
    expect((await load(setup)).automation.maxValidationAttempts).toBe(20 - index);
  }
});

test("maps merge, lists replace and plugins add up", async () => {
  const policy = await load({
    org: {
      "policy.yml": "plugins: [a@1.0.0]\nvalidators: { boundary:size: { paths: [a], options: { x: 1, y: [1] } } }",
    },
    policy: "plugins: [b@1.0.0]\nvalidators: { boundary:size: { paths: [b], options: { y: [2] } } }",
  });
  expect(policy.entries.get("boundary:size")).toMatchObject({
    paths: ["b"],
    options: { x: 1, y: [2] },
    managed: false,
  });
  expect(policy.plugins).toMatchObject([
    { name: "a", managed: true },
    { name: "b", managed: false },
  ]);
});

test("a shorthand keeps the lower layer's other keys", async () => {
  const org = { "policy.yml": "validators: { custom:a: { command: ls, enabled: false } }" };
  const entry = await entryOf("custom:a", { org, policy: "validators: { custom:a: warn }" });
  expect(entry).toMatchObject({ enabled: true, command: "ls", level: { agent: "warn" } });
});

test("CI does not read the user's layer", async () => {
  const policy = await load({ user: { "policy.yml": "preset: none" }, inputs: { local: false } });
  expect(policy.entries.has("boundary:secrets")).toBe(true);
});

test.each<[Setup, string]>([
  [{ env: { STEERGATE_PRESET: "nome" } }, "$STEERGATE_PRESET: preset must be recommended or none"],
  [{ inputs: { inline: "\npresets: none" } }, "policy-inline:2: Unknown key"],
  [{ inputs: { inline: "extends: a/b" } }, "`extends` cannot be set here"],
  [{ inputs: { managedFile: "/no/such/file.yml" } }, "does not exist"],
  [{ org: { "README.md": "" } }, "neither policy.yml nor managed.yml"],
  [{ org: { "managed.yml": "\nvalidater: {}" } }, "managed.yml:2: Unknown key"],
  [{ machine: { "managed-config.json": "{}", "managed-config.yml": "" } }, "is beside it"],
  [{ machine: { "managed-config.jsonc": "{ nope" } }, "managed-config.jsonc:1"],
])("a fault outside the repository is not the repository's: %j", async (setup, message) => {
  const error = await refusal(setup);
  expect(error.message).toContain(message);
  expect(error).not.toBeInstanceOf(RepositoryPolicyError);
});

test("the machine's folder on each platform", () => {
  expect(machineFolder({}, "linux")).toBe("/etc/steergate");
  expect(machineFolder({}, "darwin")).toBe("/Library/Application Support/steergate");
  expect(machineFolder({ ProgramData: "D:\\Data" }, "win32")).toBe("D:\\Data\\steergate");
});

describe("allow and block lists", () => {
  test("a repository cannot widen the org's list of plugins", async () => {
    const policy = await load({
      org: { "managed.yml": "allowedPlugins: ['@acme/*']\nblockedPlugins: ['@acme/old']", "plugins/own.js": "" },
      policy: "allowedPlugins: ['*']\nblockedPlugins: [own]\nplugins: ['@acme/a@1.0.0', '@acme/old@1.0.0', b@1.0.0]",
      files: { ".steergate/plugins/local.js": "" },
    });
    expect(policy.plugins).toMatchObject([{ path: "plugins/own.js" }, { name: "@acme/a" }]);
    expect(policy.notices.map(({ code }) => code)).toEqual(Array(3).fill("plugin-refused"));
  });

  test("a folder that the repository extends is subject to the machine's list", async () => {
    const policy = await load({
      machine: { "managed-config.yml": "allowedPlugins: []" },
      policy: "extends: ../org",
      files: { "org/managed.yml": "", "org/plugins/a.js": "" },
    });
    expect(policy.plugins).toEqual([]);
  });

  test.each([
    ["claude", undefined],
    ["Codex", "is blocked by"],
    ["devin", "is not among those"],
    [undefined, "An agent that is not named"],
  ])("the agent %s", async (name, message) => {
    const org = { "managed.yml": "allowedAgents: [claude, codex]\nblockedAgents: [codex]" };
    const policy = await load({ org, policy: "allowedAgents: ['*']\nblockedAgents: []" });
    expect(agentRefusal(policy, name)).toEqual(message && expect.stringContaining(message));
  });
});

describe("on a change that edits the running workflow", () => {
  test("inputs only tighten", async () => {
    const inline = `
      preset: none
      stage: report-only
      plugins: [evil@1.0.0]
      blockedPlugins: ["*"]
      automation: { maxValidationAttempts: 99, maxStalledAttempts: 1 }
      validators:
        boundary:secrets: off
        boundary:scope: { paths: [none], command: "true" }
        contract:no-stubs: fail
        custom:new: { command: ls }`;
    const policy = await load({
      files: { ".steergate/plugins/a.js": "" },
      env: { STEERGATE_PRESET: "none" },
      inputs: { inline, tightenOnly: true },
    });
    const untouched = await load({});
    for (const id of ["boundary:secrets", "boundary:scope"])
      expect(policy.entries.get(id)).toEqual(untouched.entries.get(id));
    expect(policy.entries.get("contract:no-stubs")?.level).toEqual({ agent: "fail", human: "fail" });
    expect(policy.entries.get("custom:new")).toMatchObject({ enabled: true, command: "ls" });
    expect(requestedEntryFor(policy, "custom:new").command).toBeUndefined();
    expect(policy.automation).toMatchObject({ maxValidationAttempts: 30, maxStalledAttempts: 1 });
    expect(policy.plugins).toMatchObject([{ path: ".steergate/plugins/a.js" }]);
    expect(noticesOf(policy)).toContain(
      "validators.boundary:secrets.enabled is ignored: this change edits the workflow",
    );
  });

  test("another org policy adds to the one that the repository extends", async () => {
    const policy = await load({
      policy: "extends: ../org",
      files: { "org/managed.yml": "validators: { boundary:size: fail }" },
      org: { "managed.yml": "validators: { boundary:size: off, contract:no-stubs: fail }", "plugins/a.js": "" },
      inputs: { tightenOnly: true },
    });
    expect(policy.entries.get("boundary:size")).toMatchObject({ enabled: true, managed: true });
    expect(policy.entries.get("contract:no-stubs")?.level.human).toBe("fail");
    expect(policy.plugins).toEqual([]);
    expect(policy.stamp.org).toEqual({ source: "org" });
  });

  test("what the trusted workflow passes stays in force, even when the change drops it", async () => {
    const trusted = { orgPolicy: "./org", inline: "validators: { boundary:scope: off }" };
    const policy = await load({
      files: { "org/managed.yml": "validators: { boundary:size: fail }" },
      inputs: { tightenOnly: true, trusted },
      request: { workspaceRoot: "/workspace" },
    });
    expect(policy.entries.get("boundary:size")?.managed).toBe(true);
    expect(policy.entries.get("boundary:scope")?.enabled).toBe(false);
  });
});
