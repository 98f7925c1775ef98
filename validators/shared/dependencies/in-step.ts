import { posix } from "node:path";
import {
  type Change,
  type ChangedFile,
  type Finding,
  LOCKFILE_MANIFESTS,
  lazy,
  memoize,
  type Side,
} from "../../../src/sdk/builtin.js";
import { lineOfWords } from "../documents/lines.js";
import type { Quote } from "../documents/quote.js";
import { entriesOf, valueAt, without } from "../documents/values.js";
import { type Lock, MIRRORS_MANIFEST, readLock } from "./locks.js";
import { differing, type Manifest, type ManifestChange, manifestOf, onlyIn } from "./manifests.js";

const ADVICE =
  "Run the package manager's install or lock command and commit the result. Do not edit the lockfile by hand.";

/** Compares manifests with the lockfiles that cover them. What was out of step before the change is not reported. */
export class StepJudge {
  readonly #read: Record<Side, (path: string) => Promise<string | undefined>>;

  readonly #paths = lazy(async () => new Set(await this.change.list("head")));

  constructor(
    readonly change: Change,
    readonly quote: Quote,
  ) {
    this.#read = {
      base: memoize((path) => change.read("base", path)),
      head: memoize((path) => change.read("head", path)),
    };
  }

  async findings(manifests: readonly ManifestChange[], lockfiles: readonly ChangedFile[]): Promise<Finding[]> {
    const changed = manifests.filter(({ base, head }) => !head.fault && differing(base, head).length > 0);
    const findings: Finding[] = [];
    for (const manifest of changed) findings.push(...(await this.#ofManifest(manifest)));
    for (const file of lockfiles) {
      const path = posix.join(posix.dirname(file.path), LOCKFILE_MANIFESTS.get(posix.basename(file.path)) ?? "");
      if (file.status === "deleted") findings.push(...(await this.#ofDeletion(file, path)));
      else if (file.status === "modified" && !changed.some((manifest) => manifest.path === path)) {
        const head = await manifestOf(path, await this.#read.head(path));
        if (head && !head.fault) findings.push(...((await this.#compare({ path, base: head, head }, file.path)) ?? []));
      }
    }
    return findings;
  }

  /** The lockfiles for this kind of manifest, in its folder and above. */
  async #lockfilesOf(path: string, folder = posix.dirname(path)): Promise<string[]> {
    const names = [...LOCKFILE_MANIFESTS].filter(([, manifest]) => manifest === posix.basename(path));
    const paths = names.map(([name]) => posix.join(folder, name));
    const all = await this.#paths();
    const found = paths.filter((lockfile) => all.has(lockfile));
    return folder === "." ? found : [...found, ...(await this.#lockfilesOf(path, posix.dirname(folder)))];
  }

  /** Where several lockfiles cover a manifest, often only one is kept up. */
  async #ofManifest(manifest: ManifestChange): Promise<Finding[]> {
    const each = await Promise.all(
      (await this.#lockfilesOf(manifest.path)).map((lockfile) => this.#compare(manifest, lockfile)),
    );
    const covering = each.filter((findings) => findings !== undefined);
    return covering.every((findings) => findings.length > 0) ? (covering.at(-1) ?? []) : [];
  }

  async #ofDeletion(file: ChangedFile, manifestPath: string): Promise<Finding[]> {
    const manifest = await manifestOf(manifestPath, await this.#read.head(manifestPath));
    if (!manifest?.declared.length || (await this.#lockfilesOf(manifestPath)).length > 0) return [];
    const message =
      "This lockfile is deleted while its manifest stays, so versions are no longer pinned. Restore it and update it with the package manager.";
    return [{ path: file.path, rule: "lockfile-removed", message }];
  }

  /** The edited declarations that an untouched lockfile misses. A manifest may catch up with its lockfile. */
  #unrecorded({ path, base, head }: ManifestChange, lock: Lock): string[] {
    const added = onlyIn(head, base);
    // Bundler records a gemspec's development dependencies as it does a Gemfile's.
    const gemspecs = path.endsWith("Gemfile") ? this.change.files.filter((file) => file.path.endsWith(".gemspec")) : [];
    const removed = onlyIn(base, head).filter(
      ({ name }) => !added.some((one) => one.name === name) && !gemspecs.some((file) => file.mayContain(name)),
    );
    return [
      ...added.filter((one) => !one.conditional && !lock.copies?.(one)),
      ...removed.filter((one) => lock.copies?.(one) ?? lock.has(one)),
    ].map(({ name }) => name);
  }

  /** Undefined when the lockfile does not cover the manifest. */
  async #compare({ path, base, head }: ManifestChange, lockfile: string): Promise<Finding[] | undefined> {
    const name = posix.basename(lockfile);
    const folder = posix.relative(`/${posix.dirname(lockfile)}`, `/${posix.dirname(path)}`);
    const lockOf = async (side: Side, manifest: Manifest | undefined): Promise<Lock | undefined> => {
      const text = await this.#read[side](lockfile);
      return text === undefined || manifest === undefined ? undefined : readLock(name, text, folder, manifest.value);
    };
    const lock = await lockOf("head", head);
    if (lock === undefined) return undefined;
    let apart = disagreements(head, lock);
    if (apart.length > 0) {
      const oldLock = await lockOf("base", base);
      if (base && oldLock) apart = without(apart, disagreements(base, oldLock));
    }
    if (
      apart.length === 0 &&
      MIRRORS_MANIFEST.test(name) &&
      (await this.#read.base(lockfile)) === (await this.#read.head(lockfile))
    ) {
      apart = this.#unrecorded({ path, base, head }, lock);
    }
    if (apart.length === 0) return [];
    const names = [...new Set(apart)];
    const message = `This manifest and ${this.quote(lockfile)} disagree about ${this.quote(...names)}. ${ADVICE}`;
    return [{ path, line: lineOfWords(head.text, names.slice(0, 1)), rule: "out-of-step", message }];
  }
}

function disagreements({ declared, value }: Manifest, lock: Lock): string[] {
  // Package managers install peers unasked, and record them with the rest.
  const peers = entriesOf(valueAt(value, "peerDependencies")).map(([name]) => name);
  const locked = declared.filter((one) => one.conditional || lock.has(one)).map(({ name }) => name);
  const names = declared.map(({ name }) => name);
  return [...without(names, [...locked, ...peers]), ...without(lock.direct ?? [], [...names, ...peers])];
}
