import { posix } from "node:path";
import { type Change, memoize, memoizeWeakly, type Side } from "../../../src/sdk/builtin.js";
import { parseDocument } from "../documents/document.js";
import { launched, scriptsRunBy } from "./checks.js";
import { type Command, commandsOf } from "./commands.js";
import { makeTargets } from "./makefile.js";
import { hooksOf, packageScripts, type Scripts, type Step, stepsCalledBy, stepsIn } from "./scripts.js";
import { PLAIN_SHELL, STRICT_SHELL, withOptions } from "./shells.js";

/** A step with the folder that it runs in. */
export interface Run extends Step {
  folder: string;
}

export type Projects = Readonly<Record<Side, Project>>;

const WORKSPACE = /^\$\{?(GITHUB_WORKSPACE|CI_PROJECT_DIR)\}?\//i;
const MAX_DEPTH = 3;
const MAX_STEPS = 200;
/** Task runners whose files are only searched, each with the names of those files. */
const TASK_FILES: [command: RegExp, files: string][] = [
  [/\btox\b/, "tox.ini tox.toml"],
  [/\bnox\b/, "noxfile.py"],
  [/\bjust\b/, "justfile Justfile .justfile"],
  [/^task\b/, "Taskfile.yml Taskfile.yaml"],
  [/\brake\b/, "Rakefile"],
  [/^mise run/, "mise.toml .mise.toml"],
  [/\b(poe|hatch|pdm|pixi|rye)\b/, "pyproject.toml hatch.toml pixi.toml"],
  [/\binv(oke)?\b/, "tasks.py"],
  [/^deno task/, "deno.json deno.jsonc"],
  [/^cargo make/, "Makefile.toml"],
  [/^cargo xtask/, "xtask/src/main.rs"],
];

export const projectsOf = memoizeWeakly(
  (change: Change): Projects => ({ base: new Project(change, "base"), head: new Project(change, "head") }),
);

export function withoutComments(text: string): string {
  return text.replace(/(^|\s)(#|\/\/).*/gm, "");
}

/** What the commands of one side of a change run, as far as the repository's own files tell. */
export class Project {
  readonly read = memoize((path: string) => this.change.read(this.side, path));

  readonly #scriptsIn = memoize(async (path: string): Promise<Scripts> => {
    const text = await this.read(path);
    return path.endsWith(".json") ? packageScripts((await parseDocument(path, text ?? "")).value) : makeTargets(text);
  });

  constructor(
    readonly change: Change,
    readonly side: Side,
  ) {}

  /** The steps of the package script, make target or shell script that a command calls. None for any other command. */
  async inside(run: Run, depth = 1): Promise<Run[]> {
    const steps = (await this.#calledBy(run)) ?? [];
    const limit = MAX_STEPS / depth ** 3;
    const all = steps.slice(0, limit).map(async (step) => {
      const given = step.text.includes("$") ? run.words.flatMap((word) => word.replace(/^\w+=/, "").split(" ")) : [];
      const environment = [...(step.environment ?? []), ...given];
      const variables = { ...run.variables, ...step.variables };
      const own = { ...step, environment, variables, masked: step.masked || run.masked, folder: run.folder };
      const inner = depth < MAX_DEPTH ? await this.inside(own, depth + 1) : [];
      return inner.length > 0 ? inner : [own];
    });
    // The call itself stands for the steps past the limit.
    return [...(await Promise.all(all)).flat(), ...(steps.length > limit ? [run] : [])];
  }

  /** What a command comes down to: the steps of the script that it calls, which may be none, or else itself. */
  async resolve(run: Run): Promise<Run[]> {
    return (await this.#calledBy(run)) ? this.inside(run) : [run];
  }

  /** Whether a command runs this shell script, and fails with it. */
  async reaches(run: Run, path: string, depth = 1): Promise<boolean> {
    if (run.masked) return false;
    if (scriptFileOf(run) === path) return true;
    const steps = (depth < MAX_DEPTH && (await this.#calledBy(run))) || [];
    for (const step of steps.slice(0, MAX_STEPS / depth ** 3))
      if (await this.reaches({ ...step, folder: run.folder }, path, depth + 1)) return true;
    return false;
  }

  /** The files in which another task runner finds what a command is to do. */
  taskFiles({ text, folder }: Run): string[] {
    const names = TASK_FILES.find(([command]) => command.test(text))?.[1].split(" ") ?? [];
    return names.map((name) => posix.join(folder, name));
  }

  async #calledBy(run: Run): Promise<Step[] | undefined> {
    const [program = ""] = launched(run.words);
    if (/^(make|p?npm|yarn|bun|run-[sp]|npm-run-all2?)$/.test(program)) {
      const scripts = await this.#scriptsIn(posix.join(run.folder, program === "make" ? "Makefile" : "package.json"));
      const steps = stepsCalledBy(run, scripts);
      return steps && [...steps, ...scriptsRunBy(run).names.flatMap((name) => hooksOf(scripts, name))];
    }
    const path = scriptFileOf(run);
    return path ? commandsOfScript(path, await this.read(path))?.flatMap(stepsIn) : undefined;
  }
}

function scriptFileOf({ words, folder }: Run): string | undefined {
  const [program = "", ...args] = launched(words);
  const path = words.at(-1 - args.length) ?? "";
  if (!path.includes(program) || !/\/|\.sh$/.test(path)) return undefined;
  return WORKSPACE.test(path) ? path.replace(WORKSPACE, "") : posix.join(folder, path);
}

/** Undefined unless the file is a shell script. A shell also runs a file that names no interpreter, even an empty one. */
export function commandsOfScript(path: string, script: string | undefined): Command[] | undefined {
  if (script === undefined) return undefined;
  const shebang = /^#!.*\b(ba|z)?sh\b.*/.exec(script)?.[0];
  const isUnmarked = !script.startsWith("#!") && posix.extname(path) === "" && !script.includes("\0");
  if (!shebang && !isUnmarked && !/\.(ba)?sh$/.test(path)) return undefined;
  // A file that it takes in may set the shell's options.
  const shell = /^[ \t]*(source|\.) /m.test(script) ? STRICT_SHELL : PLAIN_SHELL;
  const assigned = withoutComments(script).match(/=.*|^[ \t]*["']?-.*/gm) ?? [];
  const environment = assigned.flatMap((text) => text.replace(/^=/, "").split(/[\s"'(){}]+|:-/));
  return commandsOf(script, withOptions(shell, shebang?.split(/\s/) ?? [])).map((command) =>
    command.words.some((word) => word.includes("$")) ? { ...command, environment } : command,
  );
}
