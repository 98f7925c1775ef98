import type { Command } from "./commands.js";
import { packagesOf } from "./workspaces.js";

/** `any` is a script such as `check` or `ci`, which may do all of them. */
export type Family = "test" | "lint" | "types" | "security" | "any";

/** What a command checks. */
export interface Check {
  family: Family;
  /** The program with its subcommand, or `run NAME` for a script or a target. */
  tool: string;
  args: string[];
  /** The workspace's packages that it is run in, where the command chooses them. */
  packages?: string[];
}

const PROGRAMS: [Family, RegExp][] = [
  [
    "test",
    /^(jest|vitest|mocha|ava|tap|karma|jasmine|py\.?test|unittest|tox|nox|rspec|phpunit|ctest|bats|gotestsum|ginkgo|uvu|pest|(go|wasm-pack|sbt|cargo|cross|dotnet|deno|bun|swift|mix|flutter|dart|bazel|playwright|hatch|ng|react-scripts) test|cargo (nextest|llvm-cov|tarpaulin)|cypress run|coverage report|node --test)$/,
  ],
  [
    "lint",
    /^(eslint|oxlint|stylelint|xo|standard|standardrb|knip|flake8|pylint|rubocop|staticcheck|shellcheck|actionlint|ruff|golangci-lint|pre-commit|prek|biome (check|ci|lint)|go vet|cargo (clippy|fmt)|(deno|next) lint|prettier|black|isort|oxfmt|revive|dprint check|(biome|dotnet) format|deno fmt)$/,
  ],
  ["types", /^(tsc|tsgo|vue-tsc|svelte-check|mypy|pyright|basedpyright|phpstan|(cargo|deno|ty|pyrefly) check)$/],
  [
    "security",
    /^(bandit|semgrep|gosec|govulncheck|gitleaks|zizmor|pip-audit|osv-scanner|(npm|pnpm|yarn|cargo) audit|cargo deny)$/,
  ],
  ["any", /^steergate check$/],
];
const ONLY_INFORMS =
  / --(version|help|init|showConfig|print-config)( |$)|^\S+ (install|clean|list)( |$)|^tsc -v$|^pre(k|-commit) (?!run\b)[a-z]/;
const FORMATTER = /^(prettier|black|isort|oxfmt|(cargo|deno) fmt|dotnet format)$/;
/** Programs that only start another, with the subcommand that does so. */
const LAUNCHER =
  /^(npx|corepack|pnpx|bunx|uvx|sudo|env|time|timeout|nice|xvfb-run|cross-env|dotenv|c8|nyc|python[\d.]*|py|bash|sh|pwsh|(uv|poetry|pipenv|pdm|hatch|pipx|coverage) run|(bundle|npm|pnpm|yarn) (exec|dlx))$/;
/** Launchers with arguments of their own, after which only a known program can be made out. */
const WRAPPER =
  /^((docker|podman)(-compose| compose)?|nix|mise|asdf|direnv|devbox|conda|(micro)?mamba|pixi|rustup|coverage|go) (run|exec|x|develop|shell|tool)\b|^dotnet[- ]coverage collect\b/;
/** A wrapper may take its command as one word. */
const QUOTED_COMMAND = /^[a-z][\w.-]* [^|&;\n]*$/;
/** Subcommands that run another of Cargo's, in several configurations. */
const CARGO_WRAPPER = /^(hack|all-features|minimal-versions|miri|insta|careful)$/;
const SCRIPT_RUNNER =
  /^(npm|pnpm|yarn|bun|turbo|nx|lerna|make|just|task|rake|composer|run-[sp]|npm-run-all2?|poe|inv(oke)?|mage|nps)$/;
/** These run a task of the project's by its name. Some run a program too. */
const TASK_RUNNER = /^((mise|pixi|pdm|hatch|pipenv|rye) run|deno task|cargo (make|xtask))$/;
const TAKES_VALUE =
  /^(-[CFfwWX]|--(filter|scope|prefix|dir|cwd|workspace|with|group|extra|python|project|package|directory))$/;
const JVM_BUILD = /^(mvn|gradle)w?$/;
const NOT_A_SCRIPT = /^(ci|i|install|add|remove|publish|config|cache|link|pack|version)$/;

const NAMES: [Family, RegExp][] = [
  ["types", /^((test-)?type-?checks?|(check|test)-type(s|script)|types?-(check|tests?)|tsc|mypy|pyright)\b/],
  ["lint", /\b(lint|eslint|clippy|vet|rubocop)\b|\b(format|fmt|prettier)-check\b|^check-(format|fmt)/],
  ["test", /\b(tests?|specs?|e2e|coverage|testcov|pytest)\b/],
  ["any", /^(run-)?(checks?|verify|validate|ci)\b/],
];
const NOT_CHECKING =
  /\b(fix|watch|update|dev|ui|debug|install|setup|prepare|clean|build|generate|upload|publish|report|test-reporter|serve|start|staged|write|deps)\b/;

