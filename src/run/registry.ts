import { posix } from "node:path";
import { GateError, type Problem, problemOf } from "../model/errors.js";
import { splitId } from "../model/ids.js";
import { lazy } from "../model/memoize.js";
import type { Notice } from "../model/report.js";
import type { SourceFile } from "../model/source.js";
import { didYouMean } from "../model/suggest.js";
import { type JsonSchema, type PluginHost, type Rank, reaches } from "../plugins/host.js";
import { entryFor } from "../policy/entry.js";
import { isCommand } from "../policy/sections/command.js";
import type { Entry, Policy, SourceFolder } from "../policy/types.js";
import { checkOptions } from "../sdk/checked.js";
import type { Validator } from "../sdk/validator.js";
import type { RunServices } from "./services.js";

export type Builtins = Readonly<Record<string, () => Promise<{ default: Validator }>>>;

export interface Binary extends SourceFile {
  folder: SourceFolder;
}

/** What implements an id. */
export interface Definition {
  origin: "built-in" | "command" | "plugin" | "binary";
  /** The plugin's name, or the binary's path. */
  definedIn?: string;
  validator: Validator;
  optionsSchema?(): Promise<JsonSchema | undefined>;
  /** Throws GateError for options that a run would refuse. Commands and binaries take any. */
  checkOptions?(options: unknown): unknown;
  /** Throws GateError for whatever else would make every run of it an error. */
  checkSetUp?(): Promise<void>;
}

export interface CatalogItem extends Partial<Omit<Definition, "origin">> {
  id: string;
  entry: Entry;
  origin: Definition["origin"] | "unknown";
  problem?: Problem;
}

