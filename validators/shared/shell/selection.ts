import { hasTestName } from "../../../src/sdk/builtin.js";
import type { Quote } from "../documents/quote.js";
import { without } from "../documents/values.js";
import { leftOut } from "../source/left-out.js";
import type { Check } from "./checks.js";

type Run = Omit<Check, "family">;

/** These take a word as a part of a test file's path. A script may pass it on to one. */
const FILTERS_FILES = /^(jest|vitest|playwright test|run test.*)$/;
const NOT_A_FILTER = /^(run|watch|(\.\/)?(src|lib|packages|tests?|specs?|__tests__)\/?|\.)$/;

/** How the arguments of one tool came to select less. Each continues a sentence whose subject is the command. */
export function narrowings(base: Run, head: Run, files: readonly string[], quote: Quote): string[] {
  if (base.tool !== head.tool) return [];
  const only = [innerPaths(base, head), newFilters(base, head, files)].find((words) => words.length > 0);
  const gone = without(operandsIn(base.args), head.args);
  const left = without(head.args, base.args).length === 0 ? leftOut(gone, operandsIn(head.args), files) : [];
  return [
    ...(only ? [`now covers only ${quote(...only)}`] : []),
    ...(left.length > 0 ? [`no longer covers ${quote(...left)}`] : []),
    ...(leavesWorkspace(base, head, files) ? ["no longer covers the whole workspace"] : []),
  ];
}

function innerPaths(base: Run, head: Run): string[] {
  const [oldPaths, paths] = [pathsIn(base.args), pathsIn(head.args)];
  const everything = oldPaths.length === 0 || oldPaths.some((path) => /^\.(\/\.\.\.)?$/.test(path));
  const inside = (path: string): boolean =>
    everything
      ? /\.\w+(::.*)?$/.test(path) || oldPaths.includes("./...")
      : oldPaths.some((old) => path.startsWith(`${old}/`));
  return paths.every((path) => inside(path) && !oldPaths.includes(path)) ? paths : [];
}

/** The words that newly pick some of the tests. */
function newFilters(base: Run, head: Run, files: readonly string[]): string[] {
  const filtersOf = ({ args }: Run): string[] => operandsIn(args).filter((word) => !NOT_A_FILTER.test(word));
  const filters = without(filtersOf(head), base.args);
  if (filters.length === 0 || filtersOf(base).length > 0) return [];
  if (head.tool === "cargo test") return filters;
  const tests = FILTERS_FILES.test(head.tool)
    ? files.filter((path) => /\.[cm]?[jt]sx?$/.test(path) && hasTestName(path))
    : [];
  const words = without(operandsIn(head.args), ["run", "watch"]).map((word) => word.replace(/^\.\//, "").toLowerCase());
  const picked = tests.filter((path) => words.some((word) => path.toLowerCase().includes(word)));
  return picked.length > 0 && picked.length < tests.length ? filters : [];
}

function leavesWorkspace(base: Run, head: Run, files: readonly string[]): boolean {
  const has = ({ args }: Run, flag: RegExp): boolean => args.some((word) => flag.test(word));
  const isCargo = head.tool.startsWith("cargo ");
  const whole = isCargo ? /^--(workspace|all)$/ : /^(--workspaces|--?ws)$/;
  if (!has(base, whole) || has(head, whole)) return false;
  // Without either flag, npm runs the root's script, which may cover them all.
  if (!isCargo) return has(head, /^(-w|--workspace)(=|$)/);
  // Cargo takes every member by itself, unless the root is a package too.
  const narrower =
    has(head, /^(-p|--package)(=|$)/) ||
    (head.tool !== "cargo fmt" && files.some((path) => /^src\/(lib|main)\.rs$/.test(path)));
  return narrower && files.some((path) => path.endsWith("/Cargo.toml") && !/(^|\/)fuzz\//.test(path));
}

/** A word after a flag may be its value, so it does not count. Nor does a glob, which is seldom narrower. */
function operandsIn(args: readonly string[]): string[] {
  const isValue = (at: number): boolean =>
    /^-(?!-$|[qvsx]+$|race$|-(run|ci|verbose|coverage|runInBand|release|locked|all-features)$)[^=]*$/.test(
      args[at - 1] ?? "",
    );
  return args.filter((word, at) => !/^-|[$*=]/.test(word) && !isValue(at));
}

function pathsIn(args: readonly string[]): string[] {
  return operandsIn(args)
    .filter((word) => /[/.]|^(tests?|src)$/.test(word))
    .map((word) => word.replace(/\/$/, ""));
}
