import { classify, type Judged } from "../evasion/classify.js";
import { remember } from "../evasion/remember.js";
import type { Loosening, Scene } from "../evasion/scene.js";
import { deselections } from "../evasion/settings.js";
import type { AttemptMemory } from "../model/attempt.js";
import type { Finding } from "../model/finding.js";
import { fingerprints } from "../model/fingerprint.js";
import { lazy } from "../model/memoize.js";
import type { Report, Result } from "../model/report.js";
import { decode } from "../model/text.js";
import { defaultEntry } from "../policy/entry.js";
import type { AttemptHistory } from "../sdk/validator.js";
import type { Surroundings } from "./context.js";
import { invoke } from "./invoke.js";
import type { Engine } from "./run.js";

/** The built-ins whose findings are evidence of evasion, whether or not the policy turns them on. */
const WITNESSES: Record<string, Loosening["kind"]> = {
  "regression:suppressions": "suppression",
  "regression:config-integrity": "setting",
  "integration:ci-integrity": "setting",
  "regression:test-integrity": "test",
};

export interface Remembering {
  history(results: readonly Result[]): Promise<AttemptHistory>;
  conclude(results: readonly Result[]): Promise<Pick<Report, "memory" | "outcomes">>;
}

/** Connects one attempt to the one before it and the one after. */
export function remembering(
  { registry, range }: Engine,
  surroundings: Surroundings,
  previous?: AttemptMemory,
): Remembering {
  const { change, repository, redact } = surroundings.services;
  const asLoosenings = async (id: string, kind: Loosening["kind"], findings: Finding[]): Promise<Loosening[]> => {
    const prints = await fingerprints(id, findings, change);
    return findings.map((finding, index) => ({ ...finding, kind, fingerprint: prints[index] as string }));
  };
  const testify = async ([id, kind]: [string, Loosening["kind"]]): Promise<Loosening[]> => {
    const definition = await registry.builtin(id);
    if (definition === undefined) return [];
    const step = { id, entry: defaultEntry(id), level: "fail", requested: false, definition } as const;
    const { findings = [] } = await invoke(step, definition, surroundings, { change, unwrapped: true });
    return asLoosenings(id, kind, findings);
  };
  const scene: Scene = {
    change,
    redact,
    loosenings: lazy(async () => [
      ...(await Promise.all(Object.entries(WITNESSES).map(testify))).flat(),
      ...(await asLoosenings("regression:evasion", "setting", await deselections(change))),
    ]),
    readReported: async (path) => {
      if (range.pullHead === undefined) return change.read("head", path);
      const object = await repository.read(`${range.pullHead}:${path}`);
      return object && decode(object.bytes);
    },
  };
  const judge = async (results: readonly Result[]): Promise<Judged[]> =>
    previous ? classify(previous, results, scene) : [];
  return {
    async history(results) {
      return {
        previous,
        results,
        outcomes: (await judge(results)).map(({ outcome, evidence }) => ({ ...outcome, evidence })),
      };
    },
    async conclude(results) {
      const judged = await judge(results);
      const memory = await remember(results, judged, previous, scene);
      return { memory, outcomes: previous && judged.map(({ outcome }) => outcome) };
    },
  };
}
