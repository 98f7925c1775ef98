import { BUILTINS } from "../../validators/index.js";
import { faultsOf } from "../gate-policy-faults.js";
import type { Problem } from "../model/errors.js";
import type { FileSource } from "../model/source.js";
import { NO_PLUGINS, type PluginHost } from "../plugins/host.js";
import { fileNames, OWN_FOLDER } from "../policy/home.js";
import type { PolicyInputs } from "../policy/inputs.js";
import { loadPolicy } from "../policy/load.js";
import type { Policy } from "../policy/types.js";
import type { Scratch } from "../process/scratch.js";
import { type CatalogItem, Registry } from "../run/registry.js";

export const POLICY_PATHS = fileNames(`${OWN_FOLDER}/policy`);

/** A policy, and every validator that it knows. */
export interface Rules {
  policy: Policy;
  catalog: CatalogItem[];
  /** What a run under it would end on. */
  faults: Problem[];
  /** It has plugins that were not started, so the catalog lacks their validators. */
  partial: boolean;
}

export interface RulesRequest {
  source: FileSource;
  root: string;
  env: NodeJS.ProcessEnv;
  inputs: PolicyInputs;
  scratch: Scratch;
}

/** For files that nobody has said to trust: none of their code runs. */
export async function rulesWithoutPlugins({ source, root, env, inputs, scratch }: RulesRequest): Promise<Rules> {
  const policy = await loadPolicy({ repository: source, workspaceRoot: root, inputs, env, scratch });
  return { ...(await rulesOf(policy, NO_PLUGINS)), partial: policy.plugins.length > 0 };
}

export async function rulesOf(policy: Policy, plugins: PluginHost): Promise<Rules> {
  const registry = new Registry(policy, plugins, BUILTINS);
  const catalog = await registry.catalog();
  const optional = catalog.filter(({ entry }) => entry.mayBeUndefined).map(({ entry }) => entry.place);
  const faults = (await faultsOf(policy, registry)).filter(({ place }) => !optional.includes(place));
  return { policy, catalog, faults: [...plugins.failures, ...faults], partial: false };
}

export function isOn({ policy }: Rules, id: string): boolean {
  return [...policy.entries.values()].some((entry) => entry.enabled && (entry.use ?? entry.id) === id);
}

/** The ids that are on and run the change's code. */
export function executing({ catalog }: Rules, { orUnknown = false } = {}): string[] {
  return catalog
    .filter(({ entry, validator }) => entry.enabled && (validator ? validator.requires?.includes("exec") : orUnknown))
    .map(({ id }) => id);
}
