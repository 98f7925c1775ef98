import { posix } from "node:path";
import { type Change, memoize, type Side } from "../../../src/sdk/builtin.js";
import { parseDocument } from "../documents/document.js";
import { launched, scriptsRunBy } from "./checks.js";
import { type Command, commandsOf } from "./commands.js";
import { makeTargets } from "./makefile.js";
import { hooksOf, packageScripts, type Scripts, type Step, stepsCalledBy, stepsIn } from "./scripts.js";
import { PLAIN_SHELL, withOptions } from "./shells.js";

/** A step with the folder that it runs in. */
export interface Run extends Step {
  folder: string;
}

export type Projects = Readonly<Record<Side, Project>>;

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

export function projectsOf(change: Change): Projects {
  return { base: new Project(change, "base"), head: new Project(change, "head") };
}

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
    const steps = (await this.#calledBy(run)).slice(0, MAX_STEPS / depth ** 3);
    const all = steps.map(async (step) => {
      const own = { ...step, masked: step.masked || run.masked, folder: run.folder };
      const inner = depth < MAX_DEPTH ? await this.inside(own, depth + 1) : [];
      return inner.length > 0 ? inner : [own];
    });
    return (await Promise.all(all)).flat();
  }

  /** The files in which another task runner finds what a command is to do. */
  taskFiles({ text, folder }: Run): string[] {
    const names = TASK_FILES.find(([command]) => command.test(text))?.[1].split(" ") ?? [];
    return names.map((name) => posix.join(folder, name));
  }

  async #calledBy(run: Run): Promise<Step[]> {
    const [program = ""] = launched(run.words);
    if (/^(make|p?npm|yarn|bun|run-[sp]|npm-run-all2?)$/.test(program)) {
      const scripts = await this.#scriptsIn(posix.join(run.folder, program === "make" ? "Makefile" : "package.json"));
      const steps = stepsCalledBy(run, scripts);
      return steps ? [...steps, ...scriptsRunBy(run).names.flatMap((name) => hooksOf(scripts, name))] : [];
    }
    const path = run.words.slice(0, 2).find((word) => word.includes(program) && /\/|\.sh$/.test(word));
    const script = path && (await this.read(posix.join(run.folder, path)));
    return script ? commandsOfScript(path, script).flatMap(stepsIn) : [];
  }
}

function commandsOfScript(path: string, script: string): Command[] {
  const shebang = /^#!.*\b(ba|z)?sh\b.*/.exec(script)?.[0];
  if (!shebang && !path.endsWith(".sh")) return [];
  return commandsOf(script, withOptions(PLAIN_SHELL, shebang?.split(" ") ?? []));
}
