import type { Format } from "../src/policy/sections/command.js";

export const LINES_PER_FILE = 100;

export const sourcePath = (file: number): string => `src/part${file % 20}/file${file}.js`;
export const sourceLine = (line: number): string => `export const value${line} = ${line}`;

interface Item {
  path: string;
  line: number;
  message: string;
}

type Writer = (files: Item[][]) => string;

const each = (files: Item[][], row: (item: Item, index: number) => string): string => files.flat().map(row).join("");
const byFile = (files: Item[][], block: (path: string, items: Item[]) => string): string =>
  files.map((items) => block(items[0]?.path ?? "", items)).join("");
const diagnostic = ({ path, line, message }: Item): object => ({
  message,
  location: { path, range: { start: { line, column: 1 } } },
  severity: "ERROR",
});

const WRITERS: Record<Format, Writer> = {
  sarif: (files) => {
    const results = files.flat().map(({ path, line, message }) => ({
      ruleId: "semi",
      level: "error",
      message: { text: message },
      locations: [
        { physicalLocation: { artifactLocation: { uri: `file:///ci/${path}` }, region: { startLine: line } } },
      ],
    }));
    return JSON.stringify({ version: "2.1.0", runs: [{ tool: { driver: { name: "lint" } }, results }] });
  },
  eslint: (files) =>
    JSON.stringify(
      files.map((items) => ({
        filePath: `/ci/${items[0]?.path}`,
        messages: items.map(({ line, message }) => ({ ruleId: "semi", severity: 2, message, line, column: 1 })),
      })),
    ),
  rdjson: (files) => JSON.stringify({ diagnostics: files.flat().map(diagnostic) }),
  rdjsonl: (files) => each(files, (item) => `${JSON.stringify(diagnostic(item))}\n`),
  checkstyle: (files) => {
    const error = ({ line, message }: Item): string =>
      `<error line="${line}" severity="error" message="${message}" source="semi"/>\n`;
    return `<checkstyle>\n${byFile(files, (path, items) => `<file name="${path}">\n${items.map(error).join("")}</file>\n`)}</checkstyle>`;
  },
  text: (files) => each(files, ({ path, line, message }) => `${path}:${line}:1: error: ${message} [semi]\n`),
  diff: (files) => {
    const hunk = ({ line, message }: Item): string =>
      `@@ -${line} +${line} @@\n-${sourceLine(line)}\n+${sourceLine(line)}; // ${message}\n`;
    return byFile(files, (path, items) => `--- a/${path}\n+++ b/${path}\n${items.map(hunk).join("")}`);
  },
  junit: (files) => {
    const testCase = ({ path, line, message }: Item): string =>
      `<testcase classname="${path}" name="case ${line}"><failure message="Not equal">Not equal: ${message}\n    at run (/ci/${path}:${line}:1)</failure></testcase>\n`;
    return `<testsuites>\n${byFile(files, (path, items) => `<testsuite name="${path}">\n${items.map(testCase).join("")}</testsuite>\n`)}</testsuites>`;
  },
  tap: (files) => {
    const point = ({ path, line, message }: Item, index: number): string =>
      `not ok ${index + 1} - case ${index}\n  ---\n  location: '/ci/${path}:${line}:1'\n  error: '${message}'\n  ...\n`;
    return `TAP version 13\n${each(files, point)}1..${files.flat().length}`;
  },
  lcov: (files) =>
    byFile(
      files,
      (path, items) =>
        `SF:${path}\n${items.map(({ line, message }) => `FN:${line},${message}\nDA:${line},${line % 2}\n`).join("")}end_of_record\n`,
    ),
  cobertura: (files) => {
    const row = ({ line, message }: Item): string =>
      `<method name="${message}"><lines><line number="${line}" hits="${line % 2}"/></lines></method>\n`;
    return `<coverage>\n${byFile(files, (path, items) => `<class filename="${path}">\n${items.map(row).join("")}</class>\n`)}</coverage>`;
  },
};

export const FORMATS = Object.keys(WRITERS) as Format[];

/** A report with one finding, failed test or measured line for each line of each file, padded towards `bytes`. */
export function toolReport(format: Format, size: { files: number; lines?: number; bytes?: number }): string {
  const { files, lines = LINES_PER_FILE, bytes = 0 } = size;
  const write = (padding: string): string =>
    WRITERS[format](
      Array.from({ length: files }, (_, file) =>
        Array.from({ length: lines }, (_, row) => ({
          path: sourcePath(file),
          line: row + 1,
          message: `Missing semicolon after value${row + 1}.${padding}`,
        })),
      ),
    );
  const plain = write("");
  const spare = Math.floor((bytes - plain.length) / (files * lines));
  return spare > 0 ? write("".padEnd(spare, " and so on")) : plain;
}
