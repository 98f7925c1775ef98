import * as z from "zod/mini";
import { GateError, messageOf } from "../model/errors.js";
import { LEVELS } from "../model/finding.js";
import { type Report, VERDICTS } from "../model/report.js";
import { checkShape, findingShape } from "../sdk/checked.js";

export const MAX_SHARDS = 256;

const text = z.optional(z.string());
const problem = z.object({
  code: z.string(),
  message: z.string(),
  fix: z.string(),
  plugins: z.optional(z.array(z.string())),
  executable: text,
});
const finding = { ...findingShape(), level: z.enum(LEVELS), fingerprint: z.string().check(z.regex(/^[\w-]{1,64}$/)) };
const shardNumber = z.int().check(z.positive(), z.maximum(MAX_SHARDS));

const result = z
  .object({
    id: z.string(),
    status: z.enum([...VERDICTS, "warn", "skipped"]),
    summary: z.string(),
    details: text,
    findings: z.array(z.object(finding)),
    durationMs: z.number(),
    skipReason: text,
    problem: z.optional(problem),
    fingerprint: z.optional(finding.fingerprint),
    waived: z.optional(z.array(z.object({ ...finding, by: z.string(), reason: z.string() }))),
    wouldBe: z.optional(z.enum([...LEVELS, "error"])),
  })
  .check(z.refine(({ status, problem: cause }) => status !== "error" || cause !== undefined, "An error has no cause"));

const suite = z.object({
  tests: z.array(z.object({ name: z.string(), group: text, status: z.enum(["passed", "flaky", "failed", "skipped"]) })),
  inputs: z.optional(z.array(z.string())),
  sharded: z.optional(z.boolean()),
});

const report = z.object({
  version: z.literal(1),
  verdict: z.enum(VERDICTS),
  base: z.string(),
  head: z.string(),
  results: z.array(result),
  errors: z.array(problem),
  policy: z.optional(z.object({ digest: z.string() })),
  task: z.optional(
    z.object({ id: z.string(), digest: z.string(), validators: z.array(z.string()), scope: z.array(z.string()) }),
  ),
  shard: z.optional(z.object({ index: shardNumber, count: shardNumber })),
  suites: z.optional(z.record(z.string(), suite)),
});

/** A report from a job that ran the change's code, so nothing about its shape is taken on trust. */
export function parseShardReport(json: string, fileName: string): Report {
  const refuse = (cause: string): GateError =>
    new GateError(
      "bad-shard-report",
      `${fileName} is not a Steergate report: ${cause}`,
      "Point `shard-reports` at the files that each `execute` job's `report-path` names, and at nothing else.",
    );
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (thrown) {
    throw refuse(messageOf(thrown));
  }
  return checkShape(report, value, refuse);
}
