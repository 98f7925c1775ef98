import {
  type Change,
  type ChangedFile,
  type Excerpt,
  isTestFile,
  lazy,
  memoize,
  pathsOf,
  splitLines,
} from "../../../src/sdk/builtin.js";
import { isOwnCode } from "../source/authored.js";
import { COMMENT, definedIn, MAX_LINE, STRING, untouchedCode } from "./definitions.js";
import { bareOf, type Finder, type Losses, usedBy } from "./evidence.js";
import type { Inventory, TestFile } from "./inventory.js";
import { renamedIn, rewordedIn } from "./renames.js";
import { stemOf } from "./stems.js";

/** What the change took out of the product, so that the tests of it may go too. */
export interface Retired {
  /** The first of these names and literals whose definition is gone from some file. */
  among: Finder;
  /** As `among`, but only with evidence that this test file meant that definition, and no other of the same name. */
  usedBy(source: TestFile): Promise<Finder>;
  /** The names that are gone although their definitions stay under new ones. */
  renamed: ReadonlySet<string>;
  /** Whether a name or a literal was only renamed or reworded, so that what it stood for can still be tested. */
  livesOn(word: string): boolean;
  /** The definition, now gone, that a test file is named after. */
  namesakeOf(path: string): string | undefined;
  /** The deleted source file that a test file is named after or imports. */
  subjectOf(path: string, imports?: readonly string[]): string | undefined;
}

const NOT_SOURCE = /\.(md|mdx|rst|txt|adoc|lock|sum|svg|png)$|(^|\/)(docs?|\.github)\/|lock\.(json|yaml)$/i;
/** Fields, parameters and exported names, which count only once no changed file mentions them. */
const MEMBER =
  /^\s*(?:(?:pub|readonly)\s+)?(?:self\.|this\.|attr_\w+ :|set :)?([\w$]+)(?:\??:|,|\s+[\w.*[\]]+$)|^\s*(?:self|this)\.(\w+) =/;
