import { type ChangedFile, splitLines } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import { COMMENT, definedIn, MAX_LINE, ownersOf } from "./definitions.js";
import type { TestFile } from "./inventory.js";
import { productLines } from "./retired.js";

interface Edit {
  /** The definition around it. */
  owner: string;
  removed: string[];
  added: string[];
}

export interface EditedSource {
  before: string[];
  now: string[];
  /** The definition around each line of `before`. */
  owners: string[];
  edits: Edit[];
}

/** The lines that a definition lost, as opposed to those that were edited or moved. */
export interface Loss {
  owner: string;
  lines: string[];
  /** It also gained code that it did not have. */
  isRewritten: boolean;
}

/** What the change added anywhere, as the keys of its lines and the names that they define. */
interface Moved {
  lines: ReadonlySet<string>;
  definitions: ReadonlySet<string | undefined>;
}

/** Beside new code, less is a rewrite. */
const LEAST_LINES = 4;
/** Imports, and the lines that only name a package or a module. */
const FRAME =
  /^\s*(import\b|from \S+ import\b|using [\w.]+;|use \S+::|(const .* = )?require(_relative)?\b|package |mod \w+ \{)/;

export const isCode = (text: string): boolean =>
  /\w/.test(text) && text.length < MAX_LINE && !COMMENT.test(text) && !/^\s*end\s*$/.test(text) && !FRAME.test(text);
export const tokensOf = (text: string): string[] => text.match(/\w+/g) ?? [];
/** Equal for lines that differ in layout, or in being commented out. */
export const keyOf = (text: string): string => tokensOf(text).join(" ");

/** The lines that each definition lost, and the code that it gained. */
export async function editsOf(file: ChangedFile, source: TestFile | undefined): Promise<EditedSource> {
  const [before, now] = [splitLines((await file.read("base")) ?? ""), splitLines((await file.read("head")) ?? "")];
  const owners = ownersOf(before);
  const removed = new Map((await productLines(file, source)).map(({ line, text }) => [line, text]));
  const parts = (await file.hunks()).flatMap(({ baseStart, baseCount, headStart, headCount }): Edit[] => {
    const added = now.slice(headStart - 1, headStart - 1 + headCount).filter(isCode);
    const lines = Array.from({ length: baseCount }, (_, offset) => baseStart + offset).filter((at) => removed.has(at));
    const ownerOf = (line: number): string => owners[line - 1] ?? "";
    const textOf = (line: number): string => removed.get(line) ?? "";
    if (added.length === 0) return lines.map((line) => ({ owner: ownerOf(line), removed: [textOf(line)], added }));
    return [{ owner: ownerOf(lines[0] ?? baseStart), removed: lines.map(textOf), added }];
  });
  const edits = [...groupBy(parts, ({ owner }) => owner)].map(([owner, all]) => ({
    owner,
    removed: all.flatMap((part) => part.removed),
    added: all.flatMap((part) => part.added),
  }));
  return { before, now, owners, edits };
}

export function lossIn({ owner, removed, added }: Edit, moved: Moved): Loss | undefined {
  const defines = (text: string): boolean => definedIn(text) === owner;
  if (moved.definitions.has(owner) && removed.some(defines) && !added.some(defines)) return undefined;
  const [old, fresh] = [new Set(removed.flatMap(tokensOf)), new Set(added.flatMap(tokensOf))];
  const lines = removed.filter((text) => {
    // The headers of neighbouring functions share most of their words.
    const name = definedIn(text);
    if (name !== undefined && !moved.definitions.has(name)) return !moved.lines.has(keyOf(text));
    const tokens = tokensOf(text);
    return !moved.lines.has(keyOf(text)) && tokens.filter((token) => fresh.has(token)).length * 2 <= tokens.length;
  });
  const novel = added.filter((text) => tokensOf(text).some((token) => !old.has(token))).length;
  const balance = Math.min(lines.filter(isCode).length, removed.filter(isCode).length - added.length);
  return balance >= (novel === 0 ? 1 : LEAST_LINES + novel) ? { owner, lines, isRewritten: novel > 0 } : undefined;
}
