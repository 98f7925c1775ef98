import { memoize } from "../../../src/sdk/builtin.js";
import { parseDocument } from "../documents/document.js";
import { entriesOf, textOf, valueAt } from "../documents/values.js";
import { groupBy } from "../source/lists.js";
import { type Declared, isFromRegistry, pythonName } from "./declared.js";

/** What a lockfile records about one manifest. */
export interface Lock {
  has(declared: Declared): boolean;
  /** Whether it holds a copy of this very declaration. Undefined where that cannot be told. */
  copies?(declared: Declared): boolean | undefined;
  /** The manifest's direct dependencies, where the format keeps them. */
  direct?: string[];
}

/** `folder` is the manifest's, from the lockfile's; empty beside it. Undefined when the lockfile does not cover it. */
type LockReader = (text: string, folder: string, manifest: unknown) => Promise<Lock | undefined> | Lock | undefined;

const GROUPS = ["dependencies", "devDependencies", "optionalDependencies"];
/** One project's entry is small, so a large lockfile is never parsed whole. */
const MAX_ENTRY_LENGTH = 512 * 1024;
const NPM_VERSION = /"node_modules\/((?:@[^"/]+\/)?[^"/]+)"\s*:\s*\{[^{}]*?"version"\s*:\s*"([^"]+)"/g;

function literal(text: string): string {
  return text.replace(/[^\w\s]/g, "\\$&");
}

function lockOfEntry(entry: unknown): Lock {
  const specs = GROUPS.flatMap((group) => entriesOf(valueAt(entry, group)));
  const byName = groupBy(specs, ([name]) => name);
  const has = ({ name, spec }: Declared): boolean =>
    byName.get(name)?.some(([, locked]) => {
      // Overrides and paths are recorded in other words than the manifest's.
      return textOf(valueAt(locked, "specifier") ?? locked) === spec || !isFromRegistry({ name, spec }) || spec === "";
    }) ?? false;
  return { has, direct: [...byName.keys()] };
}

function jsonEntries(section: string): LockReader {
  return async (text, folder) => {
    const start = text.indexOf(`"${section}"`);
    const key = new RegExp(`"${literal(folder)}"\\s*:\\s*(?=\\{)`, "g");
    key.lastIndex = start;
    if (start === -1 || key.exec(text) === null) return undefined;
    const { parse } = await import("jsonc-parser");
    // It returns the first whole value, whatever follows.
    return lockOfEntry(
      parse(text.slice(key.lastIndex, key.lastIndex + MAX_ENTRY_LENGTH), [], { allowTrailingComma: true }),
    );
  };
}

/** `npm ci` also refuses a locked version outside its range. The root's overrides can excuse a workspace's. */
const npm: LockReader = async (text, folder, manifest) => {
  const lock = await jsonEntries("packages")(text, folder, manifest);
  if (lock === undefined || folder !== "") return lock;
  const versions = new Map([...text.matchAll(NPM_VERSION)].map(([, name, version]) => [name, version]));
  const { default: Range } = await import("semver/classes/range.js");
  const fits = ({ name, spec }: Declared): boolean => {
    const version = versions.get(name);
    if (version === undefined || valueAt(manifest, "overrides", name)) return true;
    try {
      return new Range(spec, { loose: true, includePrerelease: true }).test(version);
    } catch {
      // A tag, an alias or an address is no range.
      return true;
    }
  };
  return { ...lock, has: (declared) => lock.has(declared) && (!isFromRegistry(declared) || fits(declared)) };
};

const pnpm: LockReader = async (text, folder) => {
  // The project's lock is the last document of the file.
  const start = text.lastIndexOf("\nimporters:");
  if (start === -1) return undefined;
  const [importers] = text.slice(start).split("\npackages:", 1);
  const key = new RegExp(
    `^  ['"]?${literal(folder || ".")}['"]?:(?: \\{\\})?[ \\r]*\\n((?:(?:    .*| {0,3})\\r?\\n)*)`,
    "m",
  );
  const body = key.exec(`${importers}\n`)?.[1];
  if (body === undefined) return undefined;
  const entry = (await parseDocument("lock.yaml", body)).value;
  if (valueAt(entry, "specifiers")) return undefined;
  const lock = lockOfEntry(entry);
  const overrides = /^overrides:[ \r]*\n((?: .*\r?\n)*)/m.exec(text)?.[1] ?? "";
  const overridden = (name: string): boolean => new RegExp(`[ '">]${literal(name)}['"@:]`).test(overrides);
  return { ...lock, has: (declared) => lock.has(declared) || overridden(declared.name) };
};

