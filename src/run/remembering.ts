import { classifier } from "../evasion/classify.js";
import { remember } from "../evasion/remember.js";
import type { Scene } from "../evasion/scene.js";
import type { RunRequest } from "../gate-request.js";
import type { AttemptMemory } from "../model/attempt.js";
import type { Report, Result } from "../model/report.js";
import { decode } from "../model/text.js";
import type { AttemptHistory } from "../sdk/validator.js";
import type { Surroundings } from "./context.js";
import type { Engine } from "./run.js";
import { type Witnesses, witnesses } from "./witnesses.js";

export interface Remembering extends Pick<Witnesses, "watched"> {
  history(results: readonly Result[]): Promise<AttemptHistory>;
  conclude(results: readonly Result[]): Promise<Pick<Report, "memory" | "outcomes" | "suites">>;
}

/** Connects one attempt to the one before it and the one after. An `execute` job only passes on what tests it ran. */
export function remembering(
  { registry, range }: Engine,
  surroundings: Surroundings,
  previous?: AttemptMemory,
  part?: RunRequest["part"],
): Remembering {
  const { services } = surroundings;
  const { change, repository, redact } = services;
  const { watched, loosenings } = witnesses(registry, surroundings);
  const scene: Scene = {
    change,
    redact,
    loosenings,
    suites: async () =>
      part?.mode === "judge"
        ? Object.assign({}, ...part.shardReports.map(({ suites }) => suites))
        : (await import("./command/suites-run.js")).suitesRun(services),
    readReported: async (path) => {
      if (range.pullHead === undefined) return change.read("head", path);
      const object = await repository.read(`${range.pullHead}:${path}`);
      return object && decode(object.bytes);
    },
  };
  const classify = previous && classifier(previous, scene);
  return {
    watched,
    async history(results) {
      const judged = (await classify?.(results)) ?? [];
      return { previous, results, outcomes: judged.map(({ outcome, evidence }) => ({ ...outcome, evidence })) };
    },
    async conclude(results) {
      if (part?.mode === "execute")
        return { suites: results.some(({ executed }) => executed) ? await scene.suites() : undefined };
      const judged = await classify?.(results);
      const memory = await remember(results, judged ?? [], previous, scene);
      return { memory, outcomes: judged?.map(({ outcome }) => outcome) };
    },
  };
}
