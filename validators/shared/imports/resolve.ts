import { posix } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { type Change, grammarOf, lazy, memoize, type Side } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";

/** The file or folder that an import names. Undefined for a package from outside the repository. */
export type Resolver = (from: string, specifier: string) => Promise<string | undefined>;

interface TsConfig {
  extends?: unknown;
  compilerOptions?: { baseUrl?: unknown; paths?: Record<string, unknown> };
}

const SCRIPT_ENDINGS = [
  "",
  ".ts",
  ".tsx",
  ".js",
  ".jsx",
  ".mts",
  ".mjs",
  ".cts",
  ".cjs",
  ".d.ts",
  "/index.ts",
  "/index.tsx",
  "/index.js",
];
const MAX_EXTENDS = 8;

/** A file's folder, then each one above it. */
function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? ["."] : [folder, ...foldersAbove(folder)];
}

/** `a/b/c`, `a/b`, `a`: the last names of an import may be items inside a module. */
function prefixesOf(names: string[]): string[] {
  return names.map((_, index) => names.slice(0, names.length - index).join("/"));
}

export async function resolverFor(change: Change, side: Side): Promise<Resolver> {
  const paths = await change.list(side);
  const files = new Set(paths);
  const named = (name: string): string[] => paths.filter((path) => posix.basename(path) === name);
  const existing = (stems: string[], endings: string[]): string | undefined =>
    stems.flatMap((stem) => endings.map((ending) => posix.normalize(stem + ending))).find((path) => files.has(path));
  const json = memoize(
    async (path: string): Promise<TsConfig & { name?: unknown }> =>
      parseJsonc((await change.read(side, path)) ?? "") ?? {},
  );
  const packages = lazy(() =>
    Promise.all(
      named("package.json").map(async (path) => [String((await json(path)).name), posix.dirname(path)] as const),
    ),
  );
  const modules = lazy(() =>
    Promise.all(
      named("go.mod").map(
        async (path) =>
          [
            /^module\s+"?([^\s"]+)/m.exec((await change.read(side, path)) ?? "")?.[1] ?? "\0",
            posix.dirname(path),
          ] as const,
      ),
    ),
  );
  const crates = lazy(
    () =>
      new Map(
        named("Cargo.toml").map((path) => [
          posix.basename(posix.dirname(path)).replaceAll("-", "_"),
          posix.join(posix.dirname(path), "src"),
        ]),
      ),
  );
  const pythonFolders = lazy(() => new Set(paths.filter((path) => path.endsWith(".py")).map(posix.dirname)));
  const byLastName = lazy(() => {
    const sources = paths.filter((path) => /\.(java|cs)$/.test(path));
    return groupBy(new Set([...sources, ...sources.map((path) => posix.dirname(path))]), (path) =>
      dotted(path).split(".").at(-1),
    );
  });

  const script = (stem: string): string | undefined =>
    existing([stem, stem.replace(/\.[cm]?jsx?$/, "")], SCRIPT_ENDINGS);
  const aliased = async (config: string, specifier: string, depth = 0): Promise<string | undefined> => {
    const { compilerOptions, extends: parent } = await json(config);
    const { baseUrl, paths: aliases } = compilerOptions ?? {};
    const root = posix.join(posix.dirname(config), typeof baseUrl === "string" ? baseUrl : ".");
    const stems = Object.entries(aliases ?? {}).flatMap(([alias, targets]) => {
      const [start = "", end] = alias.split("*");
      if (end === undefined ? specifier !== start : !specifier.startsWith(start) || !specifier.endsWith(end)) return [];
      return [targets]
        .flat()
        .map((target) =>
          String(target).replace("*", () => specifier.slice(start.length, specifier.length - (end ?? "").length)),
        );
    });
    const found = [...stems, ...(baseUrl ? [specifier] : [])]
      .map((stem) => script(posix.join(root, stem)))
      .find(Boolean);
    const next =
      typeof parent === "string" && depth < MAX_EXTENDS
        ? existing([posix.join(posix.dirname(config), parent)], ["", ".json"])
        : undefined;
    return found ?? (next && aliased(next, specifier, depth + 1));
  };

  return async (from, specifier) => {
    const folders = foldersAbove(from);
    const below = (roots: string[], stems: string[]): string[] =>
      stems.flatMap((stem) => roots.map((root) => posix.join(root, stem)));
    const relative = posix.join(folders[0] ?? ".", specifier);
    switch (grammarOf(from)) {
      case "python": {
        const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
        const outside = folders.filter((folder) => !files.has(posix.join(folder, "__init__.py")));
        const roots =
          dots > 0 ? folders.slice(dots - 1, dots) : outside.flatMap((folder) => [folder, posix.join(folder, "src")]);
        const names = specifier.slice(dots).split(".");
        // A package needs no `__init__.py`. But a bare name is then more likely a library's.
        const isPackage = (stem: string): boolean => (dots > 0 || names.length > 1) && pythonFolders().has(stem);
        const [stem] = below(roots, [names.join("/")]).filter(isPackage);
        const own = existing(below(roots, [names.join("/")]), [".py", "/__init__.py"]) ?? stem;
        return (
          own ?? existing(below(roots, prefixesOf(names)), [".py", "/__init__.py"]) ?? (dots > 0 ? roots[0] : undefined)
        );
      }
      case "ruby":
        return specifier.startsWith(".")
          ? (existing([relative], [".rb"]) ?? relative)
          : existing(below(folders, [`lib/${specifier}`]), [".rb"]);
      case "go":
        return inPackage(await modules(), specifier);
      case "rust": {
        const [first = "", ...rest] = specifier.split("::");
        const own = /(^|\/)(mod|lib|main)\.rs$/.test(from) ? posix.dirname(from) : from.replace(/\.rs$/, "");
        const starts: Record<string, string | undefined> = {
          crate: folders.find((folder) => posix.basename(folder) === "src"),
          self: own,
          super: posix.dirname(own),
        };
        const root = Object.hasOwn(starts, first) ? starts[first] : crates().get(first);
        return (
          root &&
          (existing(below([root], prefixesOf(rest.map((name) => (name === "super" ? ".." : name)))), [
            ".rs",
            "/mod.rs",
          ]) ??
            root)
        );
      }
      case "java":
      case "c-sharp":
        // The import of a static member names its class one step earlier.
        return [specifier, specifier.replace(/\.\w+$/, "")]
          .map((name, step) =>
            byLastName()
              .get(name.split(".").at(-1))
              ?.find((path) => `.${dotted(path)}`.endsWith(`.${name}`) && (step === 0 || files.has(path))),
          )
          .find(Boolean);
      default: {
        if (/^\.\.?(\/|$)/.test(specifier)) return script(relative) ?? relative;
        const config = existing(folders, ["/tsconfig.json", "/jsconfig.json"]);
        return (config && (await aliased(config, specifier))) ?? inPackage(await packages(), specifier);
      }
    }
  };
}

function dotted(path: string): string {
  return path.replace(/\.(java|cs)$/, "").replaceAll("/", ".");
}

/** Where an import of one of the repository's own packages leads. The longest name wins. */
function inPackage(
  packages: readonly (readonly [name: string, folder: string])[],
  specifier: string,
): string | undefined {
  const [name, folder] =
    packages
      .filter(([each]) => `${specifier}/`.startsWith(`${each}/`))
      .sort(([first], [second]) => second.length - first.length)[0] ?? [];
  return name === undefined || folder === undefined ? undefined : posix.join(folder, specifier.slice(name.length));
}
