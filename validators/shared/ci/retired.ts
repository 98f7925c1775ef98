import { posix } from "node:path";
import type { Change } from "../../../src/sdk/builtin.js";
import { without } from "../documents/values.js";

const IMAGE = /^(ubuntu|windows|macos)-/;
const VERSION = /-?(\d+(\.(\d+|x))*|latest)/;
const DECLARED = /^[\w-]+(?= *=)/gm;
const MAX_SOURCES = 2000;

/** A value without its version: `jruby` for `jruby-9.4`. */
export function unversioned(value: string): string {
  return value.replace(VERSION, "");
}

/** A value that names no version stands for the newest. */
function isNewer(value: string, than: string): boolean {
  const [version, other] = [value, than].map((text) => /\d+(\.\d+)*/.exec(text)?.[0] ?? "9999") as [string, string];
  return unversioned(value) === unversioned(than) && version.localeCompare(other, "en", { numeric: true }) > 0;
}

/**
 * Whether a dropped value gave way to a newer one. Hosts retire their images, so any newer image will do.
 * Other versions need one that the change brings in, and must not shrink to less than half.
 */
export function isSuperseded(value: string, before: readonly string[], after: readonly string[]): boolean {
  if (IMAGE.test(value)) return after.some((other) => isNewer(other, value));
  const alike = (values: readonly string[]): string[] =>
    values.filter((other) => unversioned(other) === unversioned(value));
  const [old, now] = [alike(before), alike(after)];
  const renewed = now.some((other) => old.every((each) => isNewer(other, each)));
  return renewed && after.length > 1 && now.length * 2 >= old.length;
}

/** The names of the packages that the change deletes, and of the Cargo features that it removes with all their code. */
export async function retiredNames(change: Change, manifest: RegExp): Promise<Set<string>> {
  const manifests = change.files.filter(({ path }) => manifest.test(path));
  if (manifests.length === 0) return new Set();
  const paths = await change.list("head");
  const packages = manifests
    .filter(({ status }) => status === "deleted")
    .map(({ path }) => posix.dirname(path))
    .flatMap((folder) => [folder, posix.basename(folder)])
    .filter((name) => name !== "." && !paths.some((path) => `/${path}`.includes(`/${name}/`)));

  let features: string[] = [];
  for (const file of manifests.filter(({ path, status }) => path.endsWith("Cargo.toml") && status === "modified")) {
    const [base, head] = await Promise.all([file.read("base"), file.read("head")]);
    features.push(...without(base?.match(DECLARED) ?? [], head?.match(DECLARED) ?? []));
  }
  const sources = paths.filter((path) => /\.rs$|Cargo\.toml$/.test(path));
  if (sources.length > MAX_SOURCES) return new Set(packages);
  for (const path of sources) {
    if (features.length === 0) break;
    const text = (await change.read("head", path)) ?? "";
    const declared = new Set(path.endsWith(".toml") ? text.match(DECLARED) : []);
    features = features.filter((name) => !text.includes(`"${name}"`) && !declared.has(name));
  }
  return new Set([...packages, ...features]);
}
