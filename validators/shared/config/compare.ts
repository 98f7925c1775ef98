import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  type Change,
  type ChangedFile,
  type Finding,
  MAY_BE_CONFIG,
  pathsOf,
  type Side,
} from "../../../src/sdk/builtin.js";
import { lineOfWords } from "../documents/lines.js";
import { type Quote, unreadable } from "../documents/quote.js";
import { listOf, textOf, valueAt } from "../documents/values.js";
import type { Command } from "../shell/commands.js";
import { MAKEFILE, makeTargets } from "../shell/makefile.js";
import { commandsOfScript, projectsOf } from "../shell/project.js";
import { packageScripts, type Scripts } from "../shell/scripts.js";
import { RUNS_COMMANDS } from "./paths.js";
import { ScriptJudge } from "./scripts.js";
import { type Section, type Sections, sectionsOf } from "./sections.js";
import { SettingsJudge } from "./settings.js";
import type { Loosening, Tool } from "./tool.js";
import { TOOLS } from "./tools/index.js";
import { argumentLoosenings, MAVEN_ARGUMENTS } from "./tools/maven.js";
import { typescript } from "./tools/typescript.js";

const ADVICE = "Restore it and fix the code instead, unless the task asks for this; then a maintainer must accept it.";

function toolsOf(path: string): Tool[] {
  const name = posix.basename(path);
  return TOOLS.filter((tool) => Object.hasOwn(tool.files, name) || tool.variants?.test(name));
}

export class ConfigJudge {
  readonly #sections: Sections;
  readonly #settings: SettingsJudge;

  constructor(
    readonly change: Change,
    readonly files: readonly ChangedFile[],
    readonly quote: Quote,
  ) {
    this.#sections = sectionsOf(change);
    this.#settings = new SettingsJudge(this.#sections, quote);
  }

