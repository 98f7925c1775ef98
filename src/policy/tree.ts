import { isFields } from "../model/fields.js";
import type { Place } from "./errors.js";

/** From the lowest to the highest. */
export type LayerName =
  | "default"
  | "org"
  | "user"
  | "environment"
  | "repository"
  | "frontmatter"
  | "inline"
  | "managed-file"
  | "managed"
  | "machine";

/** One value, and who set it. */
export interface Setting {
  value: unknown;
  layer: LayerName;
  place: Place;
  locked?: boolean;
}

export const BUILT_IN: Omit<Setting, "value"> = { layer: "default", place: { file: "built-in" } };

/** Maps are branches, so they merge deeply. Lists and scalars are leaves, so they replace. */
export type Tree = Map<string, Tree | Setting>;
export type Path = readonly string[];

export function treeOf(data: object, describe: (path: Path) => Omit<Setting, "value">, parent: Path = []): Tree {
  const tree: Tree = new Map();
  for (const [key, value] of Object.entries(data)) {
    const path = [...parent, key];
    if (value !== undefined)
      tree.set(key, isFields(value) ? treeOf(value, describe, path) : { value, ...describe(path) });
  }
  return tree;
}

/** A new tree that shares no branch with the given ones, the later of which win. */
export function merged(...trees: Tree[]): Tree {
  const result: Tree = new Map();
  for (const [key, node] of trees.flatMap((tree) => [...tree])) {
    const lower = result.get(key);
    result.set(key, node instanceof Map ? merged(lower instanceof Map ? lower : new Map(), node) : node);
  }
  return result;
}

/** What is at the path, or the leaf that cuts it short. */
export function nodeAt(tree: Tree, path: Path): Tree | Setting | undefined {
  let node: Tree | Setting | undefined = tree;
  for (const key of path) if (node instanceof Map) node = node.get(key);
  return node;
}

export function settingAt(tree: Tree, path: Path): Setting | undefined {
  const node = nodeAt(tree, path);
  return node instanceof Map ? undefined : node;
}

export function branchAt(tree: Tree, path: Path): Tree {
  const node = nodeAt(tree, path);
  return node instanceof Map ? node : new Map();
}

export function put(tree: Tree, [key = "", ...rest]: Path, node: Tree | Setting): void {
  if (rest.length === 0) {
    tree.set(key, node);
    return;
  }
  const branch = branchAt(tree, [key]);
  tree.set(key, branch);
  put(branch, rest, node);
}

export function leavesOf(tree: Tree, parent: Path = []): [Path, Setting][] {
  return [...tree].flatMap(([key, node]): [Path, Setting][] =>
    node instanceof Map ? leavesOf(node, [...parent, key]) : [[[...parent, key], node]],
  );
}

export function valuesOf(tree: Tree): Record<string, unknown> {
  return Object.fromEntries([...tree].map(([key, node]) => [key, node instanceof Map ? valuesOf(node) : node.value]));
}
