import type { Change } from "./change.js";
import { digest } from "./digest.js";
import type { Finding, Side } from "./finding.js";
import { splitLines } from "./text.js";

const VERSION = "v1";

export type FingerprintSource = Pick<Change, "files" | "read">;

/** Timings, clocks, addresses and temporary folders, which differ between two runs of the same failure. */
const VOLATILE = /\b\d+(\.\d+)?\s?[mµnu]?s\b|\b\d+\.\d+\b|\b\d\d:\d\d:\d\d\b|\b0x[0-9a-f]+|[/\\](tmp|temp)[/\\]\S+/gi;

/** Stands for a result that has no findings. */
export function resultFingerprint(id: string, summary: string, details = ""): string {
  return `${VERSION}-${digest([id, `${summary}\n${details}`.replace(VOLATILE, "")])}`;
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
    // A failing test's message holds timings and addresses, which differ from run to run.
    const hash = digest([id, rule, path, test ?? message, content]);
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