  async findings(): Promise<Finding[]> {
    return (await Promise.all(this.files.map((file) => this.#findingsIn(file)))).flat();
  }

  async #findingsIn(file: ChangedFile): Promise<Finding[]> {
    const oldPath = file.oldPath ?? file.path;
    if (!pathsOf(file).some((path) => MAY_BE_CONFIG.test(path))) return this.#findingsInShellScript(file);
    const tools = [...new Set(pathsOf(file).flatMap(toolsOf))];
    if (tools.length === 0 && !MAKEFILE.test(file.path) && !MAVEN_ARGUMENTS.test(file.path)) return [];
    const [base, head] = await Promise.all([
      this.#sections.document("base", oldPath),
      this.#sections.document("head", file.path),
    ]);
    if (base?.fault) return [];
    if (head?.fault) return base ? [unreadable(file.path, head.fault, this.quote)] : [];

    const loosenings = (await Promise.all(tools.map((tool) => this.#looseningsOf(tool, file)))).flat();
    if (base && head) loosenings.push(...(await this.#scriptLoosenings(file.path, base.value, head.value)));
    if (MAVEN_ARGUMENTS.test(file.path)) loosenings.push(...argumentLoosenings(base?.text, head?.text, this.quote));
    return loosenings.map(({ what, at, side, ...rest }) => {
      const line = lineOfWords((side === "base" ? base : head)?.text ?? "", at);
      return {
        ...rest,
        path: file.path,
        line,
        side: line === undefined ? undefined : side,
        message: `${what}. ${ADVICE}`,
      };
    });
  }

  async #findingsInShellScript(file: ChangedFile): Promise<Finding[]> {
    const { path } = file;
    const [before, after] = await Promise.all([file.read("base"), file.read("head")]);
    const [old, now] = [commandsOfScript(path, before), commandsOfScript(path, after)];
    if (!old || !now) return [];
    const scriptOf = (commands: Command[]): Scripts => ({
      noun: "script",
      at: () => [],
      commands: new Map([[path, commands]]),
    });
    const [base, head] = [scriptOf(old), scriptOf(now)];
    const found = await new ScriptJudge(path, base, head, projectsOf(this.change), this.quote).looseningsOfFile();
    return found.map(({ rule, what }) => ({ rule, path, message: `${what}. ${ADVICE}` }));
  }

  async #scriptLoosenings(path: string, base: unknown, head: unknown): Promise<Loosening[]> {
    const scriptsOf = MAKEFILE.test(path) ? makeTargets : path.endsWith("package.json") ? packageScripts : undefined;
    const unchanged =
      scriptsOf === packageScripts && isDeepStrictEqual(valueAt(base, "scripts"), valueAt(head, "scripts"));
    if (scriptsOf === undefined || unchanged) return [];
    return new ScriptJudge(path, scriptsOf(base), scriptsOf(head), projectsOf(this.change), this.quote).loosenings();
  }

  async #looseningsOf(tool: Tool, file: ChangedFile): Promise<Loosening[]> {
    const read = (side: Side, path: string): Promise<Section | undefined> | undefined =>
      toolsOf(path).includes(tool) ? this.#sections.inFile(tool, side, path) : undefined;
    const [base, head] = await Promise.all([read("base", file.oldPath ?? file.path), read("head", file.path)]);
    const parts = tool === typescript && base && head ? await this.#splitInto(base, head) : [];
    if (base && parts.length > 0) {
      // Its files are shared out among the parts, so the strictest of them stands for it.
      const found = await Promise.all(parts.map((part) => this.#settings.compare(tool, base, part)));
      const lost = found.map((all) => all.filter(({ at }) => at.includes("compilerOptions")));
      return lost.reduce((least, next) => (next.length < least.length ? next : least));
    }
    if (base && head) {
      const found = await this.#settings.compare(tool, base, head);
      if (found.length === 0 || (tool === typescript && (await this.#hasHeir(base)))) return [];
      return tool.modular ? this.#notInOtherModule(tool, base, found) : found;
    }
    const section = base ?? head;
    if (section === undefined || !Object.hasOwn(tool.files, posix.basename(section.path))) return [];
    return head ? this.#added(tool, head) : this.#deleted(tool, section);
  }

  /** The projects that a tsconfig.json now refers to, when it has ceased to check any file itself. */
  async #splitInto(base: Section, head: Section): Promise<Section[]> {
    const onlyRefers = ({ value }: Section): boolean =>
      JSON.stringify(valueAt(value, "files")) === "[]" && !valueAt(value, "include");
    if (onlyRefers(base) || !onlyRefers(head)) return [];
    const parts = listOf(valueAt(head.value, "references")).map((reference) => {
      const path = posix.join(posix.dirname(head.path), textOf(valueAt(reference, "path")));
      return this.#sections.inFile(
        typescript,
        "head",
        path.endsWith(".json") ? path : posix.join(path, "tsconfig.json"),
      );
    });
    return (await Promise.all(parts)).filter((part) => part !== undefined);
  }

  /** Whether a new tsconfig beside it checks all that it did, and the change runs that one. */
  async #hasHeir(base: Section): Promise<boolean> {
    for (const { path, status } of this.files) {
      const isBeside = status === "added" && posix.dirname(path) === posix.dirname(base.path);
      const isRun = (file: ChangedFile): boolean =>
        RUNS_COMMANDS.test(file.path) && file.mayContain(posix.basename(path));
      if (!isBeside || !toolsOf(path).includes(typescript) || !this.change.files.some(isRun)) continue;
      const heir = await this.#sections.inFile(typescript, "head", path);
      // Under a neutral name, since what a config for building leaves out is not looked at.
      if (heir && (await this.#settings.compare(typescript, base, { ...heir, path: `${base.path}.heir` })).length === 0)
        return true;
    }
    return false;
  }

  /** Less the removed settings that moved up to a parent, or down to a new module along with the code. */
  async #notInOtherModule(tool: Tool, base: Section, found: Loosening[]): Promise<Loosening[]> {
    let left = found;
    for (const { path, status } of this.files.filter(
      (file) => file.path !== base.path && toolsOf(file.path).includes(tool),
    )) {
      const prefix = path.slice(0, path.lastIndexOf("/") + 1);
      const tookCode =
        status === "added" && this.change.files.some((file) => file.oldPath && file.path.startsWith(`${prefix}src/`));
      const other =
        tookCode || base.path.startsWith(prefix) ? await this.#sections.inFile(tool, "head", path) : undefined;
      if (other === undefined) continue;
      const lacking = new Set((await this.#settings.compare(tool, base, other)).map(({ at }) => at.join()));
      left = left.filter(({ side, at }) => side !== "base" || lacking.has(at.join()));
    }
    return left;
  }

  /** Whether the change stops running a tool, and starts to run one that does the same job. */
  #isSucceeded({ name, successors }: Tool): boolean {
    const files = this.change.files.filter(({ path }) => RUNS_COMMANDS.test(path));
    const hasLine = (sign: string, words: string): boolean =>
      files.some((file) => file.mayMatch(new RegExp(`^[${sign}][^#\\n]*\\b(${words})\\b`, "im")));
    return successors !== undefined && hasLine("-", name) && !hasLine("+", name) && hasLine("+", successors);
  }

  /** A new config is compared with the one that it takes over from. A tool's first config loosens nothing. */
  async #added(tool: Tool, head: Section): Promise<Loosening[]> {
    const folder = posix.dirname(head.path);
    const files = await this.#settings.filesIn.base(folder);
    if (files.length === 0) return [];
    const former = await this.#sections.inForce(tool, "base", folder);
    if (former) return this.#settings.compare(tool, former, head, posix.dirname(former.path) !== folder);
    const inUse = await tool.wasInUse?.((name) => this.change.read("base", posix.join(folder, name)), files);
    return inUse ? this.#settings.compare(tool, { ...head, value: {} }, head) : [];
  }

  async #deleted(tool: Tool, base: Section): Promise<Loosening[]> {
    const folder = posix.dirname(base.path);
    const migrated = this.files.some(
      (file) =>
        file.status !== "deleted" &&
        file.status !== "modified" &&
        toolsOf(file.path).some(({ job }) => job === tool.job),
    );
    if (
      migrated ||
      this.#isSucceeded(tool) ||
      tool.job === "build" ||
      (await this.#settings.filesIn.head(folder)).length === 0
    )
      return [];
    const successor = await this.#sections.inForce(tool, "head", folder);
    // One that moved into another file is judged there, and one above has its own settings.
    if (successor) return [];
    const lost = await this.#settings.compare(tool, base, { ...base, value: {} });
    return lost.length === 0
      ? []
      : [{ rule: "config-removed", at: [], what: `The ${tool.name} configuration is removed, and its checks with it` }];
  }
}
