import { createCipheriv } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isAsset, textOfAsset } from "../../src/git/assets.js";
import { fingerprints } from "../../src/model/fingerprint.js";
import { grade } from "../../src/run/grade.js";
import { check } from "../support/cli.js";
import { binary, POLICY, policyOf, runGate } from "../support/gate.js";
import { type Edits, TestRepo } from "../support/repo.js";

const CAPPED = { NODE_OPTIONS: "--max-old-space-size=256" };
const SECRET = `glpat-${"uD3mG8aE5yX1oJ6iW0nQ"}`;

/** The same on every run. */
const noise = (bytes: number) =>
  createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(bytes));
const command = (entry: object): Edits => ({ [POLICY]: policyOf({ "custom:tool": entry }) });
const nested = (depth: number) => `validators: ${"{a: ".repeat(depth)}1${"}".repeat(depth)}`;
const aliases = Array.from({ length: 12 }, (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]`);

test.skipIf(process.platform === "win32").each<[string, Edits, RegExp]>([
  ["a policy's size", { [POLICY]: `# ${"a".repeat(600_000)}` }, /512/],
  ["a policy's nesting", { [POLICY]: nested(5000) }, /nest/],
  ["a JSON policy's nesting", { ".steergate/policy.json": "[".repeat(50_000) }, /nest/],
  ["a policy's aliases", { [POLICY]: ["a0: &a0 [x]", ...aliases].join("\n") }, /alias/i],
  ["a command's output", command({ command: "yes" }), /more than 128 MiB/],
  [
    "a report's size",
    command({ command: "dd if=/dev/null of=out.xml bs=1 seek=200000000", format: "junit", reportFile: "out.xml" }),
    /limit is 128 MiB/,
  ],
  [
    "a binary's output",
    { [POLICY]: policyOf({ "custom:tool": "on" }), ".steergate/validators/tool": binary({ passed: true }, "yes") },
    /more than 64 MiB/,
  ],
])("past the limit on %s, the gate says so within a small heap", async (_, base, says) => {
  const { code, report } = await check(TestRepo.create(base, { a: "a" }), [], CAPPED);
  expect([code, report.errors]).toMatchObject([2, [{ message: expect.stringMatching(says), fix: expect.any(String) }]]);
});

test("an asset's text is judged, with its line numbers, and its other bytes are not", async () => {
  const asset = Buffer.concat([noise(2_000_000), Buffer.from(`\0key=${SECRET}\0`), noise(1000)]);
  const line = asset.subarray(0, 2_000_000).toString("latin1").split("\n").length;
  const base = {
    [POLICY]: policyOf({
      "boundary:secrets": "on",
      "contract:patterns": { options: { forbid: ["glpat", "[^\\0]\uFFFD{9}[^]*\\0"] } },
    }),
  };
  // Source is never an asset, however it is padded.
  const { result } = await runGate(TestRepo.create(base, { "data é.bin": asset, "padded é.js": asset }));
  const found = (id: string, path: string) => result(id).findings.filter((finding) => finding.path === path);
  for (const id of ["boundary:secrets", "contract:patterns"]) expect(found(id, "data é.bin")).toMatchObject([{ line }]);
  expect(found("contract:patterns", "padded é.js").length).toBeGreaterThan(1);
});

test("text with a few NULs is no asset", () => {
  expect(isAsset("notes.txt", Buffer.from(`${"text\n".repeat(1000)}\0`.repeat(100)))).toBe(false);
  expect(isAsset("blank.img", Buffer.alloc(100_000))).toBe(true);
});

test("an asset's text keeps each line's first byte, every long run and every plain line", () => {
  const piece = fc.oneof(fc.constantFrom("\n", "\0", "\xFF"), fc.string({ maxLength: 20 }));
  const keeps = fc.property(fc.array(piece, { size: "medium" }), (pieces) => {
    const given = pieces.join("");
    const kept = textOfAsset(Buffer.from(given, "latin1")).toString("latin1");
    const gist = (text: string) =>
      text.split("\n").map((line) => (line.includes("\0") ? [line[0], line.match(/[ -~]{12,}/g)] : line));
    expect(gist(kept)).toEqual(gist(given));
  });
  fc.assert(keeps, { seed: 1, numRuns: 300 });
});

test("many findings on one long line cost little more than one", async () => {
  const bundle = "a".repeat(5_000_000);
  const findings = Array.from({ length: 2000 }, (_, index) => ({ path: "app.js", line: 1, message: `${index}` }));
  const before = process.cpuUsage();
  const prints = await fingerprints("custom:lint", findings, { files: [], read: async () => bundle });
  expect(new Set(prints).size).toBe(findings.length);
  expect(process.cpuUsage(before).user).toBeLessThan(3_000_000);
});

test("a validator with too many findings is refused before any is worked on", async () => {
  const result = { passed: false, summary: "", findings: Array(500_001).fill({ message: "Bad." }) };
  await expect(grade({ id: "custom:a", level: "fail" }, result, undefined as never, "/")).rejects.toThrow(
    /limit is 500000/,
  );
});
