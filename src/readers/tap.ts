import { inspect } from "node:util";
import { type FinalResults, Parser, type Result } from "tap-parser";
import type { Fields } from "../model/fields.js";
import type { TestOutcome } from "../sdk/suites.js";
import { type Frame, framesIn, placeOf, withoutStack } from "./frames.js";
import { objectOf, textOf } from "./json.js";
import { BrokenReport, type Locate, position, type Reader, uncoloured } from "./reading.js";

interface Point {
  result: Result;
  children: Point[];
  /** The `#` lines since the point before. */
  before: string[];
  after: string[];
}

const LANDMARK = /^(?:((?:not )?ok)\b|(\d+\.\.\d+)[ \t]*(?:#.*)?$|TAP version \d)/gm;
const TOO_DEEP = " ".repeat(400);
const YAML_BUDGET = 100_000;
const BLOCK = "# \0";
const FILE_NAME = /^\S+\.([cm]?[jt]sx?|t)$/;

export const readTap: Reader = (text, { locate }) => ({
  tests: streamsOf(uncoloured(text)).flatMap((stream) => outcomesOf(pointsOf(stream), [], undefined, locate)),
});

/** One command may run several producers in turn, and the parser ignores whatever follows a closing plan. */
function streamsOf(text: string): string[] {
  const cuts = [0];
  let hasPlan = false;
  let hasPoints = false;
  for (const { 0: line, 1: point, 2: plan, index } of text.matchAll(LANDMARK)) {
    if (point) hasPoints = true;
    else {
      const closes: boolean = plan !== undefined && hasPoints && !hasPlan;
      if (closes) cuts.push(index + line.length);
      else if (plan === undefined || hasPlan) cuts.push(index);
      hasPlan = plan !== undefined && !closes;
      hasPoints = false;
    }
  }
  return cuts.map((cut, at) => text.slice(cut, cuts[at + 1]));
}

function pointsOf(stream: string): Point[] {
  const parser = new Parser();
  const blocks: Fields[] = [];
  const points = collect(parser, blocks);
  // The parser would stop for good at a line that holds one of these.
  for (const line of cheapLines(stream, blocks)) parser.write(`${line.replace(/[\r\u2028\u2029]/g, " ")}\n`);
  parser.end();
  if (points.length === 0 && stream.startsWith("TAP version") && parser.syntheticPlan)
    throw new BrokenReport("is cut off");
  return points;
}

/**
 * YAML costs a hundred times what the rest does, and node:test prints a block for every test. So only the first
 * failures' blocks reach the parser. The others go to `blocks`, and leave a comment with their number.
 */
function* cheapLines(stream: string, blocks: Fields[]): Generator<string> {
  const lines = stream.split("\n").map((line) => line.trimEnd());
  let budget = YAML_BUDGET;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    if (line.startsWith(TOO_DEEP)) continue;
    yield line;
    const [, indent, not] = /^( *)(not )?ok\b/.exec(line) ?? [];
    if (indent === undefined || lines[index + 1] !== `${indent}  ---`) continue;
    const [inside, closing] = [`${indent}  `, `${indent}  ...`];
    let end = index + 2;
    while (lines[end] !== closing && (lines[end] === "" || lines[end]?.startsWith(inside))) end++;
    if (lines[end] !== closing) continue;
    const block = lines.slice(index + 2, end);
    if (not) budget -= block.reduce((chars, row) => chars + row.length, 0);
    if (not && budget >= 0) continue;
    if (not || block.includes(`${inside}type: 'suite'`)) {
      yield `${indent}${BLOCK}${blocks.push(fieldsOf(block, inside.length)) - 1}`;
    }
    index = end;
  }
}

/** A YAML block's top-level values, as text. */
function fieldsOf(rows: readonly string[], indent: number): Fields {
  const fields: Record<string, string> = {};
  let key = "";
  for (const row of rows) {
    const colon = row[indent] === " " ? -1 : row.indexOf(":");
    if (colon === -1) {
      fields[key] = fields[key] ? `${fields[key]}\n${row.trim()}` : row.trim();
      continue;
    }
    key = row.slice(indent, colon);
    const value = row.slice(colon + 2);
    fields[key] = /^['"]/.test(value) ? value.slice(1, -1) : /^[|>][+-]?$/.test(value) ? "" : value;
  }
  return fields;
}

function collect(parser: Parser, blocks: readonly Fields[]): Point[] {
  const points: Point[] = [];
  let children: Point[] = [];
  let comments: string[] = [];
  parser.on("child", (child: Parser) => {
    children = collect(child, blocks);
  });
  parser.on("comment", (comment: string) => {
    const last = points.at(-1);
    if (last && comment.startsWith(BLOCK)) last.result.diag = blocks[Number(comment.slice(BLOCK.length))];
    else if (!/^# (Subtest|(tests|pass|fail) +\d)/.test(comment)) comments.push(comment.replace(/^# ?/, "").trimEnd());
  });
  parser.on("assert", (result: Result) => {
    const point: Point = { result, children, before: comments, after: [] };
    points.push(point);
    children = [];
    comments = point.after;
  });
  parser.on("bailout", (reason: string) => {
    throw new BrokenReport(`bailed out${reason ? `: ${reason}` : ""}`);
  });
  parser.on("complete", ({ plan, count }: FinalResults) => {
    if (plan.end === null && count > 0) throw new BrokenReport("has no plan (1..N), so it may be cut off");
    const planned = plan.end === null ? 0 : plan.end - (plan.start ?? 1) + 1;
    if (planned !== count) throw new BrokenReport(`planned ${planned} tests and ran ${count}`);
  });
  return points;
}

function outcomesOf(points: Point[], outer: string[], group: string | undefined, locate: Locate): TestOutcome[] {
  return points.flatMap((point): TestOutcome[] => {
    const { result, children } = point;
    const title = result.name.trim() || `test ${result.id}`;
    const isFile = outer.length === 0 && children.length > 0 && FILE_NAME.test(title);
    const inner = outcomesOf(children, isFile ? outer : [...outer, title], isFile ? title : group, locate);
    if (result.skip || result.todo) {
      const skipped = inner.length > 0 ? inner : [{ name: [...outer, title].join(" > "), group }];
      return skipped.map(({ name, group }) => ({ name, group, status: "skipped" }));
    }
    const isSuite = children.length > 0 || objectOf(result.diag).type === "suite";
    if (isSuite && (result.ok || inner.some(({ status }) => status === "failed"))) return inner;
    const name = [...outer, title].join(" > ");
    return [...inner, result.ok ? { name, group, status: "passed" } : { name, group, ...failureOf(point, locate) }];
  });
}

function failureOf({ result, before, after }: Point, locate: Locate): Omit<TestOutcome, "name"> {
  const diagnostics = objectOf(result.diag);
  const { at, stack, location, error, message, exitCode } = diagnostics;
  // node:test prints why a file could not be loaded ahead of its point; other producers explain a point after it.
  const comments = (exitCode !== undefined ? before : result.diag ? [] : after).join("\n");
  const { file, fileName, line, lineNumber } = objectOf(at);
  const atPath = textOf(file) ?? textOf(fileName);
  const frames: Frame[] = [
    ...(atPath === undefined ? [] : [{ path: atPath, line: position(line ?? lineNumber) }]),
    ...framesIn([at, stack, comments, location].flatMap((text) => textOf(text) ?? []).join("\n")),
  ];
  const said = textOf(error) ?? textOf(objectOf(error).message) ?? textOf(message);
  const values = ["expected", "wanted", "actual", "found", "got"].flatMap((key) =>
    key in diagnostics ? `${key}: ${inspect(diagnostics[key], { breakLength: Number.POSITIVE_INFINITY })}` : [],
  );
  const thrown = exitCode === undefined ? undefined : /^\w*Error\b.*/m.exec(comments)?.[0];
  const text = [said, ...(said?.includes("\n") ? [] : values), thrown ?? comments].filter(Boolean).join("\n");
  return { status: "failed", ...placeOf(frames, locate), message: withoutStack(text) || undefined };
}
