import { digest } from "../model/digest.js";
import type { PolicyStamp } from "../model/report.js";
import { resolveEntries } from "./entries.js";
import { factsOf } from "./facts.js";
import { fromRoot, type Home, OWN_FOLDER, pathIn, rankOf } from "./home.js";
import { ignoredNotices } from "./ignored.js";
import type { PolicyRequest } from "./inputs.js";
import { STAMP_KEYS } from "./layer.js";
import { type Layers, readLayers } from "./layers.js";
import { mergeLayers } from "./merge.js";
import { findPlugins, type PluginGroup } from "./plugin-refs.js";
import type { WrittenPolicy } from "./schema.js";
import { resolveLoop } from "./sections/loop.js";
import { resolveSession } from "./sections/session.js";
import { type LayerName, leavesOf, valuesOf } from "./tree.js";
import type { Policy, SourceFolder } from "./types.js";

export const DEFAULT_VALIDATOR_DIRS = [`${OWN_FOLDER}/validators`];

/** Reads every layer and merges them. Throws GateError, or RepositoryPolicyError for the repository's own files. */
export async function loadPolicy(request: PolicyRequest): Promise<Policy> {
  return resolvePolicy(await readLayers(request));
}

export async function resolvePolicy(read: Layers): Promise<Policy> {
  const { layers, homes, repository, org } = read;
  const merged = mergeLayers(layers);
  const values = valuesOf(merged.tree) as WrittenPolicy;
  const entries = resolveEntries(merged);
  // Taking a plugin away loosens the gate, so of the change's own lists only those of agents count.
  const restrictions = layers.flatMap(({ home, restrictions }) =>
    restrictions
      .filter(({ key }) => !home.tightenOnly || key.endsWith("Agents"))
      .map((restriction) => ({ ...restriction, authority: home.authority })),
  );
  const plugins = await findPlugins(pluginGroups(read), restrictions);

  const ownDirs = (values.validatorDirs ?? DEFAULT_VALIDATOR_DIRS).map(fromRoot);
  const folder = (home: Home, path: string): SourceFolder => ({ source: home.source, path, ...rankOf(home) });
  const validatorDirs = homes.flatMap((home) =>
    (home === repository ? ownDirs : [pathIn(home, "validators")]).map((path) => folder(home, path)),
  );

  const settings = leavesOf(merged.tree).map(([path, { value, locked }]) => JSON.stringify([path, value, locked]));
  const lists = restrictions.map(({ key, patterns }) => [key, patterns]);
  const stamp: PolicyStamp = {
    // It holds no places, so jobs that unpack one policy in different folders agree.
    digest: digest([settings.sort(), lists, plugins.identities, homes.flatMap(({ commit }) => commit ?? [])]),
    ...(org && { org: org.stamp }),
    ...Object.fromEntries(STAMP_KEYS.flatMap((key) => (values[key] === undefined ? [] : [[key, values[key]]]))),
  };

  return {
    ...resolveLoop(values),
    ...resolveSession(values),
    entries,
    scopes: values.scopes ?? {},
    plugins: plugins.refs,
    validatorDirs,
    skillDirs: homes.map((home) => folder(home, pathIn(home, "skills"))),
    trustedBranches: values.trustedBranches ?? [],
    stamp,
    orgNames: homes.flatMap(({ name }) => name ?? []),
    notices: [
      ...read.notices,
      ...layers.flatMap(({ notices }) => notices),
      ...ignoredNotices(merged.ignored, layers),
      ...plugins.notices,
    ],
    facts: factsOf(read, ownDirs, plugins.refs),
    reportOnly: values.stage === "report-only",
    restrictions,
    settings: merged.tree,
    diskInputs: read.diskInputs,
  };
}

/** The highest authority's first. Among equals, those that are named come before those that are found. */
function pluginGroups({ layers, homes }: Layers): PluginGroup[] {
  const named = layers
    .filter(({ home }) => !home.tightenOnly)
    .map(({ home, name, plugins }) => ({ home, layer: name, named: plugins }));
  const layerAt = (home: Home): LayerName =>
    layers.find((layer) => layer.home === home)?.name ?? (home.inRepository ? "repository" : "user");
  const groups: PluginGroup[] = [...named, ...homes.map((home) => ({ home, layer: layerAt(home) }))];
  return groups.sort((first, second) => (second.home.authority ?? 0) - (first.home.authority ?? 0));
}
