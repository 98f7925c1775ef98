import { posix } from "node:path";
import type { Change } from "../../model/change.js";
import { GateError } from "../../model/errors.js";
import type { Side } from "../../model/finding.js";
import { pathMatcher } from "../../model/globs.js";
import { shellWord } from "../../model/text.js";
import { FILES, REPORT } from "../../policy/sections/command.js";
import type { Entry } from "../../policy/types.js";
import type { ProcessRequest } from "../../process/run.js";

/** Below what Linux and macOS allow for all arguments, and what cmd.exe allows for a line. */
const MAX_FILES_BYTES = { linux: 1_000_000, win32: 8000, other: 500_000 };

/** The command's folder from the root: "" or "packages/web". */
export function folderOf({ cwd = "" }: Entry): string {
  return posix.join("/", cwd.replaceAll("\\", "/"), "/").slice(1, -1);
}

export function usesFiles(line: string | undefined): boolean {
  return line !== undefined && line.search(FILES) !== -1;
}

/** What `{files}` stands for: the changed files that exist on this side and match `paths` or, without any, lie in `cwd`. */
export function changedPaths(entry: Entry, { files }: Change, side: Side): string[] {
  const folder = folderOf(entry);
  const wanted = entry.paths
    ? pathMatcher(entry.paths)
    : (path: string) => folder === "" || path.startsWith(`${folder}/`);
  return files
    .filter(
      ({ kind, status }) => kind !== "submodule" && status !== "deleted" && (side === "head" || status !== "added"),
    )
    .flatMap(({ path, oldPath = path }) => {
      const here = side === "head" ? path : oldPath;
      return wanted(path) && wanted(here) ? here : [];
    });
}

/** The names reach the shell as its arguments, so that it never parses them. */
export function expand(
  line: string,
  values: { base: string; folder: string; files: readonly string[] },
): Pick<ProcessRequest, "command" | "args"> {
  const command = line.replace(/(?<!\$)\{base\}/g, values.base);
  if (!usesFiles(command)) return { command };
  // A tool would take `-x` for an option and `@x` for a file of options.
  const names = values.files.map((path) => posix.relative(`/${values.folder}`, `/${path}`).replace(/^[-@+!]/, "./$&"));
  checkLength(names);
  if (process.platform === "win32") return { command: command.replace(FILES, () => names.map(forCmd).join(" ")) };
  return { command: "/bin/sh", args: ["-c", command.replace(FILES, () => '"$@"'), "sh", ...names] };
}

/** Fills in `{report}`, which differs for each run. */
export function withReport<Line extends Pick<ProcessRequest, "command" | "args">>(expanded: Line, path: string): Line {
  const fill = (line: string): string =>
    line.replace(REPORT, () => (process.platform === "win32" ? forCmd(path) : shellWord(path)));
  const { command, args } = expanded;
  return args ? { ...expanded, args: args.with(1, fill(args[1] ?? "")) } : { ...expanded, command: fill(command) };
}

function checkLength(names: readonly string[]): void {
  const { platform } = process;
  const limit = MAX_FILES_BYTES[platform === "linux" || platform === "win32" ? platform : "other"];
  if (names.reduce((bytes, name) => bytes + Buffer.byteLength(name) + 9, 0) <= limit) return;
  throw new GateError(
    "too-many-files",
    `{files} stands for ${names.length} files, more than a command line holds (${limit} bytes).`,
    "Let the tool find its own files and set `findings: changed-files`, or narrow `paths`.",
  );
}

function forCmd(name: string): string {
  if (!/["%\r\n]/.test(name)) return `"${name}"`;
  throw new GateError(
    "unsafe-file-name",
    `cmd.exe cannot be given the name ${JSON.stringify(name)} safely.`,
    "Rename the file, or leave it out with `paths`.",
  );
}
