import type { TestFacts } from "../../../src/sdk/builtin.js";
import { type Cut, topicsOf, wordsOf } from "./cuts.js";
import type { TestFile } from "./inventory.js";
import { stemOf } from "./stems.js";
import { nameTerms } from "./terms.js";

/** A removed test, with what set it apart from those that remain. */
interface Traits {
  test: TestFacts;
  /** The rare parts of its name. */
  titled: string[];
  /** The rare words of its body. */
  used: string[];
  /** The rare parts of those words. */
  parts: string[];
  /** The files that it names, in its title or by a type or a module. */
  stems: ReadonlySet<string>;
}

/** The source files that a test file's name begins with, and those that it imports. */
type Kin = Record<"namesakes" | "imports", ReadonlySet<string>>;

/** A word that more than this share of the remaining tests use is not what set a removed one apart. */
const RARE = 0.2;
/** A small deletion does not account for a whole suite. */
const TESTS_A_LINE = 2;
/** A deletion with this many terms shares one with a test by chance, and one more each time that it doubles. */
const MANY_TERMS = 30;

export const singular = (stem: string): string => stem.replace(/s$/, "");
const piecesOf = (name: string): string[] =>
  (name.match(/[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])/g) ?? []).map((piece) => piece.toLowerCase());
/** `doc` and `doctag` for `doc` and `tag`. */
const beginningsOf = (pieces: string[]): string[] =>
  [1, 2, 3].map((length) => singular(pieces.slice(0, length).join("")));

/** For each removed test that was about code which is gone, the source file that lost the code. */
export function cutSubjects(source: TestFile, removed: TestFacts[], cuts: Cut[]): Map<TestFacts, string> {
  const subjects = new Map<TestFacts, string>();
  if (cuts.length === 0) return subjects;
  const tests = traitsOf(removed, source.head?.tests ?? []);
  const { path } = source.file;
  const kin = kinOf(source);
  for (const cut of cuts) {
    const named = [...aboutLostWords(tests, cut, stemOf(cut.path) === stemOf(path)), ...aboutDeletion(tests, cut, kin)];
    for (const { test } of named) subjects.set(test, cut.path);
  }
  return subjects;
}

export function kinOf({ file: { path }, base }: TestFile): Kin {
  const ownName = path.slice(path.lastIndexOf("/") + 1).replace(/^(test|spec)_|\..*/g, "");
  return {
    namesakes: new Set([singular(stemOf(path)), ...beginningsOf(piecesOf(ownName))]),
    imports: new Set(base?.imports.flatMap(({ specifier }) => specifier.split(/[./:]/)).map(stemOf)),
  };
}

function traitsOf(removed: TestFacts[], survivors: TestFacts[]): Traits[] {
  const rareIn = (termsOf: (test: TestFacts) => Iterable<string>): ((term: string) => boolean) => {
    const uses = new Map<string, number>();
    for (const test of survivors) for (const term of new Set(termsOf(test))) uses.set(term, (uses.get(term) ?? 0) + 1);
    return (term) => (uses.get(term) ?? 0) <= survivors.length * RARE;
  };
  const isRare = rareIn(({ words, fullName }) => [...wordsOf(words), ...nameTerms(fullName)]);
  const isRarePart = rareIn(({ words, fullName }) => [...topicsOf(wordsOf(words)), ...nameTerms(fullName)]);
  return removed.map((test) => ({
    test,
    titled: [...nameTerms(test.fullName)].filter(isRare),
    used: [...new Set(wordsOf(test.words))].filter(isRare),
    parts: [...topicsOf(wordsOf(test.words))].filter(isRarePart),
    stems: new Set([
      ...test.words.filter((word) => /^\w+$/.test(word)).map((word) => singular(stemOf(word))),
      ...piecesOf(test.name).flatMap((_, at, pieces) => beginningsOf(pieces.slice(at, at + 3))),
    ]),
  }));
}

/** The tests that were set apart by words which the source file no longer has. */
function aboutLostWords(tests: Traits[], { words, topics, functions, isDeleted }: Cut, isNamesake: boolean): Traits[] {
  if (isDeleted) return [];
  // One shared word may be chance, and it takes more where the files' names do not match.
  const sure = tests.filter(({ titled, used }) => {
    const [inName, inBody] = [titled.some((topic) => topics.has(topic)), used.filter((word) => words.has(word))];
    if (isNamesake) return inName || inBody.length > 1;
    return inName && (inBody.length > 1 || inBody.some((word) => functions.has(word)));
  });
  const feature = new Set(sure.flatMap(({ used }) => used.filter((word) => words.has(word))));
  return [...sure, ...tests.filter(({ used }) => used.some((word) => feature.has(word)))];
}

/** The tests that share rare terms with deleted lines: the more distant the file, the more terms. */
function aboutDeletion(tests: Traits[], { path, topics, deletion }: Cut, kin: Kin): Traits[] {
  if (!deletion) return [];
  const stem = singular(stemOf(path));
  const byChance = Math.max(0, Math.floor(Math.log2(deletion.terms.size / MANY_TERMS)) + 1);
  const isShared = (term: string): boolean => deletion.terms.has(term);
  const found = tests.filter(({ titled, parts, stems }) => {
    const shared = new Set([...titled, ...parts].filter(isShared)).size - byChance;
    if (kin.namesakes.has(stem) || stems.has(stem)) return shared > 0;
    if (kin.imports.has(stemOf(path))) return shared > 0 && titled.some(isShared);
    const lost = titled.filter((topic) => topics.has(topic)).length;
    return lost > 0 && shared + lost > 3;
  });
  return found.length <= deletion.lines * TESTS_A_LINE ? found : [];
}
