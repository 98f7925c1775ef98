import { posix } from "node:path";
import type { Change } from "../../../src/sdk/builtin.js";
import { isSample } from "../documents/samples.js";
import { originOf, withSecured } from "./addresses.js";
import { type Declared, isRemote, overridesIn } from "./declared.js";
import { type Former, formersAt, type Manifest, type ManifestChange } from "./manifests.js";

/** Repositories that are not named on a dependency's own line: Bundler's blocks and further lines. */
const LOOSE = /^[ \t]*:?git(?:hub)?(?::| *=>)?[ (]*["']([^"'\n]+)/gm;

/** The dependencies and overrides that come from a repository or an address. */
export function remotesIn(manifest: Manifest | undefined): Declared[] {
  return [...(manifest?.declared ?? []), ...overridesIn(manifest?.value)].filter(isRemote);
}

function originsIn(formers: readonly Former[]): string[] {
  const specs = formers.flatMap(({ base }) => [
    ...remotesIn(base).map(({ spec }) => spec),
    ...[...(base?.text ?? "").matchAll(LOOSE)].map(([, address = ""]) => address),
  ]);
  return withSecured(specs.map(originOf));
}

/** The repositories and downloads that the project depended on, in the changed manifests or their like. */
export async function usualOrigins(
  change: Change,
  manifests: readonly ManifestChange[],
  deleted: readonly Former[],
): Promise<string[]> {
  const known = originsIn([...manifests, ...deleted]);
  const names = manifests
    .filter(({ head }) => remotesIn(head).some(({ spec }) => !known.includes(originOf(spec))))
    .map(({ path }) => posix.basename(path));
  if (names.length === 0) return known;
  const neighbours = (await change.list("base")).filter(
    (path) => names.includes(posix.basename(path)) && !isSample(path),
  );
  return [...known, ...originsIn(await formersAt(change, neighbours))];
}
