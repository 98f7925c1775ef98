import { type Change, type ChangedFile, isTestFile, pathsOf } from "../../../src/sdk/builtin.js";
import { isOwnCode } from "../source/authored.js";
import type { Inventory, TestFile } from "./inventory.js";

/** What the change took out of the product, so that the tests of it may go too. */
export interface Retired {
  /** The first of these names and literals whose definition is gone. */
  among(words: Iterable<string>): string | undefined;
  /** The definition, now gone, that a test file is named after. */
  namesakeOf(path: string): string | undefined;
  /** The deleted source file that a test file is named after or imports. */
  subjectOf(path: string, imports?: readonly string[]): string | undefined;
}

const NOT_SOURCE = /\.(md|mdx|rst|txt|adoc|lock|sum|svg|png)$|(^|\/)(docs?|\.github)\/|lock\.(json|yaml)$/i;
/** Each captures the name that a line defines. */
const DEFINITIONS = [
  /^\s*(?:[a-z]+(?:\([a-z]+\))?\s+){0,4}(?:function\*?|def|class|fn|fun|func|struct|enum|interface|trait|module|record|type|macro_rules!)\s+(?:\([^)]*\)\s*|self\.)?([\w$]+[?!]?)/,
  /^(?:export\s+|\s*pub\s+)?(?:const|let|var|static)\s+([\w$]+)/,
  /^\s*(?:public|protected|internal)\s[^=(]{0,200}?([\w$]+)\s*(?:<[\w, ]{0,80}>)?\s*(?:[({=;]|$)/,
  /^\s+(?!(?:else|return|new|await|try)\b)(?:[\w<>[\],.?]+ ){1,4}(\w+)\([^"'=]*\)(?: throws [\w, ]+)? \{$/,
  /^\s*[\w.]+\.([\w$]+) = (?:async )?(?:function\b|\([^()]*\) =>)/,
  /^\s+(?:(?:async|static|get|override)\s+)*(?!(?:if|for|while|switch|catch|return|function|foreach|using)\b)([\w$]+)(?:<[^(]{0,80}>)?\([^"'`]*\)(?::[^=]*)? \{$/,
  /^([A-Za-z_]\w*)\s*(?::[^=]+)?=(?!=)/,
];
/** Fields, parameters and exported names, which count only once no changed file mentions them. */
const MEMBER =
  /^\s*(?:(?:pub|readonly)\s+)?(?:self\.|this\.|attr_\w+ :|set :)?([\w$]+)(?:\??:|,|\s+[\w.*[\]]+$)|^\s*(?:self|this)\.(\w+) =/;
/** A name of several words is seldom one of the language's own. */
const COMPOUND_NAME = /\b(?=\w{9})(?!\w*(?:Error|Exception|Warning)\b)[A-Za-z][a-z\d]+(?:[A-Z_][A-Za-z\d]+)\w*/g;
const STRING = /"([^"\\]{4,200})"|'([^'\\]{4,200})'/g;
const MAX_LINE = 500;

export async function retiredBy(change: Change, { parsed }: Inventory): Promise<Retired> {
  const inline = new Map(parsed.map((source) => [source.file, source]));
  const sources = change.files.filter(
    (file) =>
      !file.binary && pathsOf(file).every((path) => !isTestFile(path) && isOwnCode(path) && !NOT_SOURCE.test(path)),
  );
  const definitions = new Map<string, number>();
  const mentions = new Set<string>();
  const remaining: string[] = [];
  const added: string[] = [];
  for (const file of sources) {
    const removed = await productLines(file, inline.get(file));
    for (const text of removed) {
      const name = definedIn(text);
      // Where methods can be overloaded, the name outlives the one that was removed.
      if (name !== undefined) definitions.set(name, (definitions.get(name) ?? 0) + 1);
      const [, field, attribute] = MEMBER.exec(text) ?? [];
      for (const mention of [
        field,
        attribute,
        ...(text.match(COMPOUND_NAME) ?? []),
        ...[...text.matchAll(STRING)].map((found) => found[1] ?? found[2]),
      ])
        if (mention) mentions.add(mention);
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
  const isGone = (word: string): boolean => {
    const bare = word.replace(/^("-{0,2}|:)|"$/g, "");
    if ((definitions.get(word.replace(/^:/, "")) ?? 0) > 0 && word.length > 2) return true;
    return bare.length > 3 && mentions.has(bare) && !keptWords.has(bare) && !stillTested.has(word);
  };
  const goneStems = new Map([...definitions].filter(([, amount]) => amount > 0).map(([name]) => [stemOf(name), name]));
  // Test helpers have tests too.
  const helpers = parsed.filter(({ base }) => base?.tests.length === 0).map(({ file }) => file);
  const deleted = new Map(
    [...sources, ...helpers].filter(({ status }) => status === "deleted").map(({ path }) => [stemOf(path), path]),
  );
  for (const { status, path } of sources) if (status === "added") deleted.delete(stemOf(path));
  return {
    namesakeOf: (path) => goneStems.get(stemOf(path)),
    among: (words) => [...words].find(isGone),
    subjectOf: (path, imports = []) =>
      [path, ...imports.filter((specifier) => specifier.startsWith("."))]
        .map((name) => deleted.get(stemOf(name)))
        .find(Boolean),
  };
}

function definedIn(line: string): string | undefined {
  for (const pattern of DEFINITIONS) {
    const name = pattern.exec(line)?.[1];
    if (name !== undefined) return name;
  }
  return undefined;
}

/** The removed lines that are not part of the file's inline tests. */
async function productLines(file: ChangedFile, source: TestFile | undefined): Promise<string[]> {
  const testCode = [
    ...(source?.base?.tests ?? []),
    ...(source?.base?.functions.filter(({ inTestCode }) => inTestCode) ?? []),
  ];
  const firstTestLine = testCode.reduce((first, { line }) => Math.min(first, line), Number.POSITIVE_INFINITY);
  return (await file.removedLines())
    .filter(({ line, text }) => line < firstTestLine && text.length < MAX_LINE)
    .map(({ text }) => text);
}

/** `cart` for `src/cart.ts`, `src/cart/index.ts`, `test_cart.py` and `CartTests.cs`. */
function stemOf(path: string): string {
  const [name = "", folder = ""] = path.split("/").reverse();
  const stem = name.replace(/(?<=.)\..*$/, "").replace(/^test_|_(test|spec)$|Tests?$/g, "");
  return (/^(index|mod|lib|main|__init__)$/.test(stem) ? folder : stem).toLowerCase().replace(/[_-]/g, "");
}
