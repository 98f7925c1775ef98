import { type ChangedFile, type Finding, lazy, lineFinder } from "../../../src/sdk/builtin.js";
import type { Quote } from "../documents/quote.js";
import { plainAddress } from "./addresses.js";
import { type Entry, entriesIn, layoutOf } from "./entries.js";

const RUNS_SCRIPT = /"hasInstallScript"\s*:\s*true|requiresBuild: true/;
/** The watcher that most JavaScript tools bring along on macOS. */
const HARMLESS_SCRIPT = "fsevents";
/** Cargo names its default registry so, whichever mirror it downloads from. */
const CARGO_DEFAULT = 'source = "registry+https://github.com/rust-lang/crates.io-index"';
/** Where packages are downloaded from, as against their home pages and sponsors. */
const DOWNLOAD =
  /(?:resolved"?\s*:? *"|tarball: |remote: |source = "(?:registry|sparse)\+|(?:registry|url) = "|__archiveUrl=)(https?)(?::\/\/|%3A%2F%2F)(?:[^\s/@"]*@)?([\w.-]+(?::\d+)?)/g;
/** A repository that is cloned may as well be downloaded from its host. */
const CLONE = /(?:resolved"?\s*:? *"|repo: |remote: )(?:git[\w+]*:\/\/(?:git@)?|ssh:\/\/git@|git@)([\w.-]+)/g;
const FORGE = /^(http:\/\/)?(github\.com|gitlab\.com|bitbucket\.org)$/;

/** What a lockfile's own edits bring in. A new lockfile has nothing to be compared with. */
export async function lockfileFindings(
  file: ChangedFile,
  quote: Quote,
  configured: (hosts: readonly string[]) => Promise<string[]>,
): Promise<Finding[]> {
  if (file.status === "added" || file.status === "deleted") return [];
  const head = (await file.read("head")) ?? "";
  const base = lazy(async () => (await file.read("base")) ?? "");
  const findings: Finding[] = [];
  const report = (rule: string, found: readonly Omit<Entry, "body">[], say: (names: string) => string): void => {
    const names = new Set(found.map(({ name }) => name));
    if (found[0])
      findings.push({ path: file.path, line: lineFinder(head)(found[0].offset), rule, message: say(quote(...names)) });
  };

  const layout = layoutOf(file.path);
  if (layout) {
    /** The head's entries that fit, less the packages that fitted before. With `had`, only those that matched it. */
    const newly = async (fits: (body: string) => boolean, had?: RegExp): Promise<Entry[]> => {
      const found = entriesIn(head, layout, fits);
      const names = new Set(found.map(({ name }) => name));
      const before = names.size === 0 ? [] : entriesIn(await base(), layout, (_, name) => names.has(name));
      const fitted = new Set(before.filter(({ body }) => fits(body)).map(({ name }) => name));
      const matched = new Set(before.filter(({ body }) => had?.test(body)).map(({ name }) => name));
      const neverHad = new Set(before.flatMap(({ body, place }) => (had && !had.test(body) ? (place ?? []) : [])));
      return found.filter(
        ({ name, place = "" }) => !fitted.has(name) && (!had || matched.has(name)) && !neverHad.has(place),
      );
    };
    const lacksHash = (body: string): boolean => !layout.hash.test(body) && !layout.unhashed?.test(body);
    report(
      "integrity-dropped",
      await newly(lacksHash, layout.hash),
      (names) =>
        `The integrity hash of ${names} is gone, so its download is no longer verified. Restore the file and update it with the package manager.`,
    );
    // Not only the diff: where one package replaces another, their mark is an unchanged line.
    if (RUNS_SCRIPT.test(head)) {
      const scripted = (await newly(runsScript)).filter(({ name }) => name !== HARMLESS_SCRIPT);
      const before = scripted.length > 0 ? await base() : "";
      report(
        "install-script",
        scripted.filter((entry) => !isOnlyMarked(entry, before, head)),
        (names) =>
          `Installing now runs a script of ${names}. Use a package without one, or ask a maintainer to accept it.`,
      );
    }
  }

  if (file.mayContain("http")) {
    const known = [...hostsIn(await base()).keys()];
    let hosts = [...hostsIn(head)]
      .filter(([name]) => !known.includes(name))
      .map(([name, offset]) => ({ name, offset }));
    if (hosts.length > 0) {
      const settings = await configured(known.filter((host) => !FORGE.test(host)));
      const usual = [...settings.flatMap(namesOf), ...[...(await base()).matchAll(CLONE)].map(([, host]) => host)];
      hosts = hosts.filter(({ name }) => !usual.includes(name));
    }
    report(
      "registry-changed",
      hosts,
      (names) =>
        `Packages now come from ${names}, which this lockfile did not use. Update it with the project's own registry settings, not your environment's.`,
    );
  }
  return findings;
}

/** Before version 9, pnpm marks every optional package as needing a build, since it has not fetched it. */
function runsScript(body: string): boolean {
  return RUNS_SCRIPT.test(body) && !(/^\s*optional: true/m.test(body) && /^\s*(cpu|os): /m.test(body));
}

/** pnpm's mark tells nothing of a download that was locked already, or of another package's optional dependency. */
function isOnlyMarked({ name, body }: Entry, base: string, head: string): boolean {
  const resolution = /^ {4}resolution: \{integrity: .*\}/m.exec(body)?.[0];
  if (resolution === undefined) return false;
  if (base.includes(resolution)) return true;
  const declarations = head.slice(0, head.indexOf("\npackages:"));
  return (
    /^ {4}optional: true/m.test(body) &&
    ![` ${name}:`, `'${name}':`, `npm:${name}@`].some((key) => declarations.includes(key))
  );
}

/** A host that was reached without TLS may be reached with it, but not the other way round. */
function namesOf(address: string): string[] {
  const [scheme, , given = ""] = plainAddress(address).split("/");
  const host = given.replace(/^codeload\.(?=github\.com$)/, "");
  return scheme === "http:" ? [host, `http://${host}`] : [host];
}

/** Each host, with where it first stands. */
function hostsIn(text: string): Map<string, number> {
  const addresses = new Map<string, number>();
  for (const { 1: scheme, 2: host, index } of text.matchAll(DOWNLOAD)) {
    const address = `${scheme}://${host}`;
    if (!addresses.has(address) && !text.startsWith(CARGO_DEFAULT, index)) addresses.set(address, index);
  }
  const hosts = new Map<string, number>();
  for (const [address, index] of addresses)
    for (const name of namesOf(address)) if (!hosts.has(name)) hosts.set(name, index);
  return hosts;
}
