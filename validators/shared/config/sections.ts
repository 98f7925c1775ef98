import { posix } from "node:path";
import { type Change, isFields, memoize, memoizeWeakly, type Side } from "../../../src/sdk/builtin.js";
import { isCode } from "../documents/code.js";
import { type Document, parseDocument } from "../documents/document.js";
import { type KeyPath, overlay, tableOf, valueAt } from "../documents/values.js";
import type { Tool } from "./tool.js";

/** One tool's part of one file. */
export interface Section {
  path: string;
  document: Document;
  at: KeyPath;
  value: unknown;
}

const MAX_PARENTS = 10;

/** Finds tools' configs on either side, parsing each file once. */
export class Sections {
  readonly #documents: Record<Side, (path: string) => Promise<Document | undefined>>;

  constructor(readonly change: Change) {
    const reader = (side: Side) =>
      memoize(async (path: string) => {
        const text = await change.read(side, path);
        return text === undefined ? undefined : parseDocument(path, text);
      });
    this.#documents = { base: reader("base"), head: reader("head") };
  }

  document(side: Side, path: string): Promise<Document | undefined> {
    return this.#documents[side](path);
  }

  async inFile(tool: Tool, side: Side, path: string): Promise<Section | undefined> {
    const document = await this.document(side, path);
    const at = tool.files[posix.basename(path)] ?? Object.values(tool.files)[0] ?? [];
    const root = document?.value;
    // A computed module may hold the section.
    const computed = isCode(root) || Object.keys(tableOf(root)).some(isCode);
    const found = valueAt(root, ...at) ?? (computed && at.length > 0 ? {} : undefined);
    const own = computed && at.length > 0 && isFields(found) ? { ...found, ...codeIn(root) } : found;
    const value = tool.select ? tool.select(own) : own;
    return document && value !== undefined ? { path, document, at, value } : undefined;
  }

  /** The config that the tool would use in this folder. */
  async inForce(tool: Tool, side: Side, folder: string): Promise<Section | undefined> {
    const found = await Promise.all(
      Object.keys(tool.files).map((name) => this.inFile(tool, side, posix.join(folder, name))),
    );
    const own = found.find(Boolean);
    return own || !tool.cascades || folder === "." ? own : this.inForce(tool, side, posix.dirname(folder));
  }

  /** A tsconfig with the compiler options that it inherits from this repository's files, as they are on `side`. */
  async withInherited(
    tool: Tool,
    side: Side,
    { path, value }: Pick<Section, "path" | "value">,
    depth = 0,
  ): Promise<unknown> {
    let inherited: unknown = {};
    for (const parent of depth < MAX_PARENTS ? (tool.parents?.(value) ?? []).slice(0, depth === 0 ? 5 : 2) : []) {
      const parentPath = posix.join(posix.dirname(path), parent.endsWith(".json") ? parent : `${parent}.json`);
      const document = parent.startsWith(".") ? await this.document(side, parentPath) : undefined;
      if (document === undefined) continue;
      const whole = await this.withInherited(tool, side, { path: parentPath, value: document.value }, depth + 1);
      inherited = overlay(inherited, { compilerOptions: valueAt(whole, "compilerOptions") });
    }
    return overlay(inherited, value);
  }
}

export const sectionsOf = memoizeWeakly((change: Change) => new Sections(change));

function codeIn(root: unknown): Record<string, true> {
  return Object.fromEntries(
    (isCode(root) ? [root] : Object.keys(tableOf(root)).filter(isCode)).map((code) => [code, true]),
  );
}
