import type { Loosening } from "../evasion/scene.js";
import { deselections } from "../evasion/settings.js";
import type { Finding } from "../model/finding.js";
import { fingerprints } from "../model/fingerprint.js";
import { lazy } from "../model/memoize.js";
import type { ValidatorResult } from "../model/report.js";
import { defaultEntry } from "../policy/entry.js";
import type { Validator } from "../sdk/validator.js";
import type { Surroundings } from "./context.js";
import { invoke } from "./invoke.js";
import type { Definition, Registry } from "./registry.js";
import type { Step } from "./step.js";

/** The built-ins whose findings are evidence of evasion, whether or not the policy turns them on. */
const WITNESSES: Record<string, Loosening["kind"]> = {
  "regression:suppressions": "suppression",
  "regression:config-integrity": "setting",
  "integration:ci-integrity": "setting",
  "regression:test-integrity": "test",
};

export interface Witnesses {
  /** The same steps. Where one runs a witness on the whole change with its default options, that run is used again. */
  watched(steps: readonly Step[]): Step[];
  loosenings(): Promise<Loosening[]>;
}

export function witnesses(registry: Registry, surroundings: Surroundings): Witnesses {
  const { change } = surroundings.services;
  const said = new Map<string, ValidatorResult>();
  const once = (definition: Definition): Definition => {
    const run: Validator["run"] = async (context) => {
      if (context.change !== change) return definition.validator.run(context);
      const key = JSON.stringify([definition.validator.id, context.options]);
      const result = said.get(key) ?? (await definition.validator.run(context));
      said.set(key, result);
      // Middleware may edit what it is handed.
      return structuredClone(result);
    };
    return { ...definition, validator: { ...definition.validator, run } };
  };
  const asLoosenings = async (id: string, kind: Loosening["kind"], findings: Finding[]): Promise<Loosening[]> => {
    const prints = await fingerprints(id, findings, change);
    return findings.map((finding, index) => ({ ...finding, kind, fingerprint: prints[index] as string }));
  };
  const testify = async ([id, kind]: [string, Loosening["kind"]]): Promise<Loosening[]> => {
    const definition = await registry.builtin(id);
    if (definition === undefined) return [];
    const step = { id, entry: defaultEntry(id), level: "fail", requested: false, definition } as const;
    const { findings = [] } = await invoke(step, once(definition), surroundings, { change, unwrapped: true });
    return asLoosenings(id, kind, findings);
  };
  return {
    watched: (steps) =>
      steps.map((step) =>
        step.definition?.origin === "built-in" && step.id in WITNESSES
          ? { ...step, definition: once(step.definition) }
          : step,
      ),
    loosenings: lazy(async () => [
      ...(await Promise.all(Object.entries(WITNESSES).map(testify))).flat(),
      ...(await asLoosenings("regression:evasion", "setting", await deselections(change))),
    ]),
  };
}
