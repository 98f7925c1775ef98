import { isFields } from "../model/fields.js";
import type { Notice } from "../model/report.js";
import { didYouMean } from "../model/suggest.js";
import { checkDocument } from "./check.js";
import type { KeyPath, PolicyDocument } from "./document.js";
import { type Place, placeText, policyError } from "./errors.js";
import type { Home } from "./home.js";
import {
  entrySchema,
  normalId,
  policySchema,
  type Shorthand,
  type WrittenEntry,
  type WrittenPolicy,
} from "./schema.js";
import { type LayerName, type Path, type Tree, treeOf } from "./tree.js";

/** A list item that is not merged with the others: it keeps its own place, and the folder that it is relative to. */
export interface Named {
  text: string;
  place: Place;
}

export const LIST_KEYS = ["allowedPlugins", "blockedPlugins", "allowedAgents", "blockedAgents"] as const;
export const STAMP_KEYS = ["managedBy", "policyVersion", "policyUrl", "policyMessage"] as const;

/** Every layer's allow and block lists hold at once, so none can widen another's. */
export interface Restriction {
  key: (typeof LIST_KEYS)[number];
  patterns: string[];
  layer: LayerName;
  /** Set once the homes are ranked. */
  authority?: number;
  place: Place;
}

/** One source of policy, with its shorthands expanded. */
export interface Layer {
  name: LayerName;
  home: Home;
  document: PolicyDocument;
  written: WrittenPolicy;
  tree: Tree;
  plugins: Named[];
  restrictions: Restriction[];
  notices: Notice[];
  /** What its `exceptions` set, once the layer itself is in force. */
  relief?: Tree;
}

export function isLocking(name: LayerName): boolean {
  return name === "managed-file" || name === "managed" || name === "machine";
}

export function isAdmins(name: LayerName): boolean {
  return name === "org" || isLocking(name);
}

export function noticeAt(place: Place, code: string, message: string): Notice {
  if (place.inRepository) return { code, message, path: place.file, line: place.line };
  return { code, message: `${placeText(place)}: ${message}` };
}

export async function readLayer(name: LayerName, home: Home, document: PolicyDocument): Promise<Layer> {
  // Keys that start with x- are there to hold anchors.
  const { data } = document;
  const own = isFields(data) ? Object.fromEntries(Object.entries(data).filter(([key]) => !key.startsWith("x-"))) : data;
  return layerOf(name, home, document, await checkDocument(policySchema, { ...document, data: own }));
}

export function layerOf(name: LayerName, home: Home, document: PolicyDocument, given: WrittenPolicy): Layer {
  const notices: Notice[] = [];
  const ignore = (path: KeyPath, where: string): void => {
    notices.push(
      noticeAt(document.placeOf(path), "ignored-key", `${path.join(".")} is ignored: only ${where} sets it.`),
    );
  };
  const written = { ...given };
  if (written.extends !== undefined && !["repository", "org", "managed"].includes(name)) {
    const fix = "Move it to the repository's policy file, or name the org policy with `org-policy`.";
    throw policyError(document.placeOf(["extends"]), "`extends` cannot be set here.", fix);
  }
  for (const key of isAdmins(name) ? [] : ([...STAMP_KEYS, "rollout", "exceptions"] as const)) {
    if (written[key] !== undefined) ignore([key], "the org's or the machine's policy");
    delete written[key];
  }

  const { $schema, extends: _org, plugins = [], rollout, exceptions, ...settings } = written;
  const restrictions = LIST_KEYS.flatMap((key) => {
    const patterns = settings[key];
    delete settings[key];
    return patterns ? [{ key, patterns, layer: name, place: document.placeOf([key]) }] : [];
  });

  // Names that differ only in case are one name, or a lower layer could set a locked one under another spelling.
  const spellings = new Map<string, string>();
  const renamed = <Value>(section: string, map: Record<string, Value> = {}): [string, Value, string][] =>
    Object.entries(map).map(([typed, value]) => {
      const key = normalId(typed);
      if (spellings.has(`${section}.${key}`)) {
        throw policyError(document.placeOf([section, typed]), `${key} is listed twice.`, "Join the two into one.");
      }
      spellings.set(`${section}.${key}`, typed);
      return [key, value, typed];
    });
  const entries = renamed("validators", settings.validators).map(([id, shorthand, typed]) => {
    const { allowOverride, ...entry } = expand(shorthand);
    checkOverrides(allowOverride ?? [], document.placeOf(["validators", typed, "allowOverride"]));
    if (allowOverride && !isLocking(name)) ignore(["validators", typed, "allowOverride"], "a managed file");
    return [id, isLocking(name) ? { ...entry, allowOverride } : entry];
  });
  const data = {
    ...settings,
    validators: Object.fromEntries(entries),
    scopes: Object.fromEntries(renamed("scopes", settings.scopes).map(([key, globs]) => [key, globs])),
    agents: Object.fromEntries(renamed("agents", settings.agents).map(([key, profile]) => [key, profile])),
  };
  const asTyped = (path: Path): Path => {
    const typed = spellings.get(path.slice(0, 2).join("."));
    return typed === undefined ? path : path.with(1, typed);
  };

  return {
    name,
    home,
    document,
    written,
    tree: treeOf(data, (path) => ({ layer: name, place: document.placeOf(asTyped(path)) })),
    plugins: plugins.map((text, index) => ({ text: text.trim(), place: document.placeOf(["plugins", index]) })),
    restrictions,
    notices,
  };
}

function checkOverrides(keys: readonly string[], place: Place): void {
  const known = Object.keys(entrySchema.shape).filter((key) => key !== "allowOverride");
  const unknown = keys.find((key) => !known.includes(key.split(".")[0] ?? ""));
  if (unknown === undefined) return;
  const message = `allowOverride names ${JSON.stringify(unknown)}, which is no key of an entry.${didYouMean(unknown, known)}`;
  throw policyError(place, message, "Name keys such as `paths` or `options.allow`.");
}

function expand(shorthand: Shorthand): WrittenEntry {
  if (shorthand === null || shorthand === true || shorthand === "on") return { enabled: true };
  if (shorthand === false || shorthand === "off") return { enabled: false };
  const entry = typeof shorthand === "string" ? { level: shorthand } : shorthand;
  const { level, needs, use } = entry;
  return {
    enabled: true,
    ...entry,
    level: typeof level === "string" ? { agent: level, human: level } : level,
    needs: needs?.map(normalId),
    use: use && normalId(use),
  };
}
