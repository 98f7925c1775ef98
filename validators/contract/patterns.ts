import * as z from "zod/mini";
import {
  type ChangedFile,
  count,
  defineValidator,
  described,
  type Finding,
  type Line,
  resultOf,
  withinTime,
} from "../../src/sdk/builtin.js";
import { expression, regexOf } from "../shared/documents/options.js";

/** For each batch, so that the limit grows with the change while one bad line is stopped soon. */
const BATCH = { milliseconds: 2000, lines: 100_000, charactersASecond: 4_000_000 };

const rule = z.union([expression, z.strictObject({ pattern: expression, message: z.optional(z.string()) })]);

interface Rule {
  pattern: string;
  message?: string;
  regex: RegExp;
}

export default defineValidator({
  id: "contract:patterns",
  description: "Added lines avoid some regular expressions and contain others",
  options: z
    .strictObject({
      forbid: described(
        z._default(z.array(rule), []),
        "No added line may match. Each is a pattern, or `{ pattern, message }`.",
      ),
      require: described(z._default(z.array(rule), []), "Each must match at least one added line."),
      ignoreCase: described(z._default(z.boolean(), false), "Match letters in any case."),
    })
    .check(
      z.refine(({ forbid, require }) => forbid.length + require.length > 0, "List a pattern under forbid or require"),
    ),
  async run({ change, options }) {
    const compile = (given: z.infer<typeof rule>): Rule => {
      const named = typeof given === "string" ? { pattern: given } : given;
      return { ...named, regex: regexOf(named.pattern, options.ignoreCase ? "i" : "") };
    };
    const forbidden = options.forbid.map(compile);
    const missing = new Set(options.require.map(compile));
    const findings: Finding[] = [];

    let trying = { pattern: "", path: "" };
    const scan = (path: string, lines: readonly Line[]): void => {
      for (const {
        pattern,
        regex,
        message = `This line matches the forbidden pattern /${pattern}/. Rewrite or remove it.`,
      } of forbidden) {
        trying = { pattern, path };
        for (const { line, text } of lines) if (regex.test(text)) findings.push({ path, line, rule: pattern, message });
      }
      for (const required of missing) {
        trying = { pattern: required.pattern, path };
        if (lines.some(({ text }) => required.regex.test(text))) missing.delete(required);
      }
    };

    let batch: [string, readonly Line[]][] = [];
    let batchLines = 0;
    let batchCharacters = 0;
    const suspects = suspectsAmong(change.files, [...forbidden, ...missing]);
    for (const file of suspects) {
      const lines = await file.addedLines();
      batch.push([file.path, lines]);
      batchLines += lines.length;
      for (const { text } of lines) batchCharacters += text.length;
      if (batchLines < BATCH.lines && file !== suspects.at(-1)) continue;
      const scanBatch = (): void => {
        for (const added of batch) scan(...added);
      };
      const seconds = Math.floor((batchCharacters * (forbidden.length + missing.size)) / BATCH.charactersASecond);
      const culprit = (): string => `Matching /${trying.pattern}/ against ${trying.path}`;
      withinTime(BATCH.milliseconds + seconds * 1000, scanBatch, culprit);
      batch = [];
      batchLines = 0;
      batchCharacters = 0;
    }

    const matches = findings.length;
    for (const {
      pattern,
      message = `No added line matches the required pattern /${pattern}/. Add what it asks for.`,
    } of missing) {
      findings.push({ rule: pattern, message });
    }
    const faults = [
      matches > 0 && `${count(matches, "added line matches", "added lines match")} a forbidden pattern.`,
      missing.size > 0 && `${count(missing.size, "required pattern is", "required patterns are")} missing.`,
    ];
    return resultOf(findings, { clean: "The added lines fit the patterns.", found: faults.filter(Boolean).join(" ") });
  },
});

/** Anchors and lookarounds mean something else in a whole patch, and repetition needs the time limit. */
const LINE_BOUND = /[$^*+{]|\(\?[<!=]|\\[1-9k]/;

/** One search of a patch is much cheaper than reading its lines. */
function suspectsAmong(files: readonly ChangedFile[], rules: readonly Rule[]): readonly ChangedFile[] {
  const isPlain = ({ regex: { source } }: Rule): boolean =>
    !LINE_BOUND.test(source) && source.split(/[?|]/).length <= 8;
  return rules.every(isPlain) ? files.filter((file) => rules.some(({ regex }) => file.mayMatch(regex))) : files;
}