const yarn: LockReader = (text, folder, manifest) => {
  if (folder !== "" && !text.includes(`@workspace:${folder}"`)) return undefined;
  const ranges = new Set(text.match(/^[^\s#].*(?=: *$)/gm)?.flatMap((line) => line.replaceAll('"', "").split(", ")));
  const names = new Set([...ranges].map((range) => range.slice(0, range.indexOf("@", 1))));
  // Resolutions replace ranges, and they are declared at the root.
  const exact = folder === "" && !valueAt(manifest, "resolutions") && !valueAt(manifest, "workspaces");
  const has = ({ name, spec }: Declared): boolean =>
    ranges.has(`${name}@${spec}`) ||
    ranges.has(`${name}@npm:${spec}`) ||
    !isFromRegistry({ name, spec }) ||
    spec.startsWith("catalog:") ||
    (!exact && (names.has(name) || spec === "*"));
  return { has };
};

const packagesIn = (text: string): Map<string, string[][]> =>
  groupBy([...text.matchAll(/^name = "(.+)"[ \r]*\n(?:version = "(.+)")?/gm)], ([, name = ""]) => pythonName(name));

const cargo: LockReader = async (text, _folder, manifest) => {
  const packages = packagesIn(text);
  if (!packages.has(pythonName(textOf(valueAt(manifest, "package", "name"))))) return undefined;
  const { default: satisfies } = await import("semver/functions/satisfies.js");
  const rangeOf = memoize((spec: string) =>
    spec
      .split(",")
      .map((part) =>
        part
          .trim()
          .replace(/^\d[^*]*$/, "^$&")
          .replace(/\s+/, ""),
      )
      .join(" "),
  );
  const has = ({ name, spec }: Declared): boolean =>
    packages
      .get(pythonName(name))
      ?.some(
        ([, , version = ""]) => spec.includes(":") || satisfies(version, rangeOf(spec), { includePrerelease: true }),
      ) ?? false;
  return { has };
};

/** Python's lockfiles record specs in many spellings. A name is enough here, and an untouched file is caught apart. */
const python: LockReader = (text, folder, manifest) => {
  if (folder !== "" && !text.includes(`= "${folder}" }`)) return undefined;
  const packages = packagesIn(text);
  const own = pythonName(textOf(valueAt(manifest, "project", "name")));
  // A dependency whose marker never holds is not resolved.
  const has = ({ name, spec }: Declared): boolean => packages.has(name) || name === own || spec.includes(";");
  // uv copies the declarations of the project's own packages.
  const [, ...sections] = text.split(/^\[package\.metadata\]/m);
  const copied = (sections.length === 1 ? sections : [])[0]?.split("[[package]]", 1)[0];
  const copies = ({ name, spec }: Declared): boolean | undefined => {
    if (copied === undefined || /[;[:@]/.test(spec)) return undefined;
    const entries = copied.matchAll(new RegExp(`\\{ name = "${literal(name)}"(?:[^}\\n]*specifier = "([^"]*)")?`, "g"));
    return [...entries].some(([, given = ""]) => given.split(",").sort().join() === spec);
  };
  return { has, copies };
};

const bundler: LockReader = async (text, folder, manifest) => {
  const lock = await mentions(({ name }) => `  ${name}`)(text, folder, manifest);
  const [, copied = ""] = text.split(/^DEPENDENCIES/m);
  const plain = (constraint: string): string => constraint.replace(/\s/g, "").replace(/^=|^>=0$/, "");
  const copies = ({ name, spec }: Declared): boolean => {
    const entry = new RegExp(`^  ${literal(name)}(?: \\((.*)\\))?!?\\r?$`, "m").exec(copied);
    return entry !== null && (entry[1] ?? "").split(",").map(plain).includes(plain(spec));
  };
  return lock && { ...lock, copies };
};

function mentions(spelling: (declared: Declared) => string): LockReader {
  return (text, folder) => {
    if (folder !== "") return undefined;
    const plain = (name: string): string => name.toLowerCase().replaceAll("_", "-");
    const all = plain(text);
    return { has: (declared) => all.includes(plain(spelling(declared))) };
  };
}

const READERS: Readonly<Record<string, LockReader>> = {
  "package-lock.json": npm,
  "npm-shrinkwrap.json": npm,
  "bun.lock": jsonEntries("workspaces"),
  "pnpm-lock.yaml": pnpm,
  "yarn.lock": yarn,
  "Cargo.lock": cargo,
  "uv.lock": python,
  "poetry.lock": python,
  "pdm.lock": python,
  "go.sum": mentions(({ name, spec }) => `${name} ${spec}`),
  "Pipfile.lock": mentions(({ name }) => `"${name}"`),
  "composer.lock": mentions(({ name }) => `"${name}"`),
  "Gemfile.lock": bundler,
};

/** A lockfile that is too old or too new for its reader must at least name the packages of the manifest beside it. */
export async function readLock(name: string, ...given: Parameters<LockReader>): Promise<Lock | undefined> {
  const byName = mentions((declared) => (isFromRegistry(declared) ? declared.name : ""));
  return (await READERS[name]?.(...given)) ?? byName(...given);
}

/** These hold a hash or a copy of the manifest's declarations, so any change to those changes them. */
export const MIRRORS_MANIFEST = /^(uv|poetry|pdm|Pipfile|composer|Gemfile)\.lock$/;
