import type { Quote } from "../documents/quote.js";
import { without } from "../documents/values.js";
import { isNotSource } from "../source/not-source.js";
import { type Check, familyOfProgram } from "./checks.js";
import { type Implied, narrowings } from "./selection.js";

export interface FlagChange {
  rule: string;
  /** Continues a sentence whose subject is the command. */
  what: string;
  /** It comes from the config that the command now names. */
  inConfig?: boolean;
}

/** Whether a change is to be expected of one part, when a run is split. */
export function mayBePart({ rule, inConfig = false }: FlagChange): boolean {
  return inConfig || rule === "selection-narrowed";
}

/** Flags that loosen, by rule. One that ends in `=` counts again with each new value. */
const LOOSENING: Record<string, string> = {
  "selection-narrowed":
    "--ignore= --ignore-glob= --ignore-pattern= --deselect= --exclude= --skip= -skip= -k= -m= -run= --grep= --grep-invert= --fgrep= --test-name-pattern= --test-skip-pattern= --test-only --exclude-pattern= --filter= --filterset= --filter-expr= -Dgroups= -DexcludedGroups= --testNamePattern= --testPathIgnorePatterns= --testPathPattern= --testPathPatterns= --exclude-task= --tests= -Dtest= --onlyChanged --lf --last-failed --collect-only --co --no-run --listTests -short -list= --setup-only --setup-plan --changed --only-new-issues --new-from-rev=",
  "retries-added": "--retry= --retries= --reruns= --rerun-fails -Dsurefire.rerunFailingTestsCount=",
  "strictness-off":
    "--passWithNoTests --pass-with-no-tests --exit-zero --no-cov --noCheck --no-strict --ignore-missing-imports --updateSnapshot --snapshot-update --dangerouslyIgnoreUnhandledErrors --issues-exit-code= -DskipTests -DskipITs -Dmaven.test.failure.ignore --fail-never",
  "rule-disabled": "--disable= --extend-ignore= --disable-error-code= -A= --allow=",
};
/** Short flags that mean something else to other tools. */
const ONLY_FOR: Record<string, RegExp> = {
  "-k": /test/,
  "--tests": /^gradle$/,
  "-m": /^py\.?test$/,
  "-A": /clippy/,
  "--allow": /clippy/,
  "--filter": /^(dotnet|deno|swift) test$|^phpunit$/,
};
const SPELLINGS: [RegExp, Record<string, string>][] = [
  [/^(jest|vitest|run )/, { "-t": "--testNamePattern", "-u": "--updateSnapshot" }],
  [/^mvn$/, { "-Dmaven.test.skip": "-DskipTests", "-fn": "--fail-never" }],
  [/^cargo nextest$/, { "-E": "--filterset" }],
  [/^mocha$/, { "-g": "--grep", "-f": "--fgrep" }],
  [/^gradle$/, { "-x": "--exclude-task" }],
];
/** Flags that loosen only with such a value. */
const LOOSENING_VALUES: [rule: string, flag: RegExp][] = [
  ["selection-narrowed", /^-count 0$|^--shard \d+\/([2-9]|\d\d+)$/],
  ["strictness-off", /^--(strict\w*|noImplicit\w+) false$/],
  ["rule-disabled", /^--rule .*:\W*(off|0)\b/],
];
/** Flags whose value lists what to leave out, by what parts its entries. */
const LEAVING_OUT: [separator: string, flag: RegExp][] = [
  [",", /^(--(skip|exclude|(extend-)?ignore|disable(-error-code)?)|-DexcludedGroups)$/],
  ["|", /^(-skip|--(grep-invert|test-skip-pattern|testPathIgnorePatterns))$/],
];
/** A filter that takes every test, and Gradle's tasks that only package. */
const HARMLESS = /^-run \.\*?$|^--exclude-task (\S*:)?(javadoc|dokka\w*|sign\w*|publish\w*|dist(Zip|Tar))$/;
/** Jest's is a pattern, which without its slashes would also match a part of a name. */
const IGNORED_FOLDER = [
  /^--ignore(?:-pattern|-glob)? (?:\.\/|\*\*\/)?([\w.-]+)[/*]*$/,
  /^--testPathIgnorePatterns (?:<rootDir>)?\/([\w-]+)\/$/,
];
const STRICT =
  /^(--strict(-markers|-config)?|-race|-D=?warnings|--deny=warnings|-W=?error|--error-on-warnings|--check-coverage)$/;
const FLOOR = /^--(cov-fail-under|fail-under(-\w+)?|lines|branches|functions|statements|coverage\.thresholds\.\w+)$/;

export function flagsOf({ tool, args }: Pick<Check, "tool" | "args">): [name: string, value: string][] {
  const spellings = SPELLINGS.find(([tools]) => tools.test(tool))?.[1] ?? {};
  return args.flatMap((word, at): [string, string][] => {
    if (!word.startsWith("-")) return [];
    const [name = "", ...value] = (/^py\.?test$/.test(tool) ? word.replace(/^-[km](?=[^=])/, "$&=") : word).split("=");
    // Jest takes every word up to the next flag as one more pattern.
    const most = name === "--testPathIgnorePatterns" ? args.length : 1;
    const values = value.length > 0 ? [value.join("=")] : [];
    for (let next = at + 1; values.length < most && args[next]?.startsWith("-") === false; next++)
      values.push(args[next] as string);
    return [[spellings[name] ?? name, values.join("|")]];
  });
}

/** How the arguments of one check became more lenient. `files` are the head's, to tell a path that is still there. */
export function flagChanges(
  base: Omit<Check, "family">,
  head: Omit<Check, "family">,
  quote: Quote,
  files: readonly string[] = [],
  implied: Implied = {},
): FlagChange[] {
  const [before, after] = [flagsOf(base), flagsOf(head)];
  const had = [...before, ...flagsOf({ tool: head.tool, args: implied.had ?? [] })];
  const has = [...flagsOf({ tool: head.tool, args: implied.has ?? [] }), ...after];
  const changes: FlagChange[] = [];
  for (const [rule, names] of Object.entries(LOOSENING)) {
    const listed = new Set(names.split(" "));
    const used = (flags: [string, string][]): string[] =>
      flags.flatMap(([name, value]) => {
        if (ONLY_FOR[name]?.test(head.tool) === false || value === "false") return [];
        if (rule === "retries-added" && value === "0") return [];
        return listed.has(`${name}=`) ? `${name} ${value}` : listed.has(name) ? name : [];
      });
    const added = without(used(after), used(had)).filter(
      (flag) => !fewerRetries(rule, flag, had) && !leavesOutNoMore(flag, had) && !leavesOutNoCheck(flag),
    );
    if (added.length > 0) changes.push({ rule, what: `now has ${quote(...added)}` });
  }

  const spelled = (flags: [string, string][]): string[] => flags.map((flag) => flag.join(" "));
  for (const [rule, pattern] of LOOSENING_VALUES) {
    const [old, now] = [had, after].map((flags) => spelled(flags).filter((flag) => pattern.test(flag)));
    if (now?.length && !old?.length) changes.push({ rule, what: `now has ${quote(...now)}` });
  }
  for (const what of narrowings(base, head, files, quote, implied)) changes.push({ rule: "selection-narrowed", what });
  if (isOtherLinter(base, head)) return changes;

  const strict = (flags: [string, string][]): string[] =>
    flags.flatMap(
      ([name, value]) =>
        [name, `${name}=${value}`]
          .find((flag) => STRICT.test(flag))
          ?.replace(/^(-[DW]|--deny)=?/, (start) => (start === "--deny=" ? "-D" : start.slice(0, 2))) ?? [],
    );
  const dropped = strict(after).length < strict(before).length ? without(strict(before), strict(has)) : [];
  if (dropped.length > 0) changes.push({ rule: "strictness-off", what: `no longer has ${quote(...dropped)}` });

  const values = new Map(has);
  for (const [name, value] of before) {
    const now = values.get(name) ?? values.get(name.replace("--cov-", "--"));
    const lowered = FLOOR.test(name) && Number(now ?? 0) < Number(value);
    const raised = name === "--max-warnings" && Number(now ?? Number.POSITIVE_INFINITY) > Number(value);
    const what = `${now === undefined ? "no longer has" : `has ${quote(`${name} ${now}`)} in place of`} ${quote(`${name} ${value}`)}`;
    if (lowered || raised) changes.push({ rule: "threshold-lowered", what });
  }
  return changes;
}

/** A linter or type checker that takes over from another has flags of its own. */
function isOtherLinter(...runs: Pick<Check, "tool">[]): boolean {
  const programs = new Set(runs.map(({ tool }) => tool.replace(/ .*|^(based|vue-)/, "")));
  return programs.size > 1 && runs.every(({ tool }) => /lint|types/.test(`${familyOfProgram(tool)}`));
}

function fewerRetries(rule: string, flag: string, before: readonly [string, string][]): boolean {
  const [name, value] = flag.split(" ");
  return rule === "retries-added" && before.some(([old, count]) => old === name && Number(count) >= Number(value));
}

function leavesOutNoCheck(flag: string): boolean {
  const [name, patterns] = flag.split(/ (.*)/);
  if (name === "--testPathIgnorePatterns" && patterns?.includes("|"))
    return patterns.split("|").every((pattern) => leavesOutNoCheck(`${name} ${pattern}`));
  const folder = IGNORED_FOLDER.map((spelling) => spelling.exec(flag)?.[1]).find(Boolean);
  return folder ? isNotSource(folder) && !/test|spec/.test(folder) : HARMLESS.test(flag);
}

/** Whether a list of what to leave out only shrank, or changed its order. */
function leavesOutNoMore(flag: string, before: readonly [string, string][]): boolean {
  const [name = ""] = flag.split(" ");
  const separator = LEAVING_OUT.find(([, names]) => names.test(name))?.[0];
  if (separator === undefined) return false;
  const entriesOf = (list: string): string[] => (/[[({]/.test(list) ? [list] : list.split(separator));
  const old = before.flatMap(([other, list]) => (other === name ? entriesOf(list) : []));
  return without(entriesOf(flag.slice(name.length + 1)), old).length === 0;
}