/** Whether a command that is not a known check is plainly no unknown one either. */
export function isChore(text: string): boolean {
  return (
    ONLY_INFORMS.test(text) ||
    (/\b(install|setup|prepare|clean|build|upload|publish|cache|ci$)\b/i.test(text) &&
      !/\b(test|lint|check)/i.test(text))
  );
}

export function onlyFormats({ tool, args }: Check): boolean {
  return FORMATTER.test(tool) || /^(biome format|dprint check|ruff format)\b/.test(`${tool} ${args[0]}`);
}

/** A check's tool, with Ruff's formatter told from its linter. */
export function workOf(check: Check | undefined): string {
  return check ? `${check.tool}${onlyFormats(check) ? " format" : ""}` : "";
}

/** Whether one check is a linter, and the other only looks at layout. */
export function isOnlyLayout(old: Check | undefined, now: Check | undefined): boolean {
  const lints = old && familyOfProgram(old.tool) === "lint" && !onlyFormats(old) && !/^pre(k|-commit)$/.test(old.tool);
  return !!lints && now !== undefined && onlyFormats(now);
}

/** What a script, a target or a job checks, to judge by its name. */
export function familyOfName(name: string): Family | undefined {
  const words = name.toLowerCase().replace(/[^a-z\d]+/g, "-");
  return NOT_CHECKING.test(words) ? undefined : NAMES.find(([, pattern]) => pattern.test(words))?.[0];
}

/** The words from the real program on, which is named without its folder, version or extension. */
export function launched(words: readonly string[]): string[] {
  let rest = words;
  for (;;) {
    const [first = "", second, third] = rest;
    const name = programIn(first);
    const operands = fromOperand(rest.slice(2));
    if (TASK_RUNNER.test(`${name} ${second}`) && familyOfName(programIn(operands[0] ?? "")) && !isProgram(operands))
      return ["task", ...operands];
    const inner = WRAPPER.test(`${name} ${second} ${third}`) ? wrappedIn(rest) : undefined;
    if (inner) return launched(inner);
    if (name === "go" && second === "-C") return [name, ...rest.slice(3)];
    const wrapped = name === "cargo" ? rest.slice(0, 3).findIndex((word) => CARGO_WRAPPER.test(word)) : -1;
    if (wrapped !== -1) {
      const given = rest.slice(wrapped + 1);
      const command = given.find((word) => /^(test|nextest|check|clippy)$/.test(word)) ?? "";
      return [name, command, ...given.filter((word) => word !== command)];
    }
    if (name === "node" && second === "--run") return ["npm", "run", ...rest.slice(2)];
    if (name === "npm" && second === "t") return [name, "test", ...rest.slice(2)];
    if (name === "pnpm" && second?.startsWith("-") && fromOperand(rest.slice(1))[0] === "exec")
      return launched(fromOperand(rest.slice(rest.indexOf("exec") + 1)));
    const skip = LAUNCHER.test(`${name} ${second}`) ? 2 : LAUNCHER.test(name) ? 1 : 0;
    if (skip === 0) return [name, ...rest.slice(1)];
    rest = fromOperand(rest.slice(skip));
  }
}

function wrappedIn(words: readonly string[]): string[] | undefined {
  const split = words.flatMap((word) => (QUOTED_COMMAND.test(word) ? word.split(/ +/) : word));
  const given = [words, split].find((list) => list.some(startsKnownProgram));
  return given?.slice(given.findIndex(startsKnownProgram));
}

function programIn(word: string): string {
  return word.replace(/^.*[/\\]/, "").replace(/@.*|\.(exe|cmd|bat|sh|ps1|py|[cm]?[jt]s)$/, "");
}

function startsKnownProgram(word: string, at: number, words: readonly string[]): boolean {
  const name = programIn(word);
  return at > 1 && (isProgram(words.slice(at, at + 2)) || SCRIPT_RUNNER.test(name) || JVM_BUILD.test(name));
}

function isProgram([first = "", second]: readonly string[]): boolean {
  return [programIn(first), `${programIn(first)} ${second}`].some(familyOfProgram);
}

export function familyOfProgram(tool: string): Family | undefined {
  return PROGRAMS.find(([, pattern]) => pattern.test(tool))?.[0];
}

/** `staticcheck` for `dominikh/staticcheck-action`. */
export function programOfAction(action: string): string {
  return action.replace(/^[^/]*\/(actions?-|run-)?|(-github)?-action$/g, "");
}

