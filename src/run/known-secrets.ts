import type { Surroundings } from "./context.js";
import { invoke } from "./invoke.js";
import type { Engine } from "./run.js";
import { SECRETS } from "./schedule.js";
import { narrowed, type Step, stepOf } from "./step.js";

/**
 * A run that leaves `boundary:secrets` to another, as a shard or `--only` does, still prints and caches what tools say.
 * So it looks for the change's secrets too, only to redact them. A failure is for that other run to report.
 */
export async function learnSecrets(
  { services, registry }: Engine,
  surroundings: Surroundings,
  steps: readonly Step[],
): Promise<void> {
  const entry = services.policy.entries.get(SECRETS);
  const runsAnyway = steps.some(({ id, skipReason }) => id === SECRETS && skipReason === undefined);
  if (!entry?.enabled || runsAnyway) return;
  const step = await stepOf({ entry, level: "fail", requested: false }, registry, () => services);
  if (step.definition?.origin !== "built-in") return;
  const change = narrowed(services.change, entry.paths);
  await invoke(step, step.definition, surroundings, { change, unwrapped: true }).catch(() => {});
}
