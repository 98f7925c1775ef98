import { posix } from "node:path";
import { lazy } from "../../../src/sdk/builtin.js";
import type { Quote } from "../documents/quote.js";
import { checkChanges } from "../shell/changes.js";
import { type Check, familyOfName, isChore, isOnlyLayout, onlyFormats, workOf } from "../shell/checks.js";
import { mayBePart } from "../shell/flags.js";
import { lostHooks } from "../shell/lost-hooks.js";
import { coversLoop } from "../shell/makefile.js";
import { type Projects, type Run, withoutComments } from "../shell/project.js";
import { hooksOf, type ScriptStep, type Scripts, stepsOf } from "../shell/scripts.js";
import { firstOperands } from "../shell/selection.js";
import { pairUp } from "../shell/succession.js";
import { distinct } from "../source/lists.js";
import type { Loosening } from "./tool.js";

const MAIN_SCRIPT = /^(test|lint|type-?check|check)$/;
/** A bare line, or the text that a key gives. A dependency is a key, or stands in a list. */
const COMMAND_LINE = /^(?:"?[\w:.-]+"? *[:=] *["']?|[@-] *)?(\w(?![\w.-]*["']? *[:=]).*)/;
const HOLDS_TASKS =
  /(package\.json|akefile(\.toml)?|ustfile|Taskfile\.ya?ml|mise\.toml|deno\.jsonc?|pyproject\.toml|tox\.ini)$/;

/** Compares the scripts of one package.json, or the targets of one makefile. */
export class ScriptJudge {
  readonly #folder: string;

  readonly #ci = lazy(async () => {
    const { Survivors } = await import("../ci/survivors.js");
    return Survivors.inHead(this.projects, this.quote);
  });

  constructor(
    readonly path: string,
    readonly base: Scripts,
    readonly head: Scripts,
    readonly projects: Projects,
    readonly quote: Quote,
  ) {
    // A shell script is run from the root, wherever it is kept.
    this.#folder = base.commands.has(path) ? "." : posix.dirname(path);
  }

  async loosenings(): Promise<Loosening[]> {
    const found: Loosening[] = [];
    for (const name of [...this.base.commands.keys()].filter(familyOfName)) {
      const before = stepsOf(this.base, name);
      if (before.length > 0)
        found.push(
          ...(await (this.head.commands.has(name) ? this.#edited(name, before) : this.#removed(name, before))),
        );
    }
    return distinct(found, ({ what }) => what);
  }

  /** A shell script may have any name. It counts when it holds a check, and CI depends on it. */
  async looseningsOfFile(): Promise<Loosening[]> {
    const before = stepsOf(this.base, this.path);
    const found = before.some(({ check }) => check) ? await this.#edited(this.path, before) : [];
    return found.length > 0 && (await (await this.#ci()).dependOn(this.path))
      ? distinct(found, ({ what }) => what)
      : [];
  }

  #loosening(name: string, rule: string, what: string): Loosening {
    return { rule, at: this.head.at(name), what: `The ${this.head.noun} ${this.quote(name)} ${what}` };
  }

  async #removed(name: string, before: readonly ScriptStep[]): Promise<Loosening[]> {
    if (!MAIN_SCRIPT.test(name)) return [];
    const added = [...this.head.commands.keys()].filter((other) => !this.base.commands.has(other));
    const isRenamed = added
      .flatMap((other) => stepsOf(this.head, other))
      .some(({ check, text }) => check?.family === familyOfName(name) || text === before[0]?.text);
    if (isRenamed || (await this.#isInOtherTaskFile(before)) || (await this.#notInCi(before)).length === 0) return [];
    return [{ ...this.#loosening(name, "script-gutted", "is removed"), side: "base" }];
  }

  async #edited(name: string, before: readonly ScriptStep[]): Promise<Loosening[]> {
    const after = stepsOf(this.head, name);
    if (after.length === 0) return [this.#loosening(name, "script-gutted", "no longer runs anything")];
    const { pairs, gone, added } = pairUp(before, after, [
      (step) => step.text,
      ({ check }) => workOf(check),
      ({ check }) => (check ? `${check.family} ${onlyFormats(check)}` : ""),
    ]);
    const rewritten = new Set(pairs.flatMap(([old, step]) => (old.text === step.text ? [] : [workOf(step.check)])));
    const still = new Set(
      [...after, ...hooksOf(this.head, name).filter(({ masked }) => !masked)].map(({ text }) => text),
    );
    // An unknown new command may be the successor of a check, and a rewritten one may have taken in another.
    const hasSuccessor = (old: Check): boolean =>
      added.some(({ check, text }) =>
        check
          ? [check.family, old.family].includes("any") || (check.family === old.family && !isOnlyLayout(old, check))
          : !isChore(text),
      );
    const isKept = (text: string): boolean =>
      still.has(text) || after.some((step) => !step.masked && coversLoop(text, step.text));
    const lost = await this.#notInCi(
      gone.filter(({ check, text }) => check && !hasSuccessor(check) && !rewritten.has(workOf(check)) && !isKept(text)),
    );
    const found: Loosening[] = [];
    if (lost.length > 0)
      found.push(
        this.#loosening(name, "script-gutted", `no longer runs ${this.quote(...lost.map(({ text }) => text))}`),
      );

    const folder = this.#folder;
    const runsOf = (steps: readonly ScriptStep[]): (ScriptStep & Run)[] =>
      steps.flatMap((step) => (step.masked ? [] : { ...step, folder }));
    const elsewhere = async (): Promise<Run[]> => (await this.#ci()).runsForAll();
    const hooks = await lostHooks(runsOf(before), runsOf(after), elsewhere, this.projects, this.quote);
    if (hooks) found.push(this.#loosening(hooks.run.owner, hooks.rule, hooks.what));
    for (const [old, step] of pairs) {
      if (step.masked && !old.masked && (step.check !== undefined || before.length === 1))
        found.push(this.#loosening(step.owner, "failure-ignored", `succeeds even when ${this.quote(step.text)} fails`));
      const isSplit = added.some((other) => other.check?.family === step.check?.family);
      const changes = await checkChanges({ ...old, folder }, { ...step, folder }, this.projects, this.quote);
      const only = changes.some(mayBePart) ? [] : firstOperands(old.check, step.check);
      if (only.length > 0 && (await this.#isShelved(old)))
        changes.push({ rule: "selection-narrowed", what: `now covers only ${this.quote(...only)}` });
      for (const change of changes)
        if (!(isSplit && mayBePart(change))) found.push(this.#loosening(step.owner, change.rule, change.what));
    }
    return found;
  }

  /** Whether a command lives on only in new scripts, which neither CI nor an older script calls. */
  async #isShelved(old: ScriptStep): Promise<boolean> {
    const holders = [...this.head.commands.keys()].filter((name) =>
      stepsOf(this.head, name).some(({ text }) => text === old.text),
    );
    return (
      holders.length > 0 &&
      !holders.some((name) => this.base.commands.has(name)) &&
      (await this.#notInCi([old])).length > 0
    );
  }

  /** Whether the change gives these commands to another task runner, or to a workspace's packages. */
  async #isInOtherTaskFile(steps: readonly ScriptStep[]): Promise<boolean> {
    const files = this.projects.head.change.files.filter(({ path }) => path !== this.path && HOLDS_TASKS.test(path));
    const lines = (await Promise.all(files.map((file) => file.addedLines()))).flat();
    const commands = lines.flatMap(({ text }) => COMMAND_LINE.exec(withoutComments(text).trim())?.[1] ?? []);
    const isThere = ({ text }: ScriptStep): boolean =>
      commands.some((line) => ` ${line.replace(/["',]/g, " ")} `.includes(` ${text} `));
    return steps.every((step) => !step.check || isThere(step)) && steps.some(({ check }) => check);
  }

  /** The steps that no pull request runs in some other way. */
  async #notInCi(steps: readonly ScriptStep[]): Promise<ScriptStep[]> {
    const left: ScriptStep[] = [];
    for (const step of steps) if (!(await (await this.#ci()).run({ ...step, folder: this.#folder }))) left.push(step);
    return left;
  }
}
