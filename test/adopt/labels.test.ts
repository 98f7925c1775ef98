import { expect, test } from "vitest";
import { steergate } from "../support/cli.js";
import { READ_TOKEN } from "../support/github/index.js";
import { adopted, hosted } from "./hosted.js";
import { POLICY } from "./projects.js";

const LONG = `custom:${"x".repeat(34)}`;
const repo = adopted({
  [POLICY]: `scopes: { web: [${"apps/web/**, ".repeat(20)}ui], Docs: [docs] }
validators:
  custom:unit: { command: make }
  custom:e2e: { command: make e2e KEY=private, when: requested }
  ${LONG}: { command: make, when: requested }
`,
});
const labels = (env: Record<string, string>, ...args: string[]) =>
  steergate(["labels", ...args], { cwd: repo.dir, env });

test("creates what is missing and fits, once", async () => {
  const { hub, env } = await hosted(repo);
  hub.labels.set("Scope: docs", { color: "ffffff" });
  const posts = () => hub.requests.filter(({ route }) => route.startsWith("POST"));
  expect((await labels(env, "--dry-run", "--all")).stdout).toMatch(
    /exists +scope:docs.*would create validator:boundary:size/s,
  );
  expect(posts()).toEqual([]);

  expect(await labels(env)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`too long     validator:${LONG}`),
  });
  expect([...hub.labels.keys()].filter((name) => !name.startsWith("agent:"))).toEqual([
    "needs-human",
    "Scope: docs",
    "scope:web",
    "validator:custom:e2e",
  ]);
  expect(hub.labels.has("agent:claude")).toBe(true);
  expect(JSON.stringify(posts())).not.toContain("private");
  const sent = posts().length;
  await labels(env);
  expect(posts()).toHaveLength(sent);
});

test("says which token it lacks, and lists without one", async () => {
  const { env } = await hosted(repo);
  expect(await labels({ ...env, GH_TOKEN: READ_TOKEN })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("issues: write"),
  });
  expect(await labels({ ...env, GH_TOKEN: "" })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Set GH_TOKEN"),
  });
  expect((await labels({}, "--dry-run")).stdout).toMatch(/may exist already.*would create scope:web/s);
});
