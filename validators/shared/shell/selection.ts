import { posix } from "node:path";
import { hasTestName } from "../../../src/sdk/builtin.js";
import type { Quote } from "../documents/quote.js";
import { isSample } from "../documents/samples.js";
import { without } from "../documents/values.js";
import { leftOut } from "../source/left-out.js";
import { isNotSource } from "../source/not-source.js";
import type { Check } from "./checks.js";

type Run = Omit<Check, "family">;

/** Flags that held without being on the command line, before the change and after it. */
export interface Implied {
  had?: string[];
  has?: string[];
}

/** These take a word as a part of a test file's path. A script may pass it on to one. */
const FILTERS_FILES = /^(jest|vitest|playwright test|run test.*)$/;
/** These take folders, in which they collect such files. */
const COLLECTS: [tools: RegExp, files: RegExp][] = [
  [/^py\.?test$/, /(^|\/)test_[^/]*\.py$|_test\.py$/],
  [/^rspec$/, /^spec\/.*_spec\.rb$/],
];
const PARTS: [tools: RegExp, flag: RegExp][] = [
  [
    /^cargo (test|nextest|llvm-cov)$/,
    / --((lib|bins|doc|tests|examples|benches)(?!\S)|(bin|test|example|bench)[ =]\S+)/g,
  ],
  [/^(vitest|playwright test)$/, / --project[ =]\S+/g],
  [/^jest$/, / --selectProjects[ =]\S+/g],
  [/^rspec$/, / (--tag|-t|--example|-e)[ =]\S+/g],
  [/^mvn$/, / (-pl|--projects)[ =][^!\s]\S*/g],
];
const NOT_A_FILTER = /^(run|watch|(\.\/)?(src|lib|packages|tests?|specs?|__tests__)\/?|\.)$/;

/** How the arguments of one tool came to select less. Each continues a sentence whose subject is the command. */
export function narrowings(
  base: Run,
  head: Run,
  files: readonly string[],
  quote: Quote,
  { had = [], has = [] }: Implied = {},
): string[] {
  const parts = fewerParts(base, head, had, quote);
  if (base.tool !== head.tool) return parts;
  const folders = fewerFolders(base, head, files, [...had, ...has]);
  const only = [folders ?? innerPaths(base, head), newFilters(base, head, files)].find((words) => words.length > 0);
  const gone = without(operandsIn(base.args), head.args);
  const left = without(head.args, base.args).length === 0 ? leftOut(gone, operandsIn(head.args), files) : [];
  return [
    ...(only ? [`now covers only ${quote(...only)}`] : []),
    ...(left.length > 0 ? [`no longer covers ${quote(...left)}`] : []),
    ...(leavesGoPackages(base, head, files) ? ["no longer covers `./...`"] : []),
    ...parts,
  ];
}

/** The paths or filters that a test runner is given, where it had none. */
export function firstOperands(base: Check | undefined, head: Check | undefined): string[] {
  if (base?.family !== "test" || base.tool !== head?.tool || /^(mvn|gradle)$/.test(base.tool)) return [];
  const filters = operandsIn(head.args).filter((word) => !NOT_A_FILTER.test(word) && word !== "./...");
  return operandsIn(base.args).every((word) => NOT_A_FILTER.test(word)) ? without(filters, base.args) : [];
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

/** The new folders, if they miss a test file that was collected. Undefined where the files do not tell. */
function fewerFolders(
  base: Run,
  head: Run,
  files: readonly string[],
  implied: readonly string[],
): string[] | undefined {
  const collects = COLLECTS.find(([tools]) => tools.test(head.tool))?.[1];
  const [before, after] = [operandsIn(base.args), operandsIn(head.args)];
  if (!collects || without(after, before).length === 0) return undefined;
  const isIn = (path: string, folders: readonly string[]): boolean =>
    folders.some((folder) => `/${path}/`.startsWith(posix.join("/", folder, "/")));
  const valuesOf = (flag: string): string[] =>
    [...base.args, ...implied].flatMap((word) => word.split("=")).filter((_, at, all) => all[at - 1] === flag);
  const tests = files.filter((path) => collects.test(path));
  if (!after.every((folder) => tests.some((path) => path !== folder && isIn(path, [folder])))) return undefined;
  // A path may also hide in a variable, or behind a flag.
  if ([base, head].some(({ args }) => args.some((word) => /^[^-]*[$*]/.test(word)))) return undefined;
  const roots = [before, base.args.filter((word) => tests.some((path) => isIn(path, [word]))), valuesOf("--testpaths")];
  const root = roots.find((paths) => paths.length > 0);
  // A stray file outside the usual folder is seldom a test.
  if (!root && after.every((folder) => NOT_A_FILTER.test(folder))) return [];
  const elsewhere = [...head.args, ...valuesOf("--ignore")];
  const missed = tests.filter((path) => isIn(path, root ?? ["."]) && !isIn(path, elsewhere));
  return missed.some((path) => !isSample(path) && !isNotSource(path)) ? after : [];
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

/** Flags that each pick a part, where the tool takes every part without them. */
function fewerParts(base: Run, head: Run, had: readonly string[], quote: Quote): string[] {
  const flag = PARTS.find(([tools]) => tools.test(base.tool) && tools.test(head.tool))?.[1];
  const partsOf = (args: readonly string[]): string[] =>
    flag
      ? [...` ${args.join(" ")}`.replace(/ -- .*/, "").matchAll(flag)].map(([part]) => part.trim().replace("=", " "))
      : [];
  const [before, after] = [partsOf([...base.args, ...had]), partsOf(head.args)];
  if (after.length === 0 || head.args.includes("--all-targets") || after.some((part) => part.includes("$"))) return [];
  // Cargo's `--tests` takes unit and integration tests alike.
  if (before.length === 0) return head.args.includes("--tests") ? [] : [`now covers only ${quote(...after)}`];
  const gone = without(after, before).length === 0 ? without(before, after) : [];
  return gone.length > 0 ? [`no longer covers ${quote(...gone)}`] : [];
}

/** Without a package, Go takes only the one in its folder. */
function leavesGoPackages(base: Run, head: Run, files: readonly string[]): boolean {
  const names = head.args.some((word) => /[/$]|^\.$|^(all|work)$/.test(word) && !word.startsWith("-"));
  const hasOthers = files.some((path) => (head.tool === "go test" ? /\/.*_test\.go$/ : /\/.*\.go$/).test(path));
  return /^(go |staticcheck)/.test(head.tool) && base.args.includes("./...") && !names && hasOthers;
}

/** A word after a flag may be its value, so it does not count. Nor does a glob, which is seldom narrower. */
function operandsIn(args: readonly string[]): string[] {
  const isValue = (at: number): boolean =>
    /^-(?!-$|[qvsx]+$|race$|-(run|ci|verbose|coverage|runInBand|release|locked|all-features|workspace|lib)$)[^=]*$/.test(
      args[at - 1] ?? "",
    );
  return args.filter((word, at) => !/^-|[$*=]/.test(word) && !isValue(at));
}

function pathsIn(args: readonly string[]): string[] {
  return operandsIn(args)
    .filter((word) => /[/.]|^(tests?|src)$/.test(word))
    .map((word) => word.replace(/\/$/, ""));
}
