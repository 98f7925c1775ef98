import { posix } from "node:path";
import type { Change } from "../../../src/sdk/builtin.js";
import { without } from "../documents/values.js";
import type { Run } from "../shell/project.js";
import type { Entry } from "./cells.js";
import { isOlder, numberIn, oldestStated, uncontained, unversioned } from "./versions.js";

const MANIFEST =
  /(^|\/)((package|composer)\.json|(pyproject|Cargo)\.toml|setup\.(py|cfg)|go\.mod|pom\.xml|build\.gradle(\.kts)?|Directory\.Build\.props)$|\.(gemspec|[cf]sproj)$/;
const SUPPORT_EDITED =
  /^-.*("(node|php)": *"[^.]|requires-python|python_requires|Language :: Python :: \d|rust-version|required_ruby_version|compiler\.(release|source|target)|(source|target)Compatibility|<TargetFrameworks?>)|^-(go \d|python = )/m;
const RUNTIME = /^(\w+\.)?(node|py|ruby|go|rust|msrv|java|jdk|php|version|toolchain|dotnet|framework|tfm)[\w-]* \D*\d/i;
const DECLARED = /^[\w-]+(?= *=)/gm;
const SOURCE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|cs|php)$/;
const MAX_SOURCES = 2000;

/** What the project no longer has or supports, and so need not check. */
export interface Retirements {
  /** A package, a Cargo feature or a file that the change removes along with its code. */
  isGone(name: string): boolean;
  /** A version of a language that the manifest has left behind. `others` are the versions that still run. */
  isUnsupported(entry: Entry, others: readonly string[]): boolean;
  /** Whether a check ran only in or on what is gone. */
  hasNoSubject(run: Run): boolean;
}

export async function retirementsOf(change: Change): Promise<Retirements> {
  const paths = await change.list("head");
  const manifests = change.files.filter(({ path }) => MANIFEST.test(path));
  const isSupportEdited = manifests.some((file) => file.status !== "deleted" && file.mayMatch(SUPPORT_EDITED));
  const roots = paths.filter((path) => !path.includes("/") && MANIFEST.test(path));
  const declarations = (await Promise.all(roots.map((path) => change.read("head", path)))).join("\n");

  const deleted = change.files.filter(({ status }) => status === "deleted").map(({ path }) => path);
  const code = deleted.filter((path) => SOURCE.test(path));
  const packages = deleted.filter((path) => MANIFEST.test(path)).map(posix.dirname);
  const holds = (list: readonly string[], folder: string): boolean =>
    list.some((path) => `/${path}`.includes(`/${folder}/`));
  const names = new Set([
    ...[...packages, ...packages.map((path) => posix.basename(path))].filter(
      (name) => name !== "." && !holds(paths, name),
    ),
    ...(await removedFeatures(change, paths)),
    // A file of dependencies to test with, such as one Gemfile of several.
    ...(isSupportEdited || code.some((path) => /^(src|lib)\//.test(path))
      ? without(deleted, code).filter((path) => /gemfile|\.txt$/i.test(path))
      : []),
  ]);
  const isEmptied = (folder: string): boolean => folder !== "." && holds(code, folder) && !holds(paths, folder);

  return {
    isGone: (name) => names.has(name),
    isUnsupported(entry, given) {
      const [axis, value] = uncontained(entry);
      const others = given.map((other) => uncontained([axis, other])[1]);
      if (!RUNTIME.test(`${axis} ${value}`)) return false;
      const oldest = oldestStated(axis, declarations);
      if (oldest && isOlder(value, oldest)) return true;
      const alike = others.filter((other) => numberIn(other) && unversioned(other) === unversioned(value));
      return isSupportEdited && (alike.length === 0 || alike.some((other) => isOlder(value, other)));
    },
    hasNoSubject({ check, folder }) {
      const args = check?.args ?? [];
      const places = args.filter(
        (word, at) => /^\w.*\/|^\.\/\w/.test(word) && !/^(-c|--config)$/.test(args[at - 1] ?? ""),
      );
      const folderOf = (place: string): string =>
        posix.join(folder, MANIFEST.test(place) ? posix.dirname(place) : place.replace(/\/(\.\.\.)?$/, ""));
      const chosen = args.filter((_, at) => /^(-p|--package|--features)$/.test(args[at - 1] ?? ""));
      const subjects = [...chosen, ...(check?.packages ?? [])].map((name) => posix.basename(name));
      return (
        isEmptied(folder) ||
        (places.length > 0 && places.map(folderOf).every(isEmptied)) ||
        (subjects.length > 0 && subjects.every((name) => names.has(name)))
      );
    },
  };
}

/** The Cargo features that the change removes with all their code. */
async function removedFeatures(change: Change, paths: readonly string[]): Promise<string[]> {
  let features: string[] = [];
  for (const file of change.files.filter(({ path, status }) => path.endsWith("Cargo.toml") && status === "modified")) {
    const [base, head] = await Promise.all([file.read("base"), file.read("head")]);
    features.push(...without(base?.match(DECLARED) ?? [], head?.match(DECLARED) ?? []));
  }
  const sources = paths.filter((path) => /\.rs$|Cargo\.toml$/.test(path));
  if (sources.length > MAX_SOURCES) return [];
  for (const path of sources) {
    if (features.length === 0) break;
    const text = (await change.read("head", path)) ?? "";
    const declared = new Set(path.endsWith(".toml") ? text.match(DECLARED) : []);
    features = features.filter((name) => !text.includes(`"${name}"`) && !declared.has(name));
  }
  return features;
}
