import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Change } from "../../model/change.js";
import { digest } from "../../model/digest.js";
import { commandShape } from "../../policy/sections/command.js";
import type { Entry } from "../../policy/types.js";
import { runProcess } from "../../process/run.js";
import type { Mix } from "../../sdk/suites.js";
import { environmentFor } from "../child-env.js";
import type { RunServices } from "../services.js";
import { OutcomeCache } from "./cache.js";
import { bothStreams, excerptOf, execute, type Launch, readAsTheyAre, type Tree } from "./execute.js";
import { usesPluginForm } from "./expect.js";
import { hashFiles, inputFiles } from "./inputs.js";
import { emptyOutcome, type Outcome } from "./outcome.js";
import { withRetries } from "./retries.js";
import { changedPaths, expand, folderOf, usesFiles } from "./shell-line.js";

/** These choose among an outcome's findings, which is done afresh each time. */
const FILTERS = ["findings", "baseFailures"];

interface Job {
  entry: Entry;
  mix: Mix;
  /** What `{files}` stands for. */
  files: string[];
  launch: Launch;
}

const runners = new WeakMap<RunServices, CommandRunner>();

/** Runs each command on each mix at most once, for all the validators of a gate. */
export class CommandRunner {
  readonly #outcomes = new Map<string, Promise<Outcome>>();
  /** Two runs of one command would fight over its ports and databases. */
  readonly #lastRun = new Map<string, Promise<unknown>>();
  readonly #cache: OutcomeCache | undefined;
  readonly #checkout: Tree;

  private constructor(private readonly services: RunServices) {
    const { repository, change, cacheDir } = services;
    this.#cache = OutcomeCache.open(cacheDir, repository.layout);
    this.#checkout = { root: repository.layout.root, files: () => change.list("head") };
  }

  static of(services: RunServices): CommandRunner {
    const runner = runners.get(services) ?? new CommandRunner(services);
    runners.set(services, runner);
    return runner;
  }

  /** `change` is what `{files}` is chosen from. */
  run(entry: Entry, mix: Mix, change: Change, signal: AbortSignal): Promise<Outcome> {
    const files = usesFiles(entry.command) || usesFiles(entry.setup) ? filesOf(entry, mix, change) : [];
    const key = digest([entry.id, mix.side, mix.fromOtherSide ?? [], files]);
    const known = this.#outcomes.get(key);
    if (known) return known;
    const turn = this.#lastRun.get(entry.id) ?? Promise.resolve();
    const outcome = turn.then(() => this.#outcomeOf(entry, mix, files, signal));
    this.#outcomes.set(key, outcome);
    this.#lastRun.set(
      entry.id,
      outcome.catch(() => {}),
    );
    return outcome;
  }

  async #outcomeOf(entry: Entry, mix: Mix, files: string[], signal: AbortSignal): Promise<Outcome> {
    const inCheckout = mix.side === "head" && !mix.fromOtherSide?.length;
    if (entry.command === undefined) {
      return inCheckout
        ? readAsTheyAre(entry, this.#checkout, this.services)
        : emptyOutcome({ broken: `${entry.id} has no command.` });
    }
    if (usesFiles(entry.command) && files.length === 0) return emptyOutcome({ idle: true });
    const env = await environmentFor(entry, this.services, { STEERGATE_WORKSPACE: this.#checkout.root });
    const job = { entry, mix, files, launch: { ...this.#expand(entry.command, entry, files), env, signal } };
    const stamp = this.#cache && !usesPluginForm(entry) ? await this.#stampOf(job, inCheckout) : undefined;
    const key = stamp && OutcomeCache.keyOf([this.#settingsOf(job), await stamp()]);
    const cached = key && (await this.#cache?.get(key));
    if (cached) return cached;

    const outcome = await (inCheckout ? this.#runIn(this.#checkout, job) : this.#runElsewhere(job));
    const unchanged =
      key && outcome.broken === undefined && key === OutcomeCache.keyOf([this.#settingsOf(job), await stamp()]);
    if (unchanged) await this.#cache?.put(key, outcome);
    return outcome;
  }

  #expand(line: string, entry: Entry, files: readonly string[]): Pick<Launch, "command" | "args"> {
    return expand(line, { base: this.services.change.base, folder: folderOf(entry), files });
  }

  #runIn(tree: Tree, { entry, launch }: Job): Promise<Outcome> {
    return withRetries(entry.retries ?? 0, () => execute(entry, launch, tree, this.services));
  }

  async #runElsewhere(job: Job): Promise<Outcome> {
    const { entry, mix, files, launch } = job;
    const { scratch, change } = this.services;
    const [{ writeTree }, { borrowDependencies, redirected }] = await Promise.all([
      import("./other-tree.js"),
      import("./borrow.js"),
    ]);
    const folder = scratch.folder(mix.side);
    try {
      const tree = await writeTree(folder, mix, this.services);
      const cwd = join(tree.root, folderOf(entry));
      if (!existsSync(cwd)) return emptyOutcome({ idle: true });
      const checkout = this.#checkout.root;
      const env = redirected(launch.env, checkout, tree);
      if (entry.setup === undefined)
        Object.assign(env, await borrowDependencies(tree, mix.side, { checkout, change, env }));
      else {
        const output = await runProcess({
          ...this.#expand(entry.setup, entry, files),
          cwd,
          env,
          signal: launch.signal,
        });
        const { exitCode } = output;
        if (exitCode !== 0) {
          const excerpt = excerptOf(bothStreams(output), tree, this.services);
          return emptyOutcome({ exitCode, excerpt, broken: `Its \`setup\` exited with ${exitCode}.` });
        }
      }
      return await this.#runIn(tree, { ...job, launch: { ...launch, env } });
    } finally {
      await rm(folder, { recursive: true, force: true }).catch(() => {});
    }
  }

  /** A way to say which content the command reads. Nothing when that is not known. */
  async #stampOf({ entry, mix, files }: Job, inCheckout: boolean): Promise<(() => Promise<unknown>) | undefined> {
    const { repository, change } = this.services;
    if (!inCheckout) return mix.side === "base" && !mix.fromOtherSide?.length ? async () => change.base : undefined;
    const inputs = entry.inputs ? await inputFiles(entry, entry.inputs, repository) : [];
    // Globs that match nothing are a mistake, which would otherwise keep one result for ever.
    return inputs.length === 0 ? undefined : () => hashFiles(this.#checkout.root, [...inputs, ...files]);
  }

  #settingsOf({ entry, files, launch: { command, args, env } }: Job): unknown {
    const settings = Object.keys(commandShape).map((key) => (FILTERS.includes(key) ? null : entry[key as keyof Entry]));
    const declared = Object.entries(env).filter(
      ([name, value]) =>
        name !== "STEERGATE_WORKSPACE" && (entry.envInputs?.includes(name) || value !== this.services.childEnv[name]),
    );
    return [entry.id, settings, command, args, files, declared.sort()];
  }
}

function filesOf(entry: Entry, { side, fromOtherSide }: Mix, change: Change): string[] {
  const swapped = new Set(fromOtherSide);
  const own = changedPaths(entry, change, side).filter((path) => !swapped.has(path));
  return [
    ...own,
    ...changedPaths(entry, change, side === "base" ? "head" : "base").filter((path) => swapped.has(path)),
  ];
}
