import { posix } from "node:path";
import * as z from "zod/mini";
import {
  type Change,
  count,
  defineValidator,
  described,
  type Finding,
  pathMatcher,
  resultOf,
  type Side,
  splitLines,
  withinTime,
} from "../../src/sdk/builtin.js";
import { expression, globs, regexOf, text } from "../shared/documents/options.js";
import { quoter } from "../shared/documents/quote.js";

const claim = z.strictObject({
  statedIn: described(z.clone(text), "The file that states the number."),
  pattern: described(
    expression.check(
      z.refine(
        (source) => /(?<!\\)\((?!\?[:=!]|\?<[=!])/.test(source),
        "Put the number in a group, as in (\\d+) rules",
      ),
    ),
    "A regular expression for one line, whose first group is the number.",
  ),
  files: described(z.clone(globs), "The files to count."),
  unit: described(z._default(z.enum(["files", "folders"]), "files"), "Count the files, or the folders that hold them."),
});

type Claim = z.infer<typeof claim>;

interface Statement {
  line: number;
  value: number;
  /** The line with another number in its place. */
  restated(value: number): string;
}

export default defineValidator({
  id: "regression:drift",
  description: "A count that a file states equals the number of files there are",
  options: z.strictObject({
    counts: described(z.array(claim).check(z.minLength(1)), "Each is `{ statedIn, pattern, files, unit? }`."),
  }),
  async run({ change, options, redact }) {
    const quote = quoter(redact);
    const findings: Finding[] = [];
    for (const one of options.counts) {
      const path = posix.normalize(one.statedIn);
      const [base, head] = await Promise.all([measure(change, "base", one), measure(change, "head", one)]);
      const truth = `${count(head.actual, one.unit.slice(0, -1))} in ${quote(...[one.files].flat())}`;
      if (head.statements.length === 0) {
        const message = `Nothing here matches /${one.pattern}/. State the count, which is ${truth}, or correct the policy.`;
        findings.push({
          path,
          rule: "count-missing",
          level: base.statements.length === 0 ? "warn" : undefined,
          message,
        });
      }
      for (const { line, value, restated } of head.statements.filter((stated) => stated.value !== head.actual)) {
        const wasWrong = base.actual === head.actual && base.statements.some((stated) => stated.value === value);
        const message = `This says ${value}, but there ${head.actual === 1 ? "is" : "are"} ${truth}. If that is as it should be, write ${head.actual}; if not, restore the files.`;
        findings.push({
          path,
          line,
          rule: "count-drifted",
          level: wasWrong ? "warn" : undefined,
          message,
          suggestion: restated(head.actual),
        });
      }
    }
    return resultOf(findings, {
      clean: "Stated counts are true.",
      found: `${count(findings.length, "stated count is", "stated counts are")} not true.`,
    });
  },
});

async function measure(
  change: Change,
  side: Side,
  { statedIn, pattern, files, unit }: Claim,
): Promise<{ actual: number; statements: Statement[] }> {
  const counted = (await change.list(side)).filter(pathMatcher([files].flat()));
  const lines = splitLines((await change.read(side, statedIn)) ?? "");
  const regex = regexOf(pattern, "dg");
  const find = (): Statement[] =>
    lines.flatMap((content, index) =>
      [...content.matchAll(regex)].flatMap(({ 1: stated = "", indices }) => {
        const [start, end] = indices?.[1] ?? [];
        if (!/^\d[\d,]*$/.test(stated)) return [];
        const spelled = (value: number): string => (stated.includes(",") ? value.toLocaleString("en-US") : `${value}`);
        const restated = (value: number): string => content.slice(0, start) + spelled(value) + content.slice(end);
        return { line: index + 1, value: Number(stated.replaceAll(",", "")), restated };
      }),
    );
  return {
    actual: unit === "files" ? counted.length : new Set(counted.map(posix.dirname)).size,
    statements: withinTime(2000, find, () => `Matching /${pattern}/ against ${statedIn}`),
  };
}
