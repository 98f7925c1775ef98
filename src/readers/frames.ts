import { isTestFile } from "../model/test-files.js";
import type { TestOutcome } from "../sdk/suites.js";
import { type Locate, position, uncoloured } from "./reading.js";

export interface Frame {
  path: string;
  line?: number;
}

const MAX_LINES = 300;
const LONGEST_FRAME = 600;
const MAX_MESSAGE_LINES = 20;

const JVM = /^\s*at (?:\S*\/)?(?<owner>[\w.$]+)\.[^.(]+\((?<path>\w+\.\w+):(?<line>\d+)\)/;
const FRAMES = [
  /^\s*File "(?<path>[^"]+)", line (?<line>\d+)/,
  /\bin (?<path>\S.*?):line (?<line>\d+)/,
  /\((?<path>[^()]*(?:\([^()]*\)[^()]*)*):(?<line>\d+):\d+\)[ {]*$/,
  /^\s*(?:at|❯) (?:async )?(?<path>(?:file:|[A-Za-z]:)?[/\\].*?):(?<line>\d+)/,
  /(?:^|[\s(['"])(?<path>(?:file:\/\/\/?)?(?:[A-Za-z]:)?[^\s:'"]+\.\w+):(?<line>\d+)/,
  /\bat (?<path>\S+) line (?<line>\d+)/,
];

/** The places that a failure's text names, in order. `owner` is the test's class or package. */
export function framesIn(text: string, owner = ""): Frame[] {
  const rows = linesOf(text);
  const near = rows.length > 2 * MAX_LINES ? [...rows.slice(0, MAX_LINES), ...rows.slice(-MAX_LINES)] : rows;
  return near.flatMap((row) => (row.length <= LONGEST_FRAME && /(:|line )\d/.test(row) ? framesOf(row, owner) : []));
}

function framesOf(row: string, owner: string): Frame[] {
  const jvm = JVM.exec(row)?.groups;
  if (jvm?.owner && jvm.path) {
    const line = position(jvm.line);
    const inPackage = { path: [...jvm.owner.split(".").slice(0, -1), jvm.path].join("/"), line };
    // Kotlin need not keep a class in its package's folder.
    return owner !== "" && jvm.owner.startsWith(owner) ? [inPackage, { path: jvm.path, line }] : [inPackage];
  }
  const frames: Frame[] = [];
  for (const frame of FRAMES) {
    const groups = frame.exec(row)?.groups;
    if (groups?.path === undefined) continue;
    const [path, line] = [groups.path, position(groups.line)];
    // Go names a file without its folder.
    if (owner !== "" && /^[^/]+\.go$/.test(path)) frames.push({ path: `${owner}/${path}`, line });
    frames.push({ path, line });
  }
  return frames;
}

/** The first frame in the repository, and the first in a test file. */
export function placeOf(frames: readonly Frame[], locate: Locate): Pick<TestOutcome, "path" | "line" | "inTest"> {
  let first: Frame | undefined;
  for (const frame of frames) {
    const path = locate(frame.path);
    if (path === undefined) continue;
    const found = { path, line: frame.line };
    first ??= found;
    if (isTestFile(path)) return { path: first.path, line: first.line, inTest: found };
  }
  return first ?? {};
}

/** What a failure says, less its stack and blank lines. */
export function withoutStack(text: string): string {
  const said = linesOf(text).filter(
    (row) => row !== "" && !/^\s*(at \S|❯ |\.\.\. \d+ more|=== (RUN|PAUSE|CONT|NAME) |--- FAIL: )/.test(row),
  );
  return said.slice(0, MAX_MESSAGE_LINES).join("\n").trim();
}

function linesOf(text: string): string[] {
  return uncoloured(text)
    .split("\n")
    .map((row) => row.trimEnd());
}
