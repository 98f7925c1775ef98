import { posix } from "node:path";
import { isFields, splitLines } from "../../../src/sdk/builtin.js";
import { entriesOf, listOf, textOf, textsOf, valueAt } from "../documents/values.js";

/** A dependency as a manifest declares it. */
export interface Declared {
  /** As its ecosystem compares names. */
  name: string;
  /** The versions that it allows, or where it comes from. */
  spec: string;
  /** It is declared only for some runtimes or settings, so a lockfile may lack it. */
  conditional?: boolean;
}

export const REQUIREMENTS = /(^|\/)([^/]*requirements[^/]*|requirements\/[^/]+)\.(txt|in)$/;

const REQUIREMENT = /^([A-Za-z\d][\w.-]*)\s*(\[[^\]]*\])?\s*((?:[<>=!~@;(].*)?)$/;
/** pip also takes an address with no name before it. */
const BARE_ADDRESS = /^(?:(?:-e|--editable)[ =]+)?((?:\w+\+\w+|https?):\/\/\S+\/\S+)/gm;

export function pythonName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

function requirement(line: string): Declared[] {
  const [, name, extras = "", rest = ""] = REQUIREMENT.exec(line.replace(/(^|\s)(#|--hash).*|\\$/g, "").trim()) ?? [];
  if (name === undefined || /\.(whl|zip|gz)$/.test(name)) return [];
  return [
    { name: pythonName(name), spec: (extras + rest).replace(/\s/g, "").replaceAll('"', "'").split(",").sort().join() },
  ];
}

/** `name = "1"` and `name = { version = "1" }` declare the same. */
function tabled(table: unknown, nameOf: (name: string) => string): Declared[] {
  return entriesOf(table).map(([name, given]) => {
    const source = ["git", "path", "url", "file", "source", "registry", "workspace"].find((key) => valueAt(given, key));
    const spec = source
      ? `${source}:${textOf(valueAt(given, source))}`
      : textOf(isFields(given) ? given.version : given);
    return { name: nameOf(textOf(valueAt(given, "package")) || name), spec };
  });
}

function inPyproject(root: unknown): Declared[] {
  const poetry = valueAt(root, "tool", "poetry");
  const groups = [
    valueAt(root, "project", "optional-dependencies"),
    valueAt(root, "dependency-groups"),
    valueAt(root, "tool", "pdm", "dev-dependencies"),
  ];
  const lists = [
    valueAt(root, "project", "dependencies"),
    valueAt(root, "tool", "uv", "dev-dependencies"),
    ...groups.flatMap(entriesOf).map(([, list]) => list),
  ];
  const sources = new Map(
    tabled(valueAt(root, "tool", "uv", "sources"), pythonName).map(({ name, spec }) => [name, spec || "source:"]),
  );
  const tables = [poetry, ...entriesOf(valueAt(poetry, "group")).map(([, group]) => group)].map((owner) =>
    valueAt(owner, "dependencies"),
  );
  return [
    ...lists
      .flatMap(textsOf)
      .flatMap(requirement)
      .map(({ name, spec }) => ({ name, spec: sources.get(name) ?? spec })),
    ...[...tables, valueAt(poetry, "dev-dependencies")]
      .flatMap((table) => tabled(table, pythonName))
      .filter(({ name }) => name !== "python"),
  ];
}

function inCargo(root: unknown): Declared[] {
  const owners = [root, ...entriesOf(valueAt(root, "target")).map(([, target]) => target)];
  const tables = owners.flatMap((owner) =>
    ["dependencies", "dev-dependencies", "build-dependencies"].map((key) => valueAt(owner, key)),
  );
  return tables.flatMap((table) => tabled(table, String));
}

function matchesIn(text: unknown, pattern: RegExp): Declared[] {
  return splitLines(textOf(text)).flatMap((line) => {
    const [, name, spec = ""] = pattern.exec(line) ?? [];
    return name === undefined ? [] : { name, spec };
  });
}

function inGoMod(text: unknown): Declared[] {
  const replaced = new Set(matchesIn(text, /^(?:replace)?\s*(\S+)(?: \S+)? =>/).map(({ name }) => name));
  const required = textOf(text).replace(/^(exclude|retract)\s*(\([^)]*\)|.*)/gm, "");
  return matchesIn(required, /^(?:require)?\s*(\S+)\s+(v\d\S*)\s*(?:\/\/.*)?$/).filter(
    ({ name }) => !replaced.has(name),
  );
}

function inGemfile(text: unknown): Declared[] {
  let branchDepth: number | undefined;
  return splitLines(textOf(text)).flatMap((line) => {
    const depth = line.search(/\S/);
    if (/^\s*(if|unless|case)\b/.test(line) && !/\bend\s*$/.test(line)) branchDepth ??= depth;
    else if (depth === branchDepth && /^\s*end\b/.test(line)) branchDepth = undefined;
    const conditional = branchDepth !== undefined || /^[^#]* (if|unless) /.test(line);
    return matchesIn(line, /^\s*gem[\s(]+["']([\w.-]+)["'](?:\s*,\s*["']([^"']+)["'])?/).map((gem) => ({
      ...gem,
      conditional,
    }));
  });
}

function inTables(keys: string, nameOf: (name: string) => string = String): (root: unknown) => Declared[] {
  return (root) =>
    keys.split(" ").flatMap((key) => listOf(valueAt(root, key)).flatMap((table) => tabled(table, nameOf)));
}

const READERS: Record<string, (value: unknown) => Declared[]> = {
  "package.json": inTables("dependencies devDependencies optionalDependencies"),
  "composer.json": (root) =>
    inTables("require require-dev")(root)
      .filter(({ name }) => name.includes("/"))
      // A branch such as `dev-fix/cache` is a version, and no repository.
      .map(({ name, spec }) => ({ name, spec: spec.replaceAll("/", "-") })),
  Pipfile: inTables("packages dev-packages", pythonName),
  "pyproject.toml": inPyproject,
  "Cargo.toml": inCargo,
  "go.mod": inGoMod,
  Gemfile: inGemfile,
};

/** The dependencies in a parsed manifest. */
export function declaredIn(path: string, value: unknown): Declared[] {
  if (REQUIREMENTS.test(path)) return splitLines(textOf(value)).flatMap(requirement);
  const name = posix.basename(path);
  return Object.hasOwn(READERS, name) ? (READERS[name]?.(value) ?? []) : [];
}

/** What a manifest puts in the place of its packages' own dependencies, or keeps for its workspace. */
export function overridesIn(root: unknown): Declared[] {
  if (typeof root === "string") {
    const gems = matchesIn(root, /^\s*gem[\s(]+["']([\w.-]+)["'][^#]*\bgit(?:hub)?(?::|\s*=>)\s*["']([^"']+)/);
    const unnamed = [...root.matchAll(BARE_ADDRESS)].map(([, spec = ""]) => ({
      name: posix.basename(spec.replace(/[?#].*/, "")),
      spec,
    }));
    return [...gems.map(({ name, spec }) => ({ name, spec: `git:${spec}` })), ...unnamed];
  }
  const patches = entriesOf(valueAt(root, "patch")).map(([, table]) => table);
  const tables = [["overrides"], ["resolutions"], ["pnpm", "overrides"], ["workspace", "dependencies"]].map((path) =>
    valueAt(root, ...path),
  );
  return [...tables, ...patches].flatMap((table) => tabled(table, String));
}

/** A Go module's host and account. */
function ownerOf(module: string): string {
  const path = module.toLowerCase().replace(/^golang\.org\/x\//, "github.com/golang/");
  return path
    .split("/", 2)
    .join("/")
    .replace(/[./]v\d+$/, "");
}

/** The Go modules that are replaced by another owner's. */
export function forksIn(text: unknown): Declared[] {
  return matchesIn(text, /^(?:replace)?\s*(\S+)(?: \S+)? => (\w\S*) v/).filter(
    ({ name, spec }) => ownerOf(name) !== ownerOf(spec),
  );
}

/** Whether it is fetched from a repository or an address, and not from a registry or this project. */
export function isRemote({ spec }: Declared): boolean {
  return (
    /^(git|url|github|gitlab|bitbucket):|:\/\/|^git@|^[\w-][\w.-]*\/[\w.-]+(#.*)?$/.test(spec) &&
    !spec.includes("file:")
  );
}

/** Whether it is asked of the default registry. */
export function isFromRegistry(declared: Declared): boolean {
  return !isRemote(declared) && !/^(?!npm:|catalog:)[a-z]+:|^[.~]?\.?\/|(^|\])@/.test(declared.spec);
}