/** A name of several words is seldom one of the language's own. */
const COMPOUND_NAME = /\b(?=\w{9})(?!\w*(?:Error|Exception|Warning)\b)[A-Za-z][a-z\d]+(?:[A-Z_][A-Za-z\d]+)\w*/g;
/** A string that chooses a branch names a feature, however short it is. */
const CHOICE = /^\s*(?:case|when)\s+["']|^\s*"[^"]*"(?:\s*\|\s*"[^"]*")*\s*=>/;
const SHORT_STRING = /["'](\w{2,3})["']/g;
/** So many words in a row are a quotation from a message. */
const QUOTED_WORDS = 4;
const MOST_QUOTATIONS = 200;

export function productFiles({ files }: Change): ChangedFile[] {
  return files.filter(
    (file) =>
      !file.binary && pathsOf(file).every((path) => !isTestFile(path) && isOwnCode(path) && !NOT_SOURCE.test(path)),
  );
}

export async function retiredBy(change: Change, { parsed, byFile }: Inventory): Promise<Retired> {
  const sources = productFiles(change);
  const definitions = new Map<string, number>();
  const mentions = new Set<string>();
  const origins = new Map<string, Set<ChangedFile>>();
  const choices = new Set<string | undefined>();
  const messages: string[] = [];
  const remaining: string[] = [];
  const added: string[] = [];
  for (const file of sources) {
    const removed = await productLines(file, byFile.get(file));
    for (const { text } of removed) {
      const name = definedIn(text);
      // Where methods can be overloaded, the name outlives the one that was removed.
      if (name !== undefined) definitions.set(name, (definitions.get(name) ?? 0) + 1);
      if (CHOICE.test(text)) for (const [, choice] of text.matchAll(SHORT_STRING)) choices.add(choice);
      if (/^(?!\s*(\/[/*]|[#*]))[^"'`]*["'`]/.test(text)) messages.push(text);
      const [, field, attribute] = MEMBER.exec(text) ?? [];
      for (const mention of [
        name,
        field,
        attribute,
        ...(text.match(COMPOUND_NAME) ?? []),
        ...[...text.matchAll(STRING)].map((found) => found[1] ?? found[2]),
      ]) {
        if (!mention) continue;
        if (mention !== name) mentions.add(mention);
        if (!COMMENT.test(text)) origins.set(mention, (origins.get(mention) ?? new Set()).add(file));
      }
    }
    added.push(...(await file.addedLines()).map(({ text }) => text.slice(0, MAX_LINE)));
    if (removed.length > 0) remaining.push((await file.read("head")) ?? "");
  }
  for (const name of added.map(definedIn))
    if (name !== undefined) definitions.set(name, (definitions.get(name) ?? 0) - 1);

  const kept = [...remaining, ...added].join("\n");
  const keptWords = new Set([
    ...(kept.match(/[\w$]+/g) ?? []),
    ...[...kept.matchAll(STRING)].map((found) => found[1] ?? found[2]),
  ]);
  const stillTested = new Set(parsed.flatMap(({ head }) => head?.tests.flatMap(({ words }) => words) ?? []));
  const isQuoted = memoize(quotationFinder(messages.join("\n"), kept));
  const isUndefined = (word: string): boolean => (definitions.get(word.replace(/^:/, "")) ?? 0) > 0 && word.length > 2;
  const isGone = (word: string): boolean => {
    const bare = bareOf(word);
    if (isUndefined(word)) return true;
    if (keptWords.has(bare) || stillTested.has(word)) return false;
    return (bare.length > 3 ? mentions.has(bare) : word.startsWith('"') && choices.has(bare)) || isQuoted(word);
  };
  const losses: Losses = {
    isGone,
    isUndefined,
    isSpecific: (word) => (word.startsWith('"') && choices.has(bareOf(word))) || isQuoted(word),
    originsOf: (word) => [...(origins.get(bareOf(word)) ?? [])],
    keptWords,
    stillTested,
    untouched: lazy(() =>
      untouchedCode(
        change,
        sources.map(({ path }) => path),
        new Set(origins.keys()),
      ),
    ),
  };
  const renamed = new Set(await renamedIn(sources, parsed, (name) => (definitions.get(name) ?? 0) > 0));
  const reworded = await rewordedIn(sources);
  const [oldTexts, wasReworded] = [
    new Set(reworded.map((text) => text.slice(1, -1))),
    quotationFinder(reworded.join("\n"), ""),
  ];
  const goneStems = new Map(
    [...definitions].filter(([name, amount]) => amount > 0 && !renamed.has(name)).map(([name]) => [stemOf(name), name]),
  );
  // Test helpers have tests too.
  const helpers = parsed.filter(({ base }) => base?.tests.length === 0).map(({ file }) => file);
  const deleted = new Map(
    [...sources, ...helpers].filter(({ status }) => status === "deleted").map(({ path }) => [stemOf(path), path]),
  );
  for (const { status, path } of sources) if (status === "added") deleted.delete(stemOf(path));
  return {
    renamed,
    livesOn: memoize((word) => renamed.has(bareOf(word)) || oldTexts.has(bareOf(word)) || wasReworded(word)),
    namesakeOf: (path) => goneStems.get(stemOf(path)),
    among: (words) => [...words].find(isGone),
    usedBy: memoize((source) => usedBy(source, losses)),
    subjectOf: (path, imports = []) =>
      [path, ...imports.filter((specifier) => specifier.startsWith("."))]
        .map((name) => deleted.get(stemOf(name)))
        .find(Boolean),
  };
}

/** Whether a test's string or pattern is a part of a message that was removed, and not reworded or moved. */
function quotationFinder(removed: string, kept: string): (literal: string) => boolean {
  const wordsOf = (text: string): string[] => text.replace(/\\[a-z]/gi, " ").match(/[\p{L}\d]+/gu) ?? [];
  const [before, now] = [removed, kept].map((text) => lazy(() => ` ${wordsOf(text).join(" ")} `));
  let asked = 0;
  return (literal) => {
    const words = /^["/]/.test(literal) ? wordsOf(literal) : [];
    if (words.length < QUOTED_WORDS || asked++ >= MOST_QUOTATIONS) return false;
    // A value may be filled in at the end of a message.
    const fixed = words.length > QUOTED_WORDS + 1 ? words.slice(0, -1) : words;
    if (!before?.().includes(` ${fixed.join(" ")} `)) return false;
    return [fixed.slice(0, QUOTED_WORDS - 1), fixed.slice(1 - QUOTED_WORDS)].every(
      (end) => !now?.().includes(` ${end.join(" ")} `),
    );
  };
}

/** The removed lines that are not part of the file's inline tests. */
export async function productLines(file: ChangedFile, source: TestFile | undefined): Promise<Excerpt[]> {
  const testCode = [
    ...(source?.base?.tests ?? []),
    ...(source?.base?.functions.filter(({ inTestCode }) => inTestCode) ?? []),
  ];
  const inTests = testCode.length === 0 ? undefined : blocksAround(testCode, (await file.read("base")) ?? "");
  return (await file.removedLines()).filter(({ line, text }) => !inTests?.has(line) && text.length < MAX_LINE);
}

/** The lines of the modules that hold these functions, by indentation. One at the top takes the rest of its file. */
function blocksAround(functions: readonly { line: number }[], text: string): Set<number> {
  const lines = splitLines(text);
  const inside = new Set<number>();
  for (const { line } of functions) {
    if (inside.has(line)) continue;
    const depth = lines[line - 1]?.search(/\S/) ?? 0;
    const isOuter = (at: number, edge: RegExp): boolean =>
      edge.test(lines[at - 1] ?? "") && (lines[at - 1] ?? "").search(/\S/) < depth;
    for (let at = line; at <= lines.length && !inside.has(at) && !isOuter(at, /^\s*\}\s*$/); at++) inside.add(at);
    for (let at = line - 1; depth > 0 && at > 0 && !inside.has(at) && !isOuter(at, /\{\s*$/); at--) inside.add(at);
  }
  return inside;
}
