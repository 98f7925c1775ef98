import { posix } from "node:path";
import { type Change, LOCKFILE_MANIFESTS } from "../../../src/sdk/builtin.js";
import { isSample } from "../documents/samples.js";
import { textsOf, without } from "../documents/values.js";
import { defaultRegistry, type PackageManager, type Runner } from "../registries/address.js";
import { plainAddress, withSecured } from "./addresses.js";
import { type Former, formersAt, type ManifestChange } from "./manifests.js";
import { mainRegistriesIn, registriesIn } from "./sources.js";

/** A registry as a lockfile names it: before a package's name in npm's and Yarn's, or by itself in uv's and Bundler's. */
const LOCKED_REGISTRY =
  /resolved"?:? *"(https:[^"@\s]+?)\/(?:@[^/"]+\/)?[^/"]+\/-\/|registry = "(https:[^"]+)"|^GEM\r?\n +remote: (\S+)/gm;
const ECOSYSTEMS: Readonly<Record<string, RegExp>> = {
  npm: /(\.npmrc|\.yarnrc(\.yml)?|bunfig\.toml|pnpm-(workspace|lock)\.yaml|(yarn|bun)\.lock|(package-lock|shrinkwrap)\.json)$/,
  pip: /\.(txt|in)$|(pip\.(conf|ini)|Pipfile|(pyproject|uv)\.toml|(uv|poetry|pdm|Pipfile)\.lock)$/,
  bundler: /Gemfile(\.lock)?$/,
};
const MANAGERS: Readonly<Record<string, PackageManager[]>> = { npm: ["npm", "yarn"], pip: ["pip"] };
const SETTINGS = /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|(bunfig|pyproject|uv)\.toml|pnpm-workspace\.yaml|(Pip|Gem)file)$/;

export type Context = Runner & { change: Change };

/** The registries that the changed settings may name without repointing anything. */
export async function usualRegistries(
  context: Context,
  manifests: readonly ManifestChange[],
  deleted: readonly Former[],
): Promise<string[]> {
  const { change } = context;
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
  const displaced = own.flatMap(({ path, addresses }) => (addresses.length > 0 ? [ecosystemOf(path)] : []));
  const open = without(
    repointed.map(({ path }) => ecosystemOf(path)),
    displaced,
  );

  for (const path of files.filter(
    (file) => LOCKFILE_MANIFESTS.has(posix.basename(file)) && open.includes(ecosystemOf(file)),
  )) {
    for (const [, ...spellings] of ((await change.read("base", path)) ?? "").matchAll(LOCKED_REGISTRY))
      usual.add(plainAddress(spellings.join("")));
  }
  const left = repointed.filter(
    ({ path, head }) => without(registriesIn(path, head), withSecured([...usual])).length > 0,
  );
  const defaults = [...new Set(left.map(({ path }) => ecosystemOf(path)))].map(async (ecosystem) => {
    const addresses = await defaultsOf(context, ecosystem);
    return open.includes(ecosystem) || addresses.some((address) => usual.has(address)) ? addresses : [];
  });
  return [...usual, ...(await Promise.all(defaults)).flat()];
}

/**
 * The registries that the base's settings, beside a lockfile and above it, point its package manager at. Where they
 * name none, the first package from a registry brings in the default one. `hosts` are those that the lockfile used.
 */
export async function registriesAround(
  context: Context,
  lockfile: string,
  hosts: readonly string[],
): Promise<string[]> {
  const { change } = context;
  const ecosystem = ecosystemOf(lockfile);
  const paths = (await change.list("base")).filter(
    (path) => SETTINGS.test(path) && lockfile.startsWith(path.replace(/[^/]*$/, "")) && ecosystemOf(path) === ecosystem,
  );
  const configured = (await formersAt(change, paths)).flatMap(({ path, base }) => registriesIn(path, base));
  const defaults = await defaultsOf(context, ecosystem);
  const isInUse = (address: string): boolean => configured.includes(address) || hosts.includes(new URL(address).host);
  return configured.length + hosts.length === 0 || defaults.some(isInUse) ? [...configured, ...defaults] : configured;
}

function ecosystemOf(path: string): string {
  return Object.keys(ECOSYSTEMS).find((name) => ECOSYSTEMS[name]?.test(path)) ?? posix.basename(path);
}

/** The addresses of an ecosystem's public registry. A project that uses one of them may use any. */
async function defaultsOf(runner: Runner, ecosystem: string): Promise<string[]> {
  const addresses = await Promise.all((MANAGERS[ecosystem] ?? []).map((tool) => defaultRegistry(runner, tool)));
  return textsOf(addresses).map(plainAddress);
}
