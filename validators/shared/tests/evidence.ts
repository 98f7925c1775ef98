import { type ChangedFile, memoize, type Side } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";
import type { Untouched } from "./definitions.js";
import type { TestFile } from "./inventory.js";
import { stemOf } from "./stems.js";

export type Finder = (words: Iterable<string>) => string | undefined;

/** What the changed source files lost, judged by those files alone. */
export interface Losses {
  isGone(word: string): boolean;
  /** It lost a definition, and not just a mention. */
  isUndefined(word: string): boolean;
  /** A removed message or choice, which a test does not share by chance. */
  isSpecific(word: string): boolean;
  originsOf(word: string): ChangedFile[];
  keptWords: ReadonlySet<string | undefined>;
  stillTested: ReadonlySet<string>;
  untouched(): Promise<Untouched>;
}

const OVERLOADS = /\.(java|cs|kt)$/;
const GO_DECLARATION = /^(?:func|var|const|type) (\w+)/gm;
const SEVERAL_WORDS = /[a-z\d][A-Z_]\w/;

export const bareOf = (word: string): string => word.replace(/^("-{0,2}|:)|"$/g, "");
const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

/** Any file may define a `name` or a `get`, so a shared word alone does not show that a test used its code. */
export async function usedBy({ file, base }: TestFile, losses: Losses): Promise<Finder> {
  const { isGone, originsOf, keptWords, stillTested } = losses;
  const testPath = file.oldPath ?? file.path;
  const isPlain = memoize(
    (word: string) => originsOf(word).some(({ path }) => stemOf(path) === stemOf(testPath)) || losses.isSpecific(word),
  );
  const words = new Set([
    ...(base?.tests ?? []).flatMap((test) => [...test.words, ...test.cases.flat()]),
    ...(base?.functions ?? []).flatMap((helper) => helper.words),
  ]);
  const others = [...words].some((word) => isGone(word) && !isPlain(word)) ? await losses.untouched() : undefined;
  const modules = (base?.imports ?? []).flatMap(({ specifier }) => specifier.split(/[./:]/));
  const named = new Set([...modules, ...[...words].filter((word) => /^[A-Z]/.test(word))].map(stemOf));

  const undeclared = await undeclaredIn(file, new Set([...words].filter(losses.isUndefined).flatMap(originsOf)));

  const isMeant = memoize((word: string): boolean => {
    if (isPlain(word) || undeclared.has(word)) return true;
    const [bare, origins] = [bareOf(word), originsOf(word)];
    if (!losses.isUndefined(word)) return origins.length > 0 && !others?.used.has(bare);
    const isNamed = origins.some(({ path }) => named.has(stemOf(path)));
    const isRare = SEVERAL_WORDS.test(bare);
    // What other tests go on using is not gone, unless it was one overload of a method.
    if (stillTested.has(word)) {
      const mayOverload = origins.some(({ path, status }) => status !== "deleted" && OVERLOADS.test(path));
      return mayOverload && keptWords.has(bare) && (isNamed || (isRare && !others?.defined.has(bare)));
    }
    const inPackage = origins.some(({ path }) => path.endsWith(".go") && folderOf(path) === folderOf(testPath));
    return isNamed || !(isRare || inPackage ? others?.defined : others?.used)?.has(bare);
  });
  return (candidates) => [...candidates].find((word) => isGone(word) && isMeant(word));
}

/**
 * The names that a Go test file used bare, and that its package no longer declares. A package declares each name once,
 * so `json.Marshal` or a method does not keep its own `Marshal` alive.
 */
async function undeclaredIn(test: ChangedFile, losers: ReadonlySet<ChangedFile>): Promise<Set<string>> {
  const files = [...losers].filter(({ path }) => path.endsWith(".go") && folderOf(path) === folderOf(test.path));
  if (files.length === 0) return new Set();
  const [before, now] = [await bareNamesOn(test, "base"), await bareNamesOn(test, "head")];
  const declaredOn = async (side: Side): Promise<string[]> =>
    (await Promise.all(files.map((file) => file.read(side)))).flatMap((text = "") =>
      [...text.matchAll(GO_DECLARATION)].map(([, name = ""]) => name),
    );
  const lost = lacking(await declaredOn("base"), await declaredOn("head"), String);
  return new Set(lost.filter((name) => before.has(name) && !now.has(name)));
}

async function bareNamesOn(file: ChangedFile, side: Side): Promise<Set<string>> {
  return new Set((await file.read(side))?.replace(/\/\/.*/g, "").match(/(?<![.\w])\w+/g));
}
