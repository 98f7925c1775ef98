import { expect, test } from "vitest";
import { describer } from "../../src/evasion/describe.js";
import { failuresOf, statesOf } from "../../src/evasion/failures.js";
import { recurrences } from "../../src/evasion/recurrence.js";
import type { Scene } from "../../src/evasion/scene.js";
import { standingsIn } from "../../src/evasion/standing.js";
import type { AttemptMemory } from "../../src/model/attempt.js";
import { fingerprints, resultFingerprint } from "../../src/model/fingerprint.js";
import type { Result } from "../../src/model/report.js";
import { steady } from "../../src/model/volatile.js";

const failing = (...messages: string[]) =>
  failuresOf({
    id: "external:checks",
    status: "fail",
    findings: messages.map((message) => ({ message, level: "fail", fingerprint: "" })),
  } as Result);
const identities = async (text: string) => [
  resultFingerprint("custom:a", "Failed", text),
  ...(await fingerprints("custom:a", [{ message: text }], { files: [], read: async () => "" })),
  ...statesOf(failing(text)),
];

test.each([
  ["Failed in 41s", "Failed in 1m 3s"],
  ["took 2 minutes", "took 1h2m3.5s"],
  ["at 2026-01-02T03:04:05.678Z", "at 2026-02-03 11:12:13+01:00"],
  ["Sat Jan  2 13:58:25 failed", "Sun, 3 Jan 2027 01:00:00 failed"],
  ["no /tmp/tmpab_cd/x", "no /var/folders/zz/T/x"],
  ["no /home/runner/work/_temp/ab/x", "no /home/runner/work/_temp/cd/x"],
  ["see actions/runs/123/jobs/45", "see actions/runs/9876/jobs/1"],
  ["run id: 81", "run id: 7f3a9c1"],
  ["request 123e4567-e89b-12d3-a456-426614174000 x", "request aaae4567-e89b-12d3-a456-426614174999 x"],
  ["refused 127.0.0.1:41234", "refused localhost:5555"],
  ["port 4123 is in use", "port 51234 is in use"],
  ["<Cart at 0x7f3a>", "<Cart at 0xffe01>"],
  ["{ seed: -1234 } --seed=5", "{ seed: 99 } --seed=61"],
  ["(node:123) at 1767225600000", "(node:9) at 1767225699123"],
])("%s fails in the same way as %s", async (first, second) => {
  expect(await identities(first)).toEqual(await identities(second));
});

test.each([
  ["expected 3, got 4", "expected 3, got 5"],
  ["error TS2304", "error TS2305"],
  ["import 1 is unused", "import 2 is unused"],
])("%s fails in another way than %s", async (first, second) => {
  const others = await identities(second);
  for (const identity of await identities(first)) expect(others).not.toContain(identity);
});

test.each(["1", "1.", "1s ", "run ", "/tmp", "a", "0x", "1:"])("a long run of %j is read in linear time", (unit) => {
  expect(steady(`${unit.repeat(100_000)}\nend`)).toMatch(/end$/);
});

test.each([
  ['The check "ci" failed', 'The check "ci" failed. Fix the cause.', 'The check "lint" failed. Fix the cause.'],
  [
    "Failed in 41s on the second of the three ser…",
    "Failed in 2m on the second of the three servers",
    "Failed to start",
  ],
])("a failure stored as %j, under a key that is no longer made, is found again", (label, same, other) => {
  const stored = { id: "external:checks", key: "0123456789", label, paths: [] };
  expect(recurrences([stored], failing(other, same), String).get(stored)?.finding?.message).toBe(same);
  expect(recurrences([stored], failing(other), String).size).toBe(0);
});

test("a failure is not known to be fixed while its check gives no answer, whatever its label says", async () => {
  const scene = { change: { files: [] }, redact: String } as unknown as Scene;
  const resultOf = (rule: string, check: string) =>
    ({
      id: "external:checks",
      status: "review",
      findings: [{ rule, check, message: `The check "${check}": ${rule}`, level: "review", fingerprint: "" }],
    }) as Result;
  // Its label ends at the full stop.
  const name = "Node 20. Linux";
  const stored = await describer(scene)(failuresOf(resultOf("check-failed", name))[0]);
  const isUnjudged = (pending: string, failure = stored) =>
    standingsIn(resultOf("check-pending", pending), { failures: [failure] } as AttemptMemory, scene)(failure).unjudged;
  expect([isUnjudged(name), isUnjudged("lint")]).toEqual([true, false]);
  expect(isUnjudged("lint", { ...stored, check: undefined })).toBe(true);
});
