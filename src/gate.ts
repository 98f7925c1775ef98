import { BUILTINS } from "../validators/index.js";
import type { TrustedPolicy } from "./gate-policy.js";
import type { GateRequest, RunRequest } from "./gate-request.js";
import { type Diff, readDiff } from "./git/diff.js";
import type { Range } from "./git/range.js";
import type { Repository } from "./git/repository.js";
import { treeReader } from "./git/tree-reader.js";
import { type Change, createChange, pathsOf } from "./model/change.js";
import { problemOf } from "./model/errors.js";
import { pathMatcher } from "./model/globs.js";
import { lazy } from "./model/memoize.js";
import { createRedactor, type Redactor, redactAll, secretsIn } from "./model/redact.js";
import { errorReport, type Report } from "./model/report.js";
import { NO_PLUGINS, type PluginHost } from "./plugins/host.js";
import type { Policy } from "./policy/types.js";
import { childEnvironment } from "./process/environment.js";
import { Scratch } from "./process/scratch.js";
import type { CatalogItem } from "./run/registry.js";
import type { Log } from "./sdk/validator.js";
import { withSyntax } from "./syntax/lazy.js";

export type { CatalogItem };

/** One change under one policy. */
export interface Gate {
  policy: Policy;
  plugins: PluginHost;
  redact: Redactor;
  change(): Promise<Change>;
  /** Never throws. The report is redacted. */
  run(request: RunRequest): Promise<Report>;
  /** Every known id, with its entry and what implements it. */
  catalog(): Promise<CatalogItem[]>;
  /** Disposes of the plugins and temporary files. The caller closes the repository. */
  close(): Promise<void>;
}

const SILENT: Log = { debug() {}, info() {}, warn() {} };

/** Loads the policy and its plugins while git reads the change. Throws GateError. */
export async function openGate(request: GateRequest): Promise<Gate> {
  const { repository, range, env, secrets = [], cacheDir, log = SILENT } = request;
  const scratch = new Scratch(repository.layout.root);
  const redact = createRedactor([...secrets, ...secretsIn(env)]);
  const change = lazy(() => readChange(repository, range, scratch));
  // Whoever awaits the change hears of its failure.
  if (!request.policyOnly) change().catch(() => {});
  const removeScratch = async (): Promise<void> => {
    if (!request.policyOnly) await change().catch(() => {});
    scratch.remove();
  };

  // Git has its work by now, and does it while the rest loads.
  const engine = lazy(() => import("./run/run.js"));
  if (!request.workerBooted) void engine();
  const preload = ({ entries }: Policy): void => {
    engine().catch(() => {});
    // Whoever runs one of these hears if it cannot load.
    for (const { id, use = id, enabled } of request.policyOnly ? [] : entries.values()) {
      if (enabled) BUILTINS[use]?.().catch(() => {});
    }
  };
  let trusted: TrustedPolicy;
  let plugins = NO_PLUGINS;
  try {
    trusted = await (await import("./gate-policy.js")).trustedPolicy(request, scratch, change);
    const { plugins: refs } = trusted.policy;
    if (refs.length > 0) {
      const { loadPlugins } = await import("./plugins/load.js");
      const workspaceRoot = repository.layout.root;
      plugins = await loadPlugins({
        refs,
        env: childEnvironment(env, secrets),
        scratch,
        cacheDir,
        workspaceRoot,
        log,
        redact,
        meanwhile: () => preload(trusted.policy),
      });
    } else preload(trusted.policy);
  } catch (thrown) {
    await removeScratch();
    throw thrown;
  }
  const { facts } = trusted.policy;
  // What a plugin imports judges later changes, wherever it lies.
  const ownPaths = [...new Set([...facts.ownPaths, ...plugins.files])];
  const policy = { ...trusted.policy, facts: { ...facts, ownPaths } };
  const { Registry, runValidators } = await engine();
  const registry = new Registry(policy, plugins, BUILTINS);

  const judge = async (run: RunRequest): Promise<Report> => {
    const childEnv = childEnvironment(env, secrets);
    const replayed = run.replay && { base: run.replay.base, head: run.replay.head, trusted: range.trusted };
    const whole = run.replay ? changeOf(repository, await run.replay.diff()) : await change();
    const services = {
      repository,
      change: limitedTo(whole, run.paths),
      policy,
      plugins,
      childEnv,
      scratch,
      redact,
      cacheDir,
    };
    const onResult: RunRequest["onResult"] = run.onResult && ((result) => run.onResult?.(redactAll(result, redact)));
    const judgesPolicy =
      !replayed &&
      request.policyFrom !== "worktree" &&
      run.part?.mode !== "execute" &&
      (trusted.repairs || (!run.only?.length && services.change.files.flatMap(pathsOf).some(pathMatcher(ownPaths))));
    if (run.taskFault && !judgesPolicy) throw run.taskFault;
    const report = await runValidators({ services, registry, range: replayed ?? range, log }, { ...run, onResult });
    if (!judgesPolicy) return report;
    const { withPolicyChange } = await import("./gate-policy-change.js");
    return withPolicyChange(report, run.task, { ...trusted, policy, request, services, builtins: BUILTINS });
  };

  const reports: Report[] = [];
  const stampEvents = (report: Report): void => {
    if (plugins.events.length > 0) report.pluginEvents = redactAll([...plugins.events], redact);
  };
  return {
    policy,
    plugins,
    redact,
    change,
    catalog: () => registry.catalog(),
    async run(run) {
      const { base = range.base, head = range.pullHead ?? range.head } = run.replay ?? {};
      const judged = await judge(run).catch((thrown) => errorReport([problemOf(thrown)], base, head));
      const report = redactAll({ ...judged, memory: judged.memory ?? run.attempt?.previous }, redact);
      stampEvents(report);
      await plugins.through("run.complete", { report }, async () => undefined);
      if (!run.replay) reports.push(report);
      return report;
    },
    async close() {
      await plugins.dispose();
      reports.forEach(stampEvents);
      await removeScratch();
    },
  };
}

async function readChange(repository: Repository, range: Range, scratch: Scratch): Promise<Change> {
  const head = range.worktree
    ? await (await import("./git/worktree.js")).snapshotWorktree(repository, scratch)
    : range.head;
  return changeOf(repository, await readDiff(repository, range.base, head));
}

function changeOf(repository: Repository, diff: Diff): Change {
  return createChange(diff, withSyntax(treeReader(repository, diff)));
}

function limitedTo(change: Change, paths: readonly string[] | undefined): Change {
  if (paths === undefined) return change;
  return { ...change, files: change.files.filter((file) => pathsOf(file).some((path) => paths.includes(path))) };
}
