import { posix } from "node:path";
import { type Change, LOCKFILE_MANIFESTS } from "../../../src/sdk/builtin.js";
import { isSample } from "../documents/samples.js";
import { valueAt, without } from "../documents/values.js";
import { CENTRAL_SNAPSHOTS, defaultFor, plainAddress } from "./addresses.js";
import { type Former, formersAt, type ManifestChange } from "./manifests.js";
import { mainRegistriesIn, registriesIn } from "./sources.js";

/** A registry as a lockfile names it: before a package's name in npm's and Yarn's, or by itself in uv's. */
const LOCKED_REGISTRY = /resolved"?:? *"(https:[^"@\s]+?)\/(?:@[^/"]+\/)?[^/"]+\/-\/|registry = "(https:[^"]+)"/g;
const SETTINGS = /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|(bunfig|pyproject|uv)\.toml|pnpm-workspace\.yaml|(Pip|Gem)file)$/;

/** The registries that the changed settings may name without repointing anything. */
export async function usualRegistries(
  change: Change,
  manifests: readonly ManifestChange[],
  deleted: readonly Former[],
): Promise<string[]> {
  // Settings move between files, as from .npmrc to pnpm-workspace.yaml.
  const settings = [...manifests, ...deleted];
  const configured = (): string[] => settings.flatMap(({ path, base }) => registriesIn(path, base));
  const known = configured();
  const repointed = manifests.filter(({ path, head }) => without(registriesIn(path, head), known).length > 0);
  if (repointed.length === 0) return known;

  // A new module often repeats its neighbours' settings.
  const names = new Set(repointed.map(({ path }) => posix.basename(path)));
  const files = (await change.list("base")).filter((path) => !isSample(path));
  settings.push(
    ...(await formersAt(
      change,
      files.filter((file) => names.has(posix.basename(file)) || SETTINGS.test(file)),
    )),
  );
  const usual = new Set(configured());

  // In the place of a registry of the project's own, the public one is a new source: anyone can publish the same names there.
  const kept = manifests.flatMap(({ path, head }) => registriesIn(path, head));
  const own = [
    ...settings.map(({ path, base }) => ({ path, addresses: mainRegistriesIn(path, base) })),
    ...manifests.map(({ path, base }) => ({ path, addresses: without(registriesIn(path, base), kept) })),
  ];
  const displaced = own.flatMap(({ path, addresses }) => (addresses.length > 0 ? defaultFor(path) : []));
  const defaults = without(
    repointed.flatMap(({ path }) => defaultFor(path)),
    displaced,
  );
  for (const address of defaults) usual.add(address);
  if (repointed.some(leavesSonatypeParent)) usual.add(CENTRAL_SNAPSHOTS);
  if (defaults.length === 0) return [...usual];

  for (const path of files.filter((file) => LOCKFILE_MANIFESTS.has(posix.basename(file)))) {
    for (const [, npm, uv = ""] of ((await change.read("base", path)) ?? "").matchAll(LOCKED_REGISTRY)) {
      const address = plainAddress(npm ?? uv);
      if (!displaced.includes(address)) usual.add(address);
    }
  }
  return [...usual];
}

/** That parent declares the snapshots, so a POM that leaves it has to declare them itself. */
function leavesSonatypeParent({ base }: ManifestChange): boolean {
  return valueAt(base?.value, "project", "parent", "groupId") === "org.sonatype.oss";
}

/** The registries that the base's settings, beside a lockfile and above it, point its package manager at. */
export async function registriesAround(change: Change, lockfile: string): Promise<string[]> {
  const paths = (await change.list("base")).filter(
    (path) =>
      SETTINGS.test(path) &&
      lockfile.startsWith(path.replace(/[^/]*$/, "")) &&
      defaultFor(path)[0] === defaultFor(lockfile)[0],
  );
  return (await formersAt(change, paths)).flatMap(({ path, base }) => registriesIn(path, base));
}
