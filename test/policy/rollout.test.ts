import { describe, expect, test } from "vitest";
import { entryFor } from "../../src/policy/entry.js";
import { TestRepo } from "../support/repo.js";
import { entryOf, load, noticesOf, refusal } from "./load.js";

const repository = {
  fullName: "Acme/web-shop",
  details: async () => ({
    topics: ["payments"],
    properties: { Tier: "1", regions: ["eu", "us"], owner: null, live: "true" },
  }),
};
const rule = (match: string) => ({
  "managed.yml": `rollout:\n  - match: ${match}\n    validators: { boundary:size: on }`,
});

test.each([
  ["{}", true],
  ["{ repositories: acme/web-* }", true],
  ["{ repositories: [web-*] }", true],
  ["{ repositories: [other/*] }", false],
  ["{ repositories: ['*', '!web-shop'] }", false],
  ["{ topics: [docs, payments] }", true],
  ["{ topics: [docs] }", false],
  ["{ properties: { tier: 1, regions: eu, live: true } }", true],
  ["{ properties: { tier: 1, owner: '*' } }", false],
  ["{ repositories: [api], topics: [payments] }", false],
])("a rule that matches %s", async (match, applies) => {
  const entry = await entryOf("boundary:size", { org: rule(match), inputs: { repository } });
  expect(entry?.managed ?? false).toBe(applies);
});

test("topics and properties are asked for only when a rule needs them, and a failure is an error", async () => {
  const inputs = { repository: { fullName: "acme/a", details: () => Promise.reject(new Error("403")) } };
  expect(await entryOf("boundary:size", { org: rule("{ repositories: b, topics: x }"), inputs })).toBeUndefined();
  expect((await refusal({ org: rule("{ topics: x }"), inputs })).message).toMatch(/managed.yml:2: .*topics.*403/);
});

test("a local run takes the name from origin, and says which rules it cannot judge", async () => {
  const repo = TestRepo.create();
  repo.git("remote", "add", "origin", "git@example.invalid:acme/web.git");
  const local = { inputs: { local: true }, request: { workspaceRoot: repo.dir } };
  expect(await entryOf("boundary:size", { org: rule("{ repositories: acme/web }"), ...local })).toBeDefined();
  expect(noticesOf(await load({ org: rule("{ topics: x }"), ...local }))).toContain("a local run cannot tell");
});

describe("the report-only stage", () => {
  const org = {
    "managed.yml":
      "stage: report-only\nvalidators: { boundary:size: on }\nrollout: [{ match: { repositories: web-* }, stage: enforce }]",
  };

  test("ends for the repositories that a rule moves on", async () => {
    const reportOnly = async (fullName: string) =>
      (await entryOf("boundary:size", { org, inputs: { repository: { fullName } } }))?.reportOnly;
    expect([await reportOnly("acme/api"), await reportOnly("acme/web-shop")]).toEqual([true, false]);
  });

  test("leaves the repository's own checks blocking", async () => {
    const policy = "validators: { custom:unit: { command: npm test }, boundary:size: on }";
    const { entries } = await load({ org, policy, inputs: { repository: { fullName: "acme/api" } } });
    const stages = ["custom:unit", "boundary:size", "boundary:secrets"].map((id) => entries.get(id)?.reportOnly);
    expect(stages).toEqual([false, true, true]);
  });

  test("covers the rest, unless the repository opts in early", async () => {
    const inputs = { repository: { fullName: "acme/api" } };
    expect(entryFor(await load({ org, inputs }), "custom:unlisted").reportOnly).toBe(true);
    const early = await load({ org, inputs, policy: "stage: enforce" });
    expect([...early.entries.values()].filter(({ reportOnly }) => reportOnly)).toEqual([]);
  });
});

describe("an exception", () => {
  const day = (offset: number) => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
  const exception = (repositories: string, expires: string) =>
    `exceptions: [{ repositories: ${repositories}, validators: boundary:secrets, reason: Old fixtures, expires: ${expires} }]`;
  const locks = "validators: { boundary:secrets: on }\n";

  test.each([
    ["web-shop", day(0), true, "Only reporting boundary:secrets until"],
    ["web-shop", day(-1), false, "ended on"],
    ["api", day(1), false, ""],
  ])("for %s until %s", async (name, expires, reportOnly, notice) => {
    const policy = await load({ org: { "managed.yml": locks + exception(name, expires) }, inputs: { repository } });
    expect(policy.entries.get("boundary:secrets")?.reportOnly).toBe(reportOnly);
    expect(noticesOf(policy)).toContain(notice);
  });

  test("in policy.yml lifts no lock", async () => {
    const org = { "managed.yml": locks, "policy.yml": exception("web-shop", day(1)) };
    const entry = await entryOf("boundary:secrets", { org, inputs: { repository } });
    expect(entry?.reportOnly).toBe(false);
  });

  test.each([
    ["{ repositories: a, validators: boundary:size, expires: 2030-01-01 }", "reason is missing"],
    ["{ repositories: a, validators: boundary:size, reason: b }", "expires is missing"],
    ["{ repositories: a, validators: boundary:size, reason: b, expires: 01/02/2030 }", "2030-12-31"],
  ])("is refused as %s", async (text, message) => {
    expect((await refusal({ org: { "managed.yml": `exceptions: [${text}]` } })).message).toContain(message);
  });
});