function fromOperand(words: readonly string[]): string[] {
  const at = words.findIndex((word, index) => !/^[-+\d]|^\w+=/.test(word) && !TAKES_VALUE.test(words[index - 1] ?? ""));
  return at === -1 ? [] : words.slice(at);
}

/** The scripts or targets that a command runs, and the words after the first. */
export function scriptsRunBy({ words }: Pick<Command, "words">): { names: string[]; args: string[] } {
  const [program = "", ...rest] = launched(words);
  let operands = SCRIPT_RUNNER.test(program) ? fromOperand(rest) : [];
  if (operands[0] === "workspace") operands = operands.slice(2);
  if (operands[0] === "workspaces") operands = operands.slice(operands.includes("run") ? operands.indexOf("run") : 2);
  if (/^(recursive|run-many)$/.test(operands[0] ?? "")) operands = fromOperand(operands.slice(1));
  if (/^run(-script)?$/.test(operands[0] ?? "")) operands = fromOperand(operands.slice(1));
  else if (/^(p?npm|yarn|bun|composer)$/.test(program) && NOT_A_SCRIPT.test(operands[0] ?? "")) operands = [];
  const runsSeveral = /^(make|rake|turbo|run-[sp]|npm-run-all2?)$/.test(program);
  const names = runsSeveral ? operands.filter((word) => !/^-|=/.test(word)) : operands.slice(0, 1);
  return { names, args: operands.slice(1).filter((word) => !names.includes(word)) };
}

/** The script that a command runs only where it exists, succeeding elsewhere. */
export function optionalScriptOf({ words }: Pick<Command, "words">): string | undefined {
  return words.includes("--if-present") ? scriptsRunBy({ words }).names[0] : undefined;
}

export function checksOf({ words }: Pick<Command, "words">): Check[] {
  return checksIn(words).map((check) => ({ ...check, packages: packagesOf(words) }));
}

function checksIn(words: string[]): Check[] {
  const [name = "", ...args] = launched(words);
  if (ONLY_INFORMS.test(`${name} ${args.join(" ")}`) && !JVM_BUILD.test(name)) return [];
  const program = /^\$\{?cargo|^\$env_CARGO/i.test(name)
    ? "cargo"
    : name.replace(/^\$[({](\w+)[)}]$/, "$1").toLowerCase();
  const [subcommand, ...rest] = args[0]?.startsWith("+") ? args.slice(1) : args;
  for (const [tool, given] of [[`${program} ${subcommand}`, rest] as const, [program, args] as const]) {
    const family = familyOfProgram(tool);
    if (family === undefined) continue;
    const rewrites = FORMATTER.test(tool) || (tool === "ruff" && subcommand === "format");
    return rewrites && !given.some((word) => /^(--check|-c$|-l$|--list-diff|--verify-no)/.test(word))
      ? []
      : [{ family: familyOfSession(tool, given) ?? family, tool, args: given }];
  }
  if (JVM_BUILD.test(program)) {
    const tests = args.some((word) => /(^|:)(test|verify|check|build|package|install|\w+Test)$/.test(word));
    return tests ? [{ family: "test", tool: program.replace(/w$/, ""), args }] : [];
  }
  const run = scriptsRunBy({ words });
  if (program === "rake" && run.names.length === 0) return [{ family: "test", tool: "rake", args }];
  if (run.names.length > 0) {
    // Yarn and pnpm also run a package's program by its name.
    const direct = /^(yarn|pnpm|bun)$/.test(program) ? checksIn([...run.names, ...run.args]) : [];
    return direct.length > 0 ? direct : run.names.flatMap((script) => named(script, run.args));
  }
  // The shell's own `test` is not a test, but `scripts/test` is.
  return words.some((word) => word.includes(name) && /[/.]/.test(word)) && words[0] !== "test" ? named(name, args) : [];
}

/** The one environment of tox, or session of nox, that a command picks. */
export function sessionOf({ tool, args }: Pick<Check, "tool" | "args">): string | undefined {
  return /^[tn]ox$/.test(tool)
    ? /(?:^| )(?:-[es] ?|--session[ =])([\w-]+)(?: -|$)/.exec(args.join(" "))?.[1]
    : undefined;
}

function familyOfSession(tool: string, args: string[]): Family | undefined {
  const name = sessionOf({ tool, args });
  return name === undefined || /py\d|test/.test(name) ? undefined : (familyOfProgram(name) ?? familyOfName(name));
}

function named(script: string, args: string[]): Check[] {
  const family = familyOfName(script);
  return family === undefined ? [] : [{ family, tool: `run ${script}`, args }];
}
