import { posix } from "node:path";
import { pathMatcher, withinTime } from "../../../../src/sdk/builtin.js";
import { isCode } from "../../documents/code.js";
import { textsOf, valueAt } from "../../documents/values.js";
import { checksOf } from "../../shell/checks.js";
import { packageScripts } from "../../shell/scripts.js";
import { isNotSource } from "../../source/not-source.js";
import { notGrown } from "../lists.js";
import { prefixesOf } from "../moves.js";
import { sectionsOf } from "../sections.js";
import type { Comparison, Setting } from "../tool.js";

const LINTED = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;
/** Ends both glob and path, so that a glob for a folder does not match all below it. */
const END = "/~end";

/** A flat config may ignore much and take it back with `!`, so such a list is judged by the files that it leaves out. */
export const ignoresKept: Setting = async (comparison) => {
  const found = await notGrown("ignores")(comparison);
  const [before = [], after = []] = [comparison.base, comparison.head].map((side) => textsOf(valueAt(side, "ignores")));
  const takesBack = comparison.name.startsWith("eslint.config.") && after.some((glob) => glob.startsWith("!"));
  if (found.length === 0 || !takesBack || after.some(isCode)) return found;
  const sources = (await comparison.files("head")).filter((path) => LINTED.test(path) && !isNotSource(path));
  const runs = await pathsOfRuns(comparison);
  const losesNone = (): boolean => {
    const parts = runs.map((paths) => (paths.length > 0 ? sources.filter(pathMatcher(paths)) : []));
    // Paths that name no file today, as after a rename, do not tell what was linted.
    const linted = parts.length > 0 && parts.every((part) => part.length > 0) ? parts.flat() : sources;
    const [was, is] = [ignoredBy(before), ignoredBy(after)];
    return linted.length > 0 && linted.every((path) => was(path) || !is(path));
  };
  return withinTime(5000, losesNone, () => "Matching the globs of ignores") ? [] : found;
};

/** The paths that each of the base's scripts gave to ESLint. None where it took everything. */
async function pathsOfRuns({ change, folder }: Comparison): Promise<string[][]> {
  const manifest = await sectionsOf(change).document("base", posix.join(folder, "package.json"));
  return [...packageScripts(manifest?.value).commands.values()]
    .flat()
    .flatMap(checksOf)
    .filter(({ tool }) => tool === "eslint")
    .map(({ args }) =>
      args.some((word) => /^\.\/?$|\$/.test(word)) ? [] : args.filter((word) => !/^[-!]/.test(word)),
    );
}

/** The last glob that matches decides, and nothing comes back from an ignored folder. */
function ignoredBy(globs: readonly string[]): (file: string) => boolean {
  const entries = globs.map((glob) => ({
    ignores: !glob.startsWith("!"),
    onlyFolders: glob.endsWith("/"),
    matches: pathMatcher([glob.replace(/^!?(\.\/)?|\/$/g, "") + END]),
  }));
  return (file) =>
    prefixesOf(file).some(
      (path) =>
        entries.findLast(({ onlyFolders, matches }) => !(onlyFolders && path === file) && matches(path + END))?.ignores,
    );
}
