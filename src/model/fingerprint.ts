import type { Change } from "./change.js";
import { digest } from "./digest.js";
import type { Finding, Side } from "./finding.js";
import { splitLines } from "./text.js";
import { steady } from "./volatile.js";

const VERSION = "v1";

export type FingerprintSource = Pick<Change, "files" | "read">;

/** Runners print timings with no unit, too. */
const DECIMAL = /\b\d+\.\d+\b/g;

/** Stands for a result that has no findings. */
export function resultFingerprint(id: string, summary: string, details = ""): string {
  return `${VERSION}-${digest([id, steady(`${summary}\n${details}`).replace(DECIMAL, "")])}`;
}

/**
 * One fingerprint for each finding, bound to the content that it flags and not to where that stands:
 * the flagged lines, or the whole file when it names no line. Equal findings are told apart by their order.
 */
export async function fingerprints(
  id: string,
  findings: readonly Finding[],
  source: FingerprintSource,
): Promise<string[]> {
  if (findings.length === 0) return [];
  const objectIds = new Map(source.files.map((file) => [file.path, file.objectId]));
  const lines = await flaggedFiles(findings, source);
  const seen = new Map<string, number>();
  // A linter may flag one line of a minified bundle thousands of times.
  const hashed = new Map<string, string>();
  const flagged = (file: string, line: number, endLine: number): string => {
    const key = `${line}-${endLine}:${file}`;
    const rows = (): string[] => lines.get(file)?.slice(line - 1, endLine) ?? [];
    const hash = hashed.get(key) ?? digest(rows().map((text) => text.trim()));
    hashed.set(key, hash);
    return hash;
  };
  return findings.map(({ path, side = "head", line, endLine, rule, test, message }) => {
    const content = line === undefined ? objectIds.get(path ?? "") : flagged(`${side}:${path}`, line, endLine ?? line);
    // A failing test is known by its name, whatever it says this time.
    const hash = digest([id, rule, path, steady(test ?? message), content]);
    const occurrence = (seen.get(hash) ?? 0) + 1;
    seen.set(hash, occurrence);
    return occurrence === 1 ? `${VERSION}-${hash}` : `${VERSION}-${hash}-${occurrence}`;
  });
}

async function flaggedFiles(findings: readonly Finding[], source: FingerprintSource): Promise<Map<string, string[]>> {
  const wanted = new Map<string, [Side, string]>();
  for (const { path, line, side = "head" } of findings) {
    if (path !== undefined && line !== undefined) wanted.set(`${side}:${path}`, [side, path]);
  }
  const reads = [...wanted].map(
    async ([key, [side, path]]): Promise<[string, string[]]> => [
      key,
      splitLines((await source.read(side, path)) ?? ""),
    ],
  );
  return new Map(await Promise.all(reads));
}
