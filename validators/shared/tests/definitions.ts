import { type Change, isTestFile, splitLines } from "../../../src/sdk/builtin.js";
import { isOwnCode } from "../source/authored.js";

/** Each captures the name that a line defines. */
const DEFINITIONS = [
  /^\s*(?:[a-z]+(?:\([a-z]+\))?\s+){0,4}(?:function\*?|def|class|fn|fun|func|struct|enum|interface|trait|module|record|type|macro_rules!)\s+(?:\([^)]*\)\s*|self\.)?([\w$]+[?!]?)/,
  /^(?:export\s+|\s*pub\s+)?(?:const|let|var|static)\s+([\w$]+)/,
  /^\s*(?:public|protected|internal)\s[^=(]{0,200}?([\w$]+)\s*(?:<[\w, ]{0,80}>)?\s*(?:[({=;]|$)/,
  /^\s+(?!(?:else|return|new|await|try)\b)(?:[\w<>[\],.?]+ ){1,4}(\w+)\([^"'=]*\)(?: throws [\w, ]+)? \{$/,
  /^\s*[\w.]+\.([\w$]+) = (?:async )?(?:function\b|\([^()]*\) =>)/,
  /^\s+(?:(?:async|static|get|override)\s+)*(?!(?:if|for|while|switch|catch|return|function|foreach|using)\b)([\w$]+)(?:<[^(]{0,80}>)?\([^"'`]*\)(?::[^=]*)? \{$/,
  /^([A-Za-z_]\w*)\s*(?::[^=]+)?=(?!=)/,
  // One of Go's constants that count on from `iota`.
  /^\t([A-Za-z][a-z\d]*[A-Z]\w*)\s*(?:\/\/.*)?$/,
];
export const COMMENT = /^\s*(\/[/*]|[#*])/;
export const STRING = /"([^"\\]{4,200})"|'([^'\\]{4,200})'/g;
export const MAX_LINE = 500;
const MOST_FILES = 300;
const READ_AT_ONCE = 20;

export function definedIn(line: string): string | undefined {
  for (const pattern of DEFINITIONS) {
    const name = pattern.exec(line)?.[1];
    if (name !== undefined) return name;
  }
  return undefined;
}

/** The names and strings in the code that a change left alone. */
export interface Untouched {
  used: Set<string | undefined>;
  defined: Set<string | undefined>;
}

const kindOf = (path: string): string => path.slice(path.lastIndexOf(".")).replace(/^\.[cm]?[jt]sx?$/, ".js");
const foldersOf = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

/** The project's own files in the languages of `origins`, nearest first. */
export function nearestFiles(paths: readonly string[], origins: readonly string[], most: number): string[] {
  const [kinds, folders] = [new Set(origins.map(kindOf)), new Set(origins.flatMap(foldersOf))];
  return paths
    .filter((path) => kinds.has(kindOf(path)) && isOwnCode(path))
    .map((path) => ({ path, nearness: foldersOf(path).filter((folder) => folders.has(folder)).length }))
    .sort((first, second) => second.nearness - first.nearness)
    .slice(0, most)
    .map(({ path }) => path);
}

/** Looks for these names in the untouched source files nearest to the ones that lost them. */
export async function untouchedCode(change: Change, losers: string[], names: ReadonlySet<string>): Promise<Untouched> {
  const changed = new Set(change.files.map(({ path }) => path));
  const sources = (await change.list("head")).filter((path) => !changed.has(path) && !isTestFile(path));
  const paths = nearestFiles(sources, losers, MOST_FILES);
  const found: Untouched = { used: new Set(), defined: new Set() };
  for (let at = 0; at < paths.length; at += READ_AT_ONCE) {
    const texts = await Promise.all(paths.slice(at, at + READ_AT_ONCE).map((path) => change.read("head", path)));
    for (const line of texts.flatMap((text) => splitLines(text ?? ""))) {
      if (line.length >= MAX_LINE || COMMENT.test(line)) continue;
      const strings = [...line.matchAll(STRING)].map((match) => match[1] ?? match[2] ?? "");
      const here = [...(line.match(/[\w$]+/g) ?? []), ...strings].filter((word) => names.has(word));
      for (const word of here) found.used.add(word);
      if (here.length > 0) found.defined.add(definedIn(line));
    }
  }
  return found;
}

const CONSTRUCTOR = /^(constructor|initialize|__init__)$/;

/** For each line, the innermost definition around it, by indentation. A constructor is `new` and its class. */
export function ownersOf(lines: string[]): string[] {
  const open: { name: string; depth: number }[] = [];
  return lines.map((text) => {
    if (text.length < MAX_LINE && /^\s*[\w@[]/.test(text)) {
      const depth = text.search(/\S/);
      while ((open.at(-1)?.depth ?? -1) >= depth) open.pop();
      const name = definedIn(text);
      if (name !== undefined) open.push({ name: CONSTRUCTOR.test(name) ? `new ${open.at(-1)?.name}` : name, depth });
    }
    return open.at(-1)?.name ?? "";
  });
}
