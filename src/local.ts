import type { Gate } from "./gate.js";
import { failureReport } from "./gate-failure.js";
import type { GateRequest, RunRequest } from "./gate-request.js";
import { localRange } from "./git/range.js";
import { Repository } from "./git/repository.js";
import type { Report } from "./model/report.js";
import { bootIfLikely } from "./plugins/look-ahead.js";
import type { PolicyInputs } from "./policy/inputs.js";
import { cacheFolder } from "./process/cache-folder.js";

export interface LocalOptions extends Pick<GateRequest, "env" | "policyFrom" | "policyOnly" | "log"> {
  directory: string;
  base?: string;
  /** Default: the worktree. */
  head?: string;
  policy?: PolicyInputs;
}

/** Opens the gate on someone's own clone, as the CLI, hooks and MCP all do. Throws GateError. */
export async function withLocalGate<Value>(
  options: LocalOptions,
  use: (gate: Gate, repository: Repository) => Promise<Value>,
): Promise<Value> {
  const { directory, env, policyFrom, policyOnly, log } = options;
  // The engine loads, and a plugin's worker boots, while git starts.
  const [repository, workerBooted, { openGate }] = await Promise.all([
    Repository.open(directory, env, { willRead: true }),
    bootIfLikely(directory),
    import("./gate.js"),
  ]);
  try {
    const range = await localRange(repository, options);
    const policy = { local: true, ...options.policy };
    const gate = await openGate({
      repository,
      range,
      env,
      policy,
      policyFrom,
      policyOnly,
      workerBooted,
      log,
      cacheDir: cacheFolder(env),
    });
    try {
      return await use(gate, repository);
    } finally {
      await gate.close();
    }
  } finally {
    repository.close();
  }
}

/** Never throws: whatever goes wrong is the report's `errors`. */
export function checkLocally(options: LocalOptions, run: RunRequest): Promise<Report> {
  return withLocalGate(options, (gate) => gate.run(run)).catch((thrown) => failureReport(thrown, options.env));
}