/** The one path from an id to a validator, whatever kind it is. */
export class Registry {
  readonly #binaries = lazy(async (): Promise<Binary[]> => {
    const listed = this.policy.validatorDirs.map(async (folder) =>
      (await folder.source.list(folder.path)).map((file) => ({ ...file, folder })),
    );
    return (await Promise.all(listed)).flat();
  });

  constructor(
    private readonly policy: Policy,
    private readonly plugins: PluginHost,
    private readonly builtins: Builtins,
  ) {}

  /** `services` is asked for only when a command or a binary runs. */
  async resolve(entry: Entry, services: () => RunServices): Promise<Definition> {
    const mayImplement = (candidate: Rank): boolean => reaches(candidate, entry);
    const used = entry.use === undefined ? undefined : entryFor(this.policy, entry.use);
    const borrowsCommand = used !== undefined && isCommand(used) && mayImplement(used);
    if (isCommand(entry) || borrowsCommand) {
      const settings = isCommand(entry) ? entry : { ...used, ...definedOnly(entry) };
      const checkSetUp = async (): Promise<void> => {
        if (settings.expect) (await import("./command/expect.js")).judgeOf(settings, settings.expect, this.plugins);
      };
      return { origin: "command", validator: commandAdapter(settings, services), checkSetUp };
    }

    const wanted = entry.use ?? entry.id;
    // The repository's own definition wins, except where the entry is sealed.
    const fromPlugin = this.plugins.validators.get(wanted)?.findLast(mayImplement);
    if (fromPlugin) {
      const { validator, plugin, optionsSchema, checkOptions } = fromPlugin;
      return { origin: "plugin", definedIn: plugin, validator, optionsSchema, checkOptions };
    }

    const { prefix, name } = splitId(wanted);
    const binaries = (await this.#binaries()).filter(({ folder }) => mayImplement(folder));
    // A bare name says nothing of its category, so it never replaces a built-in.
    const names = wanted in this.builtins ? [`${prefix}/${name}`] : [`${prefix}/${name}`, name];
    for (const folder of this.policy.validatorDirs) {
      for (const path of names.map((inside) => posix.join(folder.path, inside))) {
        const binary = binaries.find((candidate) => candidate.folder === folder && candidate.path === path);
        if (binary === undefined) continue;
        const checkSetUp = async (): Promise<void> => (await import("./binary.js")).checkExecutable(binary);
        return { origin: "binary", definedIn: path, validator: binaryAdapter(entry, binary, services), checkSetUp };
      }
    }
    const builtin = await this.builtin(wanted);
    if (builtin) return builtin;
    throw await this.#unknown(entry, wanted);
  }

  /** Says so where a plugin or an executable would have replaced a validator, had that not been managed. */
  async ignoredDefinitions(entry: Entry): Promise<Notice[]> {
    if (!entry.managed) return [];
    const [sealed, open] = await Promise.all(
      [entry, { ...entry, managed: false, closedTo: undefined }].map((asked) =>
        this.resolve(asked, notRunning).catch(() => undefined),
      ),
    );
    if (open?.definedIn === undefined || open.definedIn === sealed?.definedIn) return [];
    const { managedBy = entry.place, policyMessage = "" } = this.policy.stamp;
    const message = `The ${open.origin} ${open.definedIn} does not replace ${entry.id}: it is locked by ${managedBy}. ${policyMessage}`;
    return [{ code: "ignored-override", message: message.trim() }];
  }

  async builtin(id: string): Promise<Definition | undefined> {
    const module = await this.builtins[id]?.();
    if (module === undefined) return undefined;
    const validator = module.default;
    return { origin: "built-in", validator, checkOptions: (options) => checkOptions(validator, options) };
  }

  /** Cheap for built-ins, which it does not load. */
  async checkKnown(entry: Entry): Promise<void> {
    if (!((entry.use ?? entry.id) in this.builtins)) await this.resolve(entry, notRunning);
  }

  async catalog(): Promise<CatalogItem[]> {
    const items = [...new Set([...(await this.#ids()), ...this.policy.entries.keys()])].sort().map(async (id) => {
      const entry = entryFor(this.policy, id);
      const definition = await this.resolve(entry, notRunning).catch((thrown: unknown) => ({
        origin: "unknown" as const,
        problem: problemOf(thrown),
      }));
      return { id, entry, ...definition };
    });
    return Promise.all(items);
  }

  async #ids(): Promise<string[]> {
    const fromBinaries = (await this.#binaries()).flatMap(({ path, folder, executable }) => {
      const parts = posix.relative(folder.path, path).split("/");
      return executable && parts.length <= 2 ? [(parts.length === 1 ? ["custom", ...parts] : parts).join(":")] : [];
    });
    const defined = [...this.policy.entries.values()].filter((entry) => isCommand(entry) || entry.use);
    return [
      ...Object.keys(this.builtins),
      ...this.plugins.validators.keys(),
      ...fromBinaries,
      ...defined.map(({ id }) => id),
    ];
  }

  async #unknown({ place, managed }: Entry, id: string): Promise<GateError> {
    const at = place ? `${place}: ` : "";
    const original = this.policy.entries.get(id)?.use;
    if (original !== undefined) {
      return new GateError(
        "unknown-id",
        `${at}${id} is itself an instance of ${original}.`,
        `Write \`use: ${original}\`, with its options.`,
      );
    }
    const hint = didYouMean(
      id,
      (await this.#ids()).filter((known) => known !== id),
    );
    const fix =
      this.plugins.failures.length > 0
        ? "A plugin could not be loaded and may define it: mend that first."
        : managed
          ? "Give its `command` or `use` in the managed file itself, or add a plugin or an executable beside that file. Neither policy.yml nor a repository can implement a managed validator."
          : "Correct the id (`steergate list` shows them), or define it on the base branch as a command, a plugin or an executable in .steergate/validators.";
    return new GateError("unknown-id", `${at}No validator has the id ${id}.${hint}`, fix);
  }
}

function commandAdapter(entry: Entry, services: () => RunServices): Validator {
  return {
    id: entry.id,
    description: entry.command === undefined ? `Reads ${entry.reportFile}` : `Runs ${entry.command}`,
    requires: ["exec"],
    run: async (context) => (await import("./command/validator.js")).commandValidator(entry, services()).run(context),
  };
}

function binaryAdapter(entry: Entry, binary: Binary, services: () => RunServices): Validator {
  return {
    id: entry.id,
    description: `Runs ${binary.path}`,
    requires: ["exec"],
    run: async (context) => (await import("./binary.js")).runBinary(entry, binary, services(), context),
  };
}

function definedOnly(entry: Entry): Entry {
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== undefined)) as Entry;
}

function notRunning(): never {
  throw new Error("A validator that was only looked up cannot be run.");
}
