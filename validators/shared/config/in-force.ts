import type { Change, Side } from "../../../src/sdk/builtin.js";
import { entriesOf, textOf, textsOf, valueAt, without } from "../documents/values.js";
import { wordsIn } from "../shell/commands.js";
import type { Run } from "../shell/project.js";
import { sectionsOf } from "./sections.js";
import type { Tool } from "./tool.js";
import { cargo } from "./tools/cargo.js";
import { golangci, isLinterOn } from "./tools/golangci.js";
import { METRICS, nyc, vitest } from "./tools/js-tests.js";
import { coverage, PART_OF_STRICT as MYPY_PARTS, mypy, pytest } from "./tools/python.js";
import { covers, ruff } from "./tools/ruff.js";
import { PART_OF_STRICT as TYPESCRIPT_PARTS, typescript } from "./tools/typescript.js";

const isTrue = (value: unknown): boolean => /^true$/i.test(textOf(value));
const wordsAt = (root: unknown, key: string): string[] => wordsIn(textsOf(valueAt(root, key)).join(" "));
const when = (holds: boolean, flag: string): string[] => (holds ? [flag] : []);
const valued = (flag: string, value: unknown): string[] => when(textOf(value) !== "", `${flag}=${textOf(value)}`);
const floors = (prefix: string, limits: unknown): string[] =>
  METRICS.split("|").flatMap((metric) => valued(`${prefix}${metric}`, valueAt(limits, metric)));

/** The settings, each after its section's name, that turn a part of `strict` off. */
function holesIn(root: unknown, parts: string): string[] {
  const names = parts.split("|");
  const undoes = ([key, value]: [string, unknown]): boolean =>
    names.includes(key)
      ? /^(false|no|off|0)$/i.test(textOf(value))
      : isTrue(value) && [`dis${key}`, `no_${key}`].some((name) => names.includes(name));
  return entriesOf(root).flatMap(([section, options]) =>
    entriesOf(options)
      .filter(undoes)
      .map(([key]) => `${section} ${key}`),
  );
}

function strictIn(section: string, parts: string): (root: unknown, former: unknown) => string[] {
  return (root, former) =>
    when(
      isTrue(valueAt(root, section, "strict")) && without(holesIn(root, parts), holesIn(former, parts)).length === 0,
      "--strict",
    );
}

/** For each command, the configs that it reads, with the flags that their settings stand for. */
const FLAGS: [command: RegExp, Tool, flagsOf: (settings: unknown, former: unknown) => string[]][] = [
  [/test|coverage|tox/, coverage, (root) => valued("--fail-under", valueAt(root, "fail_under"))],
  [
    /test|tox/,
    pytest,
    (root) => [
      ...wordsAt(root, "addopts"),
      ...wordsAt(root, "testpaths").map((path) => `--testpaths=${path.replace(/\*.*/, "")}`),
      ...wordsAt(root, "norecursedirs").map((path) => `--ignore=${path}`),
      ...when(textsOf(valueAt(root, "filterwarnings")).includes("error"), "-Werror"),
    ],
  ],
  [/mypy/, mypy, strictIn("mypy", MYPY_PARTS)],
  [/tsc/, typescript, strictIn("compilerOptions", TYPESCRIPT_PARTS)],
  [/vitest/, vitest, (root) => floors("--coverage.thresholds.", valueAt(root, "thresholds", "global"))],
  [
    /\b(nyc|c8)\b/,
    nyc,
    (root) => [...floors("--", root), ...when(isTrue(valueAt(root, "check-coverage")), "--check-coverage")],
  ],
  [
    /cargo/,
    cargo,
    (root) =>
      when(/deny|forbid/.test(JSON.stringify(valueAt(root, "rules", "", "rust::warnings")) ?? ""), "-Dwarnings"),
  ],
];
/** The rules that Ruff took over from each linter. */
const IN_RUFF: Record<string, string[]> = { flake8: ["F"], isort: ["I"], bandit: ["S"], pylint: ["PL"] };

async function settingsOf(tool: Tool, change: Change, folder: string, side: Side = "head"): Promise<unknown> {
  const { value = {} } = (await sectionsOf(change).inForce(tool, side, folder)) ?? {};
  return tool.normalise?.(value) ?? value;
}

/** The flags that a command no longer needs, because the head's configs say the same. */
export async function configuredFlags(
  change: Change,
  { text, folder }: Pick<Run, "text" | "folder">,
): Promise<string[]> {
  const all = FLAGS.filter(([command]) => command.test(text)).map(async ([, tool, flagsOf]) =>
    flagsOf(await settingsOf(tool, change, folder), await settingsOf(tool, change, folder, "base")),
  );
  return (await Promise.all(all)).flat();
}

/** Whether a linter, as the head configures it, does the work of another tool. */
export async function lintsLike(change: Change, { check, folder }: Run, other: string): Promise<boolean> {
  if (check?.tool.includes("golangci-lint"))
    return isLinterOn(await settingsOf(golangci, change, folder), other.replace(" ", ""));
  const codes = check?.tool.includes("ruff") && !check.args.includes("format") ? textsOf(valueAt(IN_RUFF, other)) : [];
  if (codes.length === 0) return false;
  const selected = textsOf(valueAt(await settingsOf(ruff, change, folder), "select"));
  return codes.every((code) => covers(selected, code));
}
