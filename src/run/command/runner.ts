import type { Change } from "../../model/change.js";
import { digest } from "../../model/digest.js";
import { GateError } from "../../model/errors.js";
import { lazy } from "../../model/memoize.js";
import type { Entry } from "../../policy/types.js";
import type { Mix } from "../../sdk/suites.js";
import { environmentFor } from "../child-env.js";
import type { RunServices } from "../services.js";
import { OutcomeCache } from "./cache.js";
import { keyMakerFor, projectOf } from "./cache-key.js";
import { execute, readAsTheyAre } from "./execute.js";
import { type Cut, inCheckout, type Job, type Tree } from "./job.js";
import { emptyOutcome, isUnexplained, type Outcome } from "./outcome.js";
import { changedPaths, expand, folderOf, usesFiles } from "./shell-line.js";

const runners = new WeakMap<RunServices, CommandRunner>();

/** Runs each command on each mix once, for all the validators of a gate. */
export class CommandRunner {
  /** What each command that ran as a validator did on the head. */
  readonly onHead = new Map<Entry, Outcome>();
  readonly #runs = new Map<string, { outcome: Promise<Outcome>; signal: AbortSignal }>();
  /** Two runs of one command would fight over its ports and databases. */
  readonly #lastRun = new Map<string, Promise<unknown>>();
  readonly #project = lazy(() => projectOf(this.services.repository));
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
  async run(entry: Entry, mix: Cut, change: Change, signal: AbortSignal): Promise<Outcome> {
    const files = usesFiles(entry.command) || usesFiles(entry.setup) ? filesOf(entry, mix, change) : [];
    const key = digest([entry.id, mix.side, mix.fromOtherSide ?? [], mix.without ?? [], files]);
    const shared = this.#runs.get(key);
    if (shared) {
      try {
        return await shared.outcome;
      } catch (thrown) {
        // Whoever started it on another tree gave up, and this validator still has time.
        if (inCheckout(mix) || !shared.signal.aborted || signal.aborted) throw thrown;
        if (this.#runs.get(key) !== shared) return this.run(entry, mix, change, signal);
      }
    }
    const turn = Promise.allSettled([this.#lastRun.get(entry.id)]);
    const outcome = turn.then(() =>
      withinTimeout(entry, signal, (limited) => this.#outcomeOf(entry, mix, files, limited)),
    );
    this.#runs.set(key, { outcome, signal });
    this.#lastRun.set(entry.id, outcome);
    return outcome;
  }

  async #outcomeOf(entry: Entry, mix: Cut, files: string[], signal: AbortSignal): Promise<Outcome> {
    const { services } = this;
    if (entry.command === undefined) return readAsTheyAre(entry, this.#checkout, services);
    if (usesFiles(entry.command) && files.length === 0) return emptyOutcome({ idle: true });
    const env = await environmentFor(entry, services, { STEERGATE_WORKSPACE: this.#checkout.root });
    const line = expand(entry.command, { base: services.change.base, folder: folderOf(entry), files });
    const job: Job = { entry, mix, files, launch: { ...line, env, signal } };

    const keyNow = this.#cache && !mix.without ? await keyMakerFor(job, services, this.#project) : undefined;
    const key = await keyNow?.();
    const cached = key && (await this.#cache?.get(key));
    if (cached) return cached;
    const outcome = inCheckout(mix)
      ? await execute(entry, job.launch, this.#checkout, services)
      : await (await import("./elsewhere.js")).executeElsewhere(job, services);
    const isError = outcome.broken !== undefined || (!inCheckout(mix) && isUnexplained(outcome));
    if (key && !isError && key === (await keyNow?.())) await this.#cache?.put(key, outcome);
    return outcome;
  }
}

/** A command's own `timeout` holds for each of its runs, whichever validator asks for one. */
async function withinTimeout(
  { id, timeoutMs }: Entry,
  signal: AbortSignal,
  run: (signal: AbortSignal) => Promise<Outcome>,
): Promise<Outcome> {
  if (timeoutMs === undefined) return run(signal);
  const limit = AbortSignal.timeout(timeoutMs);
  try {
    return await run(AbortSignal.any([signal, limit]));
  } catch (thrown) {
    if (thrown !== limit.reason) throw thrown;
    const fix = "Find what it waits for, or raise its `timeout` in the policy.";
    throw new GateError("timeout", `${id} timed out after ${timeoutMs / 1000} s and was stopped.`, fix);
  }
}

function filesOf(entry: Entry, { side, fromOtherSide }: Mix, change: Change): string[] {
  const swapped = new Set(fromOtherSide);
  const own = changedPaths(entry, change, side).filter((path) => !swapped.has(path));
  const others = changedPaths(entry, change, side === "base" ? "head" : "base").filter((path) => swapped.has(path));
  return [...own, ...others];
}
