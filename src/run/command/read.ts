import { pathToFileURL } from "node:url";
import { withinTime } from "../../model/bounded.js";
import { GateError } from "../../model/errors.js";
import { MAX_FINDINGS } from "../../model/finding.js";
import { clip } from "../../model/text.js";
import { COVERAGE_FORMATS, type Format, isOneOf, TEST_FORMATS } from "../../policy/sections/command.js";
import { readerFor } from "../../readers/formats.js";
import { createLocator, type Layout } from "../../readers/locate.js";
import { BrokenReport, type Diagnostic, type Locate, type Reading } from "../../readers/reading.js";
import { PATTERN_TIME_MS } from "./expect.js";
import type { Outcome } from "./outcome.js";

const MAX_MESSAGE = 1500;

type Content = Pick<Outcome, "diagnostics" | "tests" | "coverage" | "broken">;

/** Reports as findings, tests and coverage that no longer depend on where the tree was. */
export async function readContent(
  reports: readonly { name: string; text: string }[],
  { format, pattern }: { format: Format; pattern?: string },
  layout: Layout,
  redact: (text: string) => string,
): Promise<Content> {
  const reader = await readerFor(format);
  const locate = createLocator(layout);
  const tidy = tidier(layout.root, redact);
  const readings: Reading[] = [];
  for (const { name, text } of reports) {
    const read = (): Reading => reader(text, { locate, pattern });
    try {
      readings.push(pattern === undefined ? read() : withinTime(PATTERN_TIME_MS, read, () => `Matching /${pattern}/`));
    } catch (thrown) {
      if (!(thrown instanceof BrokenReport)) throw thrown;
      return {
        diagnostics: [],
        tests: [],
        coverage: [],
        broken: tidy(`The report ${name} ${thrown.message}`).replace(/\.?$/, "."),
      };
    }
  }

  const diagnostics = readings.flatMap((reading) => reading.diagnostics ?? []);
  const tests = readings.flatMap((reading) => reading.tests ?? []);
  checkCount(diagnostics.length + tests.length);
  for (const test of tests) {
    test.name = tidy(test.name);
    test.group &&= tidy(test.group);
    test.message &&= tidy(test.message);
  }
  const content: Content = {
    diagnostics: diagnostics.map((diagnostic) => located(diagnostic, locate, tidy, redact)),
    tests,
    coverage: readings.flatMap((reading) =>
      (reading.coverage ?? []).flatMap(([printed, hits]): Content["coverage"] => {
        const path = locate(printed);
        return path === undefined || hits.length === 0 ? [] : [[path, hits]];
      }),
    ),
  };
  return { ...content, broken: whyHollow(format, content) };
}

function whyHollow(format: Format, { tests, coverage }: Content): string | undefined {
  if (isOneOf(TEST_FORMATS, format) && tests.every(({ status }) => status === "skipped")) {
    return tests.length === 0 ? "The report has no tests." : "No test ran: all of them were skipped.";
  }
  const uncovered = isOneOf(COVERAGE_FORMATS, format) && coverage.length === 0;
  return uncovered ? "The report has no lines of any file in this repository." : undefined;
}

function checkCount(found: number): void {
  if (found <= MAX_FINDINGS) return;
  throw new GateError(
    "too-many-findings",
    `The report has ${found} findings or tests, and the limit is ${MAX_FINDINGS}.`,
    "Pass the tool `{files}`, turn off its noisiest rules, or split the command by folder.",
  );
}

/** A function that gives text without the tree's place on disk. */
export function withoutRoot(root: string): (text: string) => string {
  const prefixes = [`${pathToFileURL(root).href}/`, `${root}/`, `${root}\\`];
  return (text) => prefixes.reduce((rest, prefix) => rest.replaceAll(prefix, ""), text);
}

function tidier(root: string, redact: (text: string) => string): (text: string) => string {
  const relative = withoutRoot(root);
  return (text) => clip(relative(redact(text)), MAX_MESSAGE);
}

function located(
  { path: printed, line, endLine, column, fix, fatal, level, ...said }: Diagnostic,
  locate: Locate,
  tidy: (text: string) => string,
  redact: (text: string) => string,
): Diagnostic {
  const path = printed === undefined ? undefined : locate(printed);
  const rule = said.rule && tidy(said.rule);
  if (path === undefined) return { message: tidy(printed ? `${printed}: ${said.message}` : said.message), level, rule };
  const message = tidy(said.message);
  if (line === undefined) return { message, path, level, rule, fatal };
  return {
    message,
    path,
    line,
    endLine: endLine !== undefined && endLine > line ? endLine : undefined,
    column,
    level,
    rule,
    fatal,
    fix: fix?.every(({ text }) => redact(text) === text) ? fix : undefined,
  };
}
