import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Quote } from "../documents/quote.js";
import { pathsBelow } from "../source/below.js";
import { type FlagChange, flagChanges } from "./flags.js";
import { runsHooks } from "./hooks.js";
import { type Project, type Projects, type Run, withoutComments } from "./project.js";
import { EVERY_PACKAGE, fewerPackages } from "./workspaces.js";

/** Run at the root with no path, these find the files of every package. */
const SEARCHES_TREE = /^(vitest|jest|eslint|oxlint|biome|tsc|bun test)/;
const MEASURES = /(^| )(--cov|coverage)( |=|$)/;

/** How a check became more lenient, with regard to the scripts and configs that its flags may have moved to or from. */
export async function checkChanges(old: Run, now: Run, { base, head }: Projects, quote: Quote): Promise<FlagChange[]> {
  const [before, after] = [old.check, await withLocalPackages(old, now, head)];
  // Runs of pre-commit are compared hook by hook.
  if (!before || !after || runsHooks(now) || isDeepStrictEqual(before, after)) return [];
  const files = pathsBelow(now.folder, await head.change.list("head"));
  let changes = flagChanges(before, after, quote, files);
  if (changes.length > 0) {
    const { configuredFlags } = await import("../config/in-force.js");
    const had = await flagsInside(old, base);
    const places = [configuredFlags(head.change, now), flagsInside(now, head), flagsNearby(old, now, { base, head })];
    const around = [...(await Promise.all(places)).flat(), ...(now.environment ?? [])];
    // By itself pytest measures no coverage, and so holds no configured floor.
    const isUnmeasured =
      after.tool === "pytest" &&
      MEASURES.test(before.args.join(" ")) &&
      !MEASURES.test([now.text, ...after.args, ...around].join(" "));
    const has = around.filter((flag) => !(isUnmeasured && flag.startsWith("--fail-under")));
    changes = flagChanges(before, after, quote, files, { had, has });
  }
  if (head.change.files.some(({ status }) => status === "added")) {
    const { repointedChanges } = await import("../config/repointed.js");
    changes.push(...(await repointedChanges(old, now, head.change, quote)));
  }
  const what = await workspaceLoss(old, now, { base, head }, files, quote);
  return what ? [...changes, { rule: "selection-narrowed", what }] : changes;
}

/** The new check, with `./...` for a pattern of import paths that takes the whole Go module as that did. */
async function withLocalPackages(old: Run, { check, folder }: Run, head: Project): Promise<Run["check"]> {
  if (!check || !old.check?.args.includes("./...")) return check;
  const module = /^module\s+"?([^\s"]+)/m.exec((await head.read(posix.join(folder, "go.mod"))) ?? "")?.[1];
  const isWhole = (word: string): boolean => word.endsWith("...") && `${module}/`.startsWith(word.slice(0, -3));
  return module ? { ...check, args: check.args.map((word) => (isWhole(word) ? "./..." : word)) } : check;
}

async function flagsInside(run: Run, project: Project): Promise<string[]> {
  return (await project.inside(run)).flatMap(({ check }) => check?.args ?? []);
}

/** The words of the files that a command has newly come to read, or that the change adds to those that it read before. */
async function flagsNearby(old: Run, now: Run, { base, head }: Projects): Promise<string[]> {
  const manifests = head.change.files.map(({ path }) => path).filter((path) => path.endsWith("/package.json"));
  const filesOf = (run: Run): string[] => (run.check?.packages?.length ? manifests : head.taskFiles(run));
  const wordsIn = async (paths: readonly string[], project: Project): Promise<string[]> =>
    withoutComments((await Promise.all(paths.map(project.read))).join("\n")).split(/[\s"',()[\]{}]+/);
  const [before, after] = await Promise.all([wordsIn(filesOf(old), base), wordsIn(filesOf(now), head)]);
  const known = new Set(before);
  return after.filter((word) => !word.startsWith("-") || !known.has(word));
}

async function workspaceLoss(
  old: Run,
  now: Run,
  { base, head }: Projects,
  files: readonly string[],
  quote: Quote,
): Promise<string | undefined> {
  if (now.check?.tool.startsWith("cargo ")) {
    const members = files.filter((path) => path.endsWith("/Cargo.toml") && !/(^|\/)fuzz\//.test(path));
    if (members.length === 0) return undefined;
    return fewerPackages(await cratesOf(old, base), await cratesOf(now, head), quote);
  }
  if (!old.check?.packages?.length && !now.check?.packages?.length) return undefined;
  if (files.filter((path) => path.endsWith("/package.json")).length < 2) return undefined;
  const [was, is] = await Promise.all([base.inside(old), head.inside(now)]);
  const packagesOf = (runs: readonly Run[]): string[] =>
    runs.flatMap(({ check }) => (check?.family === now.check?.family ? (check?.packages ?? []) : []));
  const [before, after] = [packagesOf([old, ...was]), packagesOf([now, ...is])];
  // One run at the root, which the change brings in, takes the place of one in each package.
  const known = new Set((await base.inside(now)).map(({ text }) => text));
  const rootRuns = [
    ...(now.check?.tool === old.check?.tool ? [] : [now]),
    ...is.filter(({ text }) => !known.has(text)),
  ];
  const isCentral = after.length === 0 && rootRuns.some(({ check }) => SEARCHES_TREE.test(check?.tool ?? ""));
  return isCentral ? undefined : fewerPackages(before, after, quote);
}

/** Cargo takes every member by itself, unless the root is a package too or names default members. */
async function cratesOf({ check, folder }: Run, project: Project): Promise<string[]> {
  const args = check?.args.flatMap((word) => word.split("=")) ?? [];
  if (args.some((word) => /^--(workspace|all)$/.test(word))) return [EVERY_PACKAGE];
  const named = args.filter((_, at) => /^(-p|--package)$/.test(args[at - 1] ?? ""));
  if (named.length > 0) return named.map((name) => (/[*$]/.test(name) ? EVERY_PACKAGE : name));
  const manifest = (await project.read(posix.join(folder, "Cargo.toml"))) ?? "";
  const isPackage =
    /^\[package\]/m.test(manifest) || (await project.read(posix.join(folder, "src/lib.rs"))) !== undefined;
  return check?.tool !== "cargo fmt" && (isPackage || /^default-members/m.test(manifest)) ? [] : [EVERY_PACKAGE];
}
