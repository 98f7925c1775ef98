import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FORMATS, sourcePath, toolReport } from "../../bench/tool-reports.js";
import { BrokenReport, type Reading } from "../../src/readers/reading.js";
import { read } from "./read.js";

const SEEDED = { seed: 5, numRuns: 120 };
const FILES = [sourcePath(0), sourcePath(1)];
/** A cut at the end of a line or a record leaves a shorter report that nothing can tell from a whole one. */
const UNDELIMITED = ["text", "diff", "rdjsonl", "lcov"];

const sizeOf = ({ diagnostics, tests, coverage }: Reading) =>
  (diagnostics ?? tests ?? coverage?.flatMap(([, hits]) => hits))?.length;

/** Any other error is the reader's own fault. */
const orRefused = (reading: Promise<Reading>) =>
  reading.catch((thrown) => {
    if (thrown instanceof BrokenReport) return undefined;
    throw thrown;
  });

function expectSound(reading: Reading | undefined) {
  for (const { message, path, line } of reading?.diagnostics ?? []) {
    expect([typeof message, typeof (path ?? ""), Number.isInteger(line ?? 1) && (line ?? 1) > 0]).toEqual([
      "string",
      "string",
      true,
    ]);
  }
}

describe.each(FORMATS)("%s", (format) => {
  const whole = toolReport(format, { files: 2, lines: 2 });

  test("reads the same with CRLF", async () => {
    const reading = await read(format, whole, FILES);
    expect(sizeOf(reading)).toBe(4);
    const withoutFixes = ({ diagnostics, ...rest }: Reading) => [
      rest,
      diagnostics?.map(({ fix: _, ...finding }) => finding),
    ];
    expect(withoutFixes(await read(format, whole.replaceAll("\n", "\r\n"), FILES))).toEqual(withoutFixes(reading));
  });

  test.skipIf(UNDELIMITED.includes(format))("is refused wherever it is cut", async () => {
    for (let length = 0; length < whole.length; length += 3) {
      const reading = await orRefused(read(format, whole.slice(0, length), FILES));
      // A run with no tests is refused one level up.
      expect(reading?.tests?.length === 0 ? undefined : reading, whole.slice(0, length)).toBeUndefined();
    }
  });

  test("is read or refused, whatever is spliced into it", async () => {
    const junk = fc.oneof(
      fc.string({ unit: "binary", maxLength: 8 }),
      fc.constantFrom("\n", "<", "&", '"', "{", "]", "-1", "null", "    "),
    );
    const splice = fc.asyncProperty(fc.nat(whole.length), fc.nat(30), junk, async (start, removed, text) => {
      expectSound(await orRefused(read(format, whole.slice(0, start) + text + whole.slice(start + removed), FILES)));
    });
    await fc.assert(splice, SEEDED);
  });
});

test.each(["sarif", "eslint", "rdjson"] as const)(
  "%s is read or refused when any value has another type",
  async (format) => {
    const whole = toolReport(format, { files: 1, lines: 1 });
    const swap = fc.asyncProperty(fc.nat(18), fc.jsonValue({ maxDepth: 1 }), async (target, other) => {
      let seen = 0;
      const report = JSON.stringify(JSON.parse(whole), (_, value) => (seen++ === target ? other : value));
      expectSound(await orRefused(read(format, report, FILES)));
    });
    await fc.assert(swap, SEEDED);
  },
);
