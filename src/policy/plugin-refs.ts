import { posix } from "node:path";
import { digest } from "../model/digest.js";
import type { Notice } from "../model/report.js";
import { lockConflict } from "./both-locks.js";
import { type Place, placeText, policyError } from "./errors.js";
import { type Home, pathIn, placeIn, rankOf } from "./home.js";
import { isLocking, type Named, noticeAt, type Restriction } from "./layer.js";
import { matchesName } from "./names.js";
import type { LayerName } from "./tree.js";
import type { PluginRef } from "./types.js";

/** The plugins that one layer names or, without `named`, those in a home's `plugins` folder. */
export interface PluginGroup {
  home: Home;
  layer: LayerName;
  named?: readonly Named[];
}

export interface Plugins {
  refs: PluginRef[];
  notices: Notice[];
  /** What identifies them, wherever they are on disk. */
  identities: string[];
}

interface Found {
  ref: PluginRef;
  place: Place;
  /** For allow and block lists. */
  names: string[];
  identity: string;
}

const MODULE = /\.[cm]?[jt]s$/;
const DISCOVERED = /^(?![_.]|node_modules\/)[^/]+(\/index)?\.[cm]?[jt]s$/;
const NOT_A_PLUGIN = /\.(test|spec|d)\.[cm]?[jt]s$/;
const NPM = /^((?:@[a-z0-9][\w.-]*\/)?[a-z0-9][\w.-]*)@(\d+\.\d+\.\d+(?:-[\w.-]+)?(?:\+[\w.-]+)?)$/i;

/** In the groups' order, each once, less those that an allow or block list refuses. */
export async function findPlugins(
  groups: readonly PluginGroup[],
  restrictions: readonly Restriction[],
): Promise<Plugins> {
  const all = await Promise.all(
    groups.map(async (group) => {
      if (group.named) return Promise.all(group.named.map((named) => namedPlugin(group, named)));
      const paths = await pluginsIn(group.home, pathIn(group.home, "plugins"), DISCOVERED);
      return Promise.all(paths.map((path) => filePlugin(group, path, placeIn(group.home, path))));
    }),
  );
  const plugins: Plugins = { refs: [], notices: [], identities: [] };
  const seen = new Set<string>();
  for (const found of all.flat()) {
    const { ref, place, identity } = found;
    const key = ref.kind === "npm" ? identity : `${ref.source.label}/${ref.path}`;
    if (seen.has(key)) continue;
    seen.add(key);
    const refusal = restrictions.find((restriction) => refuses(restriction, found));
    if (refusal?.layer === "managed-file" && (ref.layer === "org" || ref.layer === "managed") && !place.inRepository) {
      throw lockConflict(refusal.place, `${refusal.key} forbids the plugin at ${ref.place}`, "Allow that plugin.");
    }
    if (refusal) {
      const message = `The plugin ${found.names[0]} is not loaded: ${refusal.key} at ${placeText(refusal.place)} forbids it.`;
      plugins.notices.push(noticeAt(place, "plugin-refused", message));
    } else {
      plugins.refs.push(ref);
      plugins.identities.push(identity);
    }
  }
  return plugins;
}

function refuses({ key, patterns, layer, authority = 0 }: Restriction, { ref, names }: Found): boolean {
  // Only a higher authority may take away the code that a managed validator relies on, or its own lock, by name.
  const isOwnBlock = authority === ref.authority && key === "blockedPlugins" && isLocking(layer);
  if (ref.authority !== undefined && authority <= ref.authority && !isOwnBlock) return false;
  if (key === "allowedPlugins") return !matchesName(patterns, ...names);
  if (key !== "blockedPlugins") return false;
  // A file's bare name is enough to block it, but not to allow it: anyone can name a file after a package.
  const stem = ref.kind === "file" ? posix.basename(ref.path.replace(MODULE, "").replace(/\/index$/, "")) : "";
  return matchesName(patterns, ...names, stem, ref.kind === "file" ? ref.path : "");
}

async function pluginsIn({ source }: Home, folder: string, pattern: RegExp): Promise<string[]> {
  const paths = (await source.list(folder)).map(({ path }) => path);
  return paths.filter((path) => pattern.test(posix.relative(`/${folder}`, `/${path}`)) && !NOT_A_PLUGIN.test(path));
}

async function namedPlugin(group: PluginGroup, { text, place }: Named): Promise<Found> {
  const [, name, version] = NPM.exec(text) ?? [];
  if (name && version) {
    const ref = {
      kind: "npm",
      name,
      version,
      ...rankOf(group.home),
      layer: group.layer,
      place: placeText(place),
    } as const;
    return { ref, place, names: [text, name], identity: text };
  }
  const path = pathIn(group.home, text);
  const isPath = /^\.\.?[/\\]/.test(text) || (MODULE.test(text) && /^[^/\\@~][^:@]*$/.test(text));
  if (!isPath || /^\.\.(\/|$)/.test(path)) {
    const message = `${JSON.stringify(text)} is neither a file that comes with this policy nor a package at an exact version.`;
    throw policyError(place, message, "Write ./plugins/name.ts, from the policy file, or name@1.2.3.");
  }
  const [index] = MODULE.test(path) ? [] : await pluginsIn(group.home, path, /^index\.[cm]?[jt]s$/);
  return filePlugin(group, index ?? path, place);
}

async function filePlugin({ home, layer, named }: PluginGroup, path: string, place: Place): Promise<Found> {
  const bytes = await home.source.read(path);
  if (bytes === undefined) {
    const fix = "Commit the plugin with the policy that names it. Its path starts from the policy file's folder.";
    throw policyError(place, `The plugin ${placeIn(home, path).file} does not exist.`, fix);
  }
  const ref = {
    kind: "file",
    source: home.source,
    path,
    label: placeIn(home, path).file,
    ...rankOf(home),
    layer,
    found: !named,
    place: placeText(place),
  } as const;
  return { ref, place, names: [`./${path}`], identity: `${path}#${digest(bytes.toString())}` };
}
