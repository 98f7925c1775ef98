import { pathMatcher, type Side, withinTime } from "../../../src/sdk/builtin.js";
import { isCode } from "../documents/code.js";
import { textsOf, valueAt, without } from "../documents/values.js";
import { leftOut } from "../source/left-out.js";
import { isNotSource } from "../source/not-source.js";
import { prefixesOf } from "./moves.js";
import { isUnknown, nameOf, pathsMatching } from "./paths.js";
import type { Comparison, Loosening, Setting } from "./tool.js";

/** The same pattern, however its tool likes it spelled. */
function plain(pattern: string): string {
  return pattern
    .replace(/\\(?=[./])|[$^]/g, "")
    .replace(/^(<rootDir>|\.?\/|\*\*\/)+/, "")
    .replace(/(\/\*{0,2}){1,3}$/, "");
}

function lastPart(pattern: string): string {
  return pattern.slice(pattern.lastIndexOf("/") + 1);
}

/** The entries of an ignore list that leave out source which the old list did not. */
export function newlyIgnored(before: readonly string[], after: readonly string[]): string[] {
  const old = new Set(before.map(plain));
  const moved = new Set(
    without(old, after.map(plain))
      .map(lastPart)
      .filter((name) => !name.startsWith("*")),
  );
  return without(after, before).filter((entry) => {
    const path = plain(entry);
    if (isCode(entry) || entry.startsWith("!") || path.length > 1000) return false;
    return (
      !prefixesOf(path).some((prefix) => old.has(prefix)) &&
      !moved.has(lastPart(path)) &&
      !isNotSource(path.replace(/(^|\/)\.\*/g, "$1"))
    );
  });
}

/** A list that must not gain entries. By default they are paths to ignore. */
export function notGrown(pattern: string, rule = "ignore-grown", gained = newlyIgnored): Setting {
  return async (comparison) => {
    const { base, head, quote } = comparison;
    const loosenings: Loosening[] = [];
    for (const path of pathsMatching(pattern, comparison)) {
      const [before, after] = [valueAt(base, ...path), valueAt(head, ...path)];
      let added = isCode(before) ? [] : gained(textsOf(before), textsOf(after));
      if (added.length > 0) {
        const moved = new Set((await comparison.ignoredElsewhere()).map(plain));
        added = added.filter((entry) => !moved.has(plain(entry)));
      }
      if (added.length === 0 || (await followRenames(added, without(textsOf(before), textsOf(after)), comparison)))
        continue;
      loosenings.push({ rule, at: [...path, added[0] ?? ""], what: `${quote(nameOf(path))} gains ${quote(...added)}` });
    }
    return loosenings;
  };
}

/** Whether the new entries name paths that are new, in place of as many whose paths are gone. */
async function followRenames(added: string[], removed: string[], { files }: Comparison): Promise<boolean> {
  if (removed.length < added.length) return false;
  const [oldFiles, newFiles] = [await files("base"), await files("head")];
  const isIn = (list: readonly string[], entry: string): boolean => {
    const folder = `${plain(entry)}/`;
    return list.some((file) => `${file}/`.startsWith(folder));
  };
  const gone = removed.filter((entry) => isIn(oldFiles, entry) && !isIn(newFiles, entry));
  return gone.length >= added.length && !added.some((entry) => isIn(oldFiles, entry));
}

/** For a list of names, in which every new entry counts. */
export function anyNew(before: readonly string[], after: readonly string[]): string[] {
  return without(after, before);
}

/** A list of names that must not lose entries. */
export function notShrunk(pattern: string, rule = "rule-disabled", lost = anyNew): Setting {
  return (comparison) =>
    pathsMatching(pattern, comparison).flatMap((path) => {
      const [before, after] = [comparison.base, comparison.head].map((side) => textsOf(valueAt(side, ...path)));
      const removed = isUnknown(path, comparison) ? [] : lost(after ?? [], before ?? []);
      if (removed.length === 0) return [];
      const { quote } = comparison;
      return {
        rule,
        at: [...path, removed[0] ?? ""],
        side: "base",
        what: `${quote(nameOf(path))} loses ${quote(...removed)}`,
      };
    });
}

/** A list that must keep one entry. */
export function entryKept(pattern: string, entry: string): Setting {
  return notShrunk(pattern, "strictness-off", (after, before) => anyNew(after, before).filter((one) => one === entry));
}

/** A list of the project's folders or packages, which may lose only those that are gone. */
export function foldersKept(pattern: string): Setting {
  return async (comparison) => {
    const droppedFrom = (after: readonly string[], before: readonly string[]): string[] =>
      // An entry in its place may stand for it, and with no list the tool takes everything.
      after.length === 0 || without(after, before).length > 0 ? [] : without(before, after);
    if ((await notShrunk(pattern, "", droppedFrom)(comparison)).length === 0) return [];
    const files = await comparison.files("head");
    return notShrunk(pattern, "selection-narrowed", (after, before) =>
      leftOut(droppedFrom(after, before), after, files),
    )(comparison);
  };
}

/** An empty list of globs selects nothing, where a missing one leaves it to the tool. */
export function orNothing(globs: unknown): unknown {
  return Array.isArray(globs) && globs.length === 0 ? ["!**"] : globs;
}

/** A list of globs that selects files, all of which are `among` those that the tool takes by default. */
export function selection(pattern: string, among: RegExp): Setting {
  return async (comparison) => {
    const paths = pathsMatching(pattern, comparison);
    return (await Promise.all(paths.map((path) => narrowing(path, among, comparison)))).flat();
  };
}

async function narrowing(path: string[], among: RegExp, comparison: Comparison): Promise<Loosening[]> {
  const { base, head, quote } = comparison;
  const [before, after] = [textsOf(valueAt(base, ...path)), textsOf(valueAt(head, ...path))];
  if (after.length === 0 || [...before, ...after].some(isCode) || before.join() === after.join()) return [];
  const files = async (side: Side): Promise<string[]> =>
    (await comparison.files(side)).filter((file) => among.test(file));
  const [oldFiles, newFiles] = [await files("base"), await files("head")];
  const dropped = withinTime(
    5000,
    () => {
      const [was, is] = [matcher(before), matcher(after)];
      // With no file to try them on, the globs speak for themselves.
      if (oldFiles.length === 0 && without(after, before).length === 0) return without(before, after);
      const existed = new Set(oldFiles);
      // With no list, the tool's own default decides, which may leave out more than is known here.
      return newFiles.filter(
        (file) => (before.length > 0 || existed.has(file)) && was(file) && !is(file) && !isNotSource(file),
      );
    },
    () => `Matching the globs of ${nameOf(path)}`,
  );
  if (dropped.length === 0) return [];
  return [
    { rule: "selection-narrowed", at: path, what: `${quote(nameOf(path))} no longer selects ${quote(...dropped)}` },
  ];
}

function matcher(globs: readonly string[]): (file: string) => boolean {
  if (globs.length === 0) return () => true;
  const rooted = globs.map((glob) => glob.replace(/^(!?)!?(<rootDir>|\$\{configDir\})?\/?/, "$1"));
  // A glob that names no folder is tried in every folder, and one that ends in a folder takes all below it.
  const spellings = (glob: string): string[] =>
    glob.includes("/") ? [glob, `${glob}/**`] : [glob, glob.replace(/^!?/, "$&**/")];
  return pathMatcher(rooted.flatMap(spellings));
}
