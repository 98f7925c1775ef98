import { posix } from "node:path";
import * as z from "zod/mini";
import {
  type Change,
  type ChangedFile,
  type Coverage,
  count,
  defineValidator,
  described,
  type Finding,
  isTestFile,
} from "../../src/sdk/builtin.js";
import { suitesOf, suiteUnfinished } from "../shared/proof/suite.js";

const TOOLING = /(^|\/)\.|[.-](config|conf|stories|d)\.[cm]?[jt]sx?$|(^|\/)(setup|noxfile|manage|conf)\.py$/;
const NO_CODE = /^\s*($|\/\/|\/\*|\*(\/|\s|$)|#(\s|$)|[\])}]+[,;]?\s*$)/;

/** The added lines of one file that can run, in order, and whether each did. */
interface Measured {
  path: string;
  lines: { line: number; hit: boolean }[];
  added: ReadonlySet<number>;
  loaded: boolean;
}

export default defineValidator({
  id: "regression:diff-coverage",
  description: "Tests run enough of the added lines",
  requires: ["exec"],
  options: z.strictObject({
    suite: described(z.string(), "The id of a command whose `format` is `lcov` or `cobertura`."),
    minPercent: described(
      z._default(z.number().check(z.minimum(0), z.maximum(100)), 80),
      "The share of added lines that tests must run.",
    ),
  }),
  async run(context) {
    const { change, options } = context;
    const coverage = await suitesOf(context).coverage(options.suite);
    if (coverage.broken !== undefined) return suiteUnfinished(options.suite, coverage.broken);
    const isMeasurable = await measurableBy(coverage, change);
    const sources = change.files.filter(
      ({ path, status, kind }) => status !== "deleted" && kind === "file" && !isTestFile(path),
    );
    const files = await Promise.all(sources.map((file) => measure(file, coverage, isMeasurable)));

    const lines = files.flatMap((file) => file.lines);
    if (lines.length === 0) return { passed: true, summary: "The change adds no lines that can run." };
    const hits = lines.filter(({ hit }) => hit).length;
    const percent = Math.floor((1000 * hits) / lines.length) / 10;
    return {
      passed: 100 * hits >= options.minPercent * lines.length,
      summary: `Tests run ${hits} of ${count(lines.length, "added line")} (${percent}%). The minimum is ${options.minPercent}%.`,
      findings: files.flatMap(uncoveredRanges),
    };
  },
});

/**
 * Many tools leave out a file that no test loaded. It counts when the report has others of its language,
 * unless it is tooling or lies in an old top-level folder that the report never mentions, such as `scripts`.
 */
async function measurableBy({ files }: Coverage, change: Change): Promise<(path: string) => boolean> {
  const languageOf = (path: string): string => posix.extname(path).replace(/^\.[cm]?[jt]sx?$/, ".js");
  const topOf = (path: string): string => path.slice(0, path.indexOf("/") + 1);
  const languages = new Set([...files.keys()].map(languageOf));
  const measured = new Set([...files.keys()].map(topOf));
  const old = new Set((await change.list("base")).map(topOf));
  return (path) =>
    languages.has(languageOf(path)) && !TOOLING.test(path) && (measured.has(topOf(path)) || !old.has(topOf(path)));
}

async function measure(
  file: ChangedFile,
  { files }: Coverage,
  isMeasurable: (path: string) => boolean,
): Promise<Measured> {
  const { path } = file;
  const hits = files.get(path);
  const addedLines = hits || isMeasurable(path) ? await file.addedLines() : [];
  const functions = hits || addedLines.length === 0 ? [] : ((await file.syntax("head"))?.functions ?? []);
  const canRun = (line: number): boolean =>
    hits?.has(line) ?? functions.some((body) => body.line <= line && line <= body.endLine);
  // V8 counts comments, blank lines and closing brackets, which would pad the share.
  const lines = addedLines
    .filter(({ line, text }) => canRun(line) && !NO_CODE.test(text))
    .map(({ line }) => ({ line, hit: (hits?.get(line) ?? 0) > 0 }));
  return { path, lines, added: new Set(addedLines.map(({ line }) => line)), loaded: hits !== undefined };
}

/** A range runs on over added lines that cannot run. */
function uncoveredRanges({ path, lines, added, loaded }: Measured): Finding[] {
  const ranges: { line: number; endLine: number }[] = [];
  let open: (typeof ranges)[number] | undefined;
  for (const { line, hit } of lines) {
    let reach = open?.endLine ?? line;
    while (reach < line && added.has(reach + 1)) reach++;
    if (hit) open = undefined;
    else if (open && reach === line) open.endLine = line;
    else {
      open = { line, endLine: line };
      ranges.push(open);
    }
  }
  const message = loaded
    ? "No test runs this. Add a test that does, or remove it if nothing can reach it."
    : "No test loads this file. Add a test that runs it.";
  return ranges.map(({ line, endLine }) => ({
    path,
    line,
    endLine: endLine > line ? endLine : undefined,
    message,
    rule: "uncovered",
  }));
}
