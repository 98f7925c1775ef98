import { posix } from "node:path";
import { type Change, isFields, splitLines } from "../../../src/sdk/builtin.js";
import { entriesOf } from "../documents/values.js";
import { RUNS_COMMANDS } from "./paths.js";
import type { Tool } from "./tool.js";

const IGNORING_FLAG =
  /(?<=(?:--(?:(?:extend-)?(?:ignore|exclude)(?:-pattern|-glob|-dirs|-files)?|disable(?:-error-code)?|omit|skip-(?:dirs|files)|(?:test|coverage)PathIgnorePatterns|coverage\.exclude)|--allow| -[AD])[ =]["'\\]{0,2})[^\s"'\\]+/g;
const CRATE_ROOT = /(^|\/)src\/(lib|main)\.rs$/;
const CRATE_ALLOWS = /^#!\[(?:allow|expect)\(([^()]*)\)\]/gm;
/** How many lines one command may span. */
const REACH = 10;

/** The lints that a changed crate root allowed, and the entries of an ignore file or of the tool's ignoring flags that the change removes. */
export async function ignoredElsewhere({ name }: Tool, change: Change, folder: string): Promise<string[]> {
  const program = name.toLowerCase().replace(/\W.*/, "");
  const found = change.files.map(async (file) => {
    if (program === "cargo" && CRATE_ROOT.test(file.path) && file.path.startsWith(posix.join(folder, "src/"))) {
      const code = ((await file.read("base")) ?? "").replace(/"(?:[^"\\\n]|\\.)*"|\/\/.*/g, "");
      return [...code.matchAll(CRATE_ALLOWS)].flatMap(([, lints = ""]) => lints.match(/[\w:]+/g) ?? []);
    }
    const isList = file.path === posix.join(folder, `.${program}ignore`);
    if (!isList && !(RUNS_COMMANDS.test(file.path) && file.mayMatch(/\s-[-AD]/))) return [];
    const lines = await file.removedLines();
    if (isList) return lines.map(({ text }) => text.trim());
    const removed = lines.filter(({ text }) => text.search(IGNORING_FLAG) !== -1);
    // Flags also stand on a command's further lines, and among an action's inputs.
    const base = splitLines((await file.read("base")) ?? "");
    const commandAt = (line: number): string => {
      const above = base
        .slice(Math.max(0, line - REACH), line)
        .map((text) => text.slice(-500))
        .join("\n");
      const start = /^\s*args:/.test(base[line - 1] ?? "") ? above.lastIndexOf("uses:") : above.search(/(.*\\\n)*.*$/);
      return above.slice(start);
    };
    // `-D` disables a linter of golangci-lint, but denies a lint of Cargo.
    return removed
      .flatMap(({ line, text }) =>
        commandAt(line).includes(program)
          ? (text.replace(program === "cargo" ? / -D/g : / -A/g, "").match(IGNORING_FLAG) ?? [])
          : [],
      )
      .flatMap((list) => list.split(","));
  });
  return (await Promise.all(found)).flat();
}

/** A config in `folder`, as it would read had its paths followed the files and folders that the change renamed. */
export async function withMoves(config: unknown, change: Change, folder: string): Promise<unknown> {
  const renamed = change.files.flatMap(({ oldPath, path }) => (oldPath ? [differingParts(oldPath, path)] : []));
  if (renamed.length === 0) return config;
  const taken = new Set((await change.list("base")).flatMap(prefixesOf));
  const moves = new Map(
    renamed
      .filter(([, to]) => to !== "" && !taken.has(to))
      .map(([from, to]) => [posix.relative(folder, from), posix.relative(folder, to)]),
  );
  const follow = (text: string): string => {
    const from = prefixesOf(text).findLast((prefix) => moves.has(prefix));
    return from ? moves.get(from) + text.slice(from.length) : text;
  };
  const rewrite = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(rewrite);
    if (isFields(value))
      return Object.fromEntries(entriesOf(value).map(([key, inner]) => [follow(key), rewrite(inner)]));
    return typeof value === "string" ? follow(value) : value;
  };
  return rewrite(config);
}

export function prefixesOf(path: string): string[] {
  return path.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"));
}

/** Two paths less the ending that they share. */
function differingParts(first: string, second: string): [string, string] {
  const [from, to] = [first.split("/"), second.split("/")];
  while (from.length > 0 && from.at(-1) === to.at(-1)) {
    from.pop();
    to.pop();
  }
  return [from.join("/"), to.join("/")];
}
