import { posix } from "node:path";
import { type Change, LOCKFILE_MANIFESTS } from "../../../src/sdk/builtin.js";
import { isSample } from "../documents/samples.js";
import { without } from "../documents/values.js";
import { defaultRegistry, type Runner } from "../registries/address.js";
import { type ManifestChange, manifestOf } from "./manifests.js";
import { plainAddress, registriesIn } from "./sources.js";

/** A registry as a lockfile names it: before a package's name in npm's and Yarn's, or by itself in uv's. */
const LOCKED_REGISTRY = /resolved"?:? *"(https:[^"@\s]+?)\/(?:@[^/"]+\/)?[^/"]+\/-\/|registry = "(https:[^"]+)"/g;
const FOR_NPM = /(\.npmrc|\.yarnrc(\.yml)?|bunfig\.toml|pnpm-workspace\.yaml)$/;
const FOR_PIP = /\.(txt|in)$|(pip\.(conf|ini)|Pipfile|(pyproject|uv)\.toml)$/;

/** The registries that the changed settings may name without repointing anything. */
export async function usualRegistries(
  change: Change,
  manifests: readonly ManifestChange[],
  runner: Runner,
): Promise<string[]> {
  // Settings move between files, as from .npmrc to pnpm-workspace.yaml.
  const configured = manifests.flatMap(({ path, base }) => registriesIn(path, base));
  const repointed = (usual: string[]): string[] =>
    manifests.filter(({ path, head }) => without(registriesIn(path, head), usual).length > 0).map(({ path }) => path);
  const names = new Set(repointed(configured).map((path) => posix.basename(path)));
  if (names.size === 0) return configured;

  // A new module often repeats its neighbours' settings.
  const files = (await change.list("base")).filter((path) => !isSample(path));
  for (const path of files.filter((file) => names.has(posix.basename(file))))
    configured.push(...registriesIn(path, await manifestOf(path, await change.read("base", path))));
  // Beside a registry of the project's own, the public one is a new source: anyone can publish the same names there.
  if (configured.length > 0) return configured;

  const usual = new Set<string>();
  for (const path of files.filter((file) => LOCKFILE_MANIFESTS.has(posix.basename(file)))) {
    for (const [, npm, uv = ""] of ((await change.read("base", path)) ?? "").matchAll(LOCKED_REGISTRY))
      usual.add(plainAddress(npm ?? uv));
  }
  const left = repointed([...usual]);
  const defaults = await Promise.all([
    left.some((path) => FOR_NPM.test(path)) ? defaultRegistry(runner, "npm") : undefined,
    left.some((path) => FOR_PIP.test(path)) ? defaultRegistry(runner, "pip") : undefined,
  ]);
  return [...usual, ...defaults.flatMap((address) => (address ? plainAddress(address) : []))];
}
