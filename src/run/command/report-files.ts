import { type BigIntStats, realpathSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { GateError } from "../../model/errors.js";
import { decode } from "../../model/text.js";
import type { Format } from "../../policy/sections/command.js";
import { pathInside } from "../../process/path-inside.js";
import { MAX_OUTPUT_BYTES } from "../../process/run.js";

/** More than the tick of the clock that stamps files. */
const CLOCK_TICK_MS = 20;

/** By absolute path. */
export type ReportFiles = Map<string, BigIntStats>;

export async function findReports(pattern: string, cwd: string): Promise<ReportFiles> {
  const statOf = (path: string): BigIntStats | undefined => statSync(path, { bigint: true, throwIfNoEntry: false });
  const paths =
    /[*?[{]/.test(pattern) && !statOf(resolve(cwd, pattern)) ? await glob(pattern, cwd) : [resolve(cwd, pattern)];
  return new Map(
    paths.sort().flatMap((path): [string, BigIntStats][] => {
      const stats = statOf(path);
      return stats?.isFile() ? [[path, stats]] : [];
    }),
  );
}

async function glob(pattern: string, cwd: string): Promise<string[]> {
  const { default: fastGlob } = await import("fast-glob");
  const ignore = pattern.includes("node_modules") ? [] : ["**/node_modules/**", "**/.git/**"];
  return fastGlob(pattern, {
    cwd,
    ignore,
    absolute: true,
    dot: true,
    followSymbolicLinks: false,
    suppressErrors: true,
  });
}

/** Notes the reports that are already there, and gives a way to find those written since. No file is removed. */
export async function watchReports(
  pattern: string,
  cwd: string,
): Promise<() => Promise<{ fresh: ReportFiles; stale: boolean }>> {
  const before = await findReports(pattern, cwd);
  if ([...before.values()].some(({ ctimeMs }) => Date.now() - Number(ctimeMs) < CLOCK_TICK_MS)) {
    await setTimeout(CLOCK_TICK_MS);
  }
  return async () => {
    const after = [...(await findReports(pattern, cwd))];
    const fresh = after.filter(([path, now]) => {
      const old = before.get(path);
      return old?.ctimeNs !== now.ctimeNs || old.mtimeNs !== now.mtimeNs || old.ino !== now.ino;
    });
    return { fresh: new Map(fresh), stale: after.length > 0 };
  };
}

const EXTENSIONS: Partial<Record<Format, string>> = {
  junit: "xml",
  checkstyle: "xml",
  cobertura: "xml",
  eslint: "json",
  lcov: "info",
  text: "txt",
};

/** A path for `{report}` in an empty folder. A tool may make it a file, or a folder of reports. */
export function temporaryReport(
  folder: string,
  format: Format,
): { path: string; written(): Promise<{ fresh: ReportFiles; stale: boolean }> } {
  const extension = EXTENSIONS[format] ?? format;
  const path = join(folder, `report.${extension}`);
  return { path, written: async () => ({ fresh: await findReports(`**/*.${extension}`, folder), stale: false }) };
}

export async function readReports(files: ReportFiles, root: string): Promise<{ name: string; text: string }[]> {
  const bytes = [...files.values()].reduce((sum, { size }) => sum + Number(size), 0);
  if (bytes > MAX_OUTPUT_BYTES) {
    throw new GateError(
      "report-too-large",
      `The report has ${Math.ceil(bytes / 1024 ** 2)} MiB, and the limit is ${MAX_OUTPUT_BYTES / 1024 ** 2} MiB.`,
      "Leave source text and captured logs out of it, or split the command by folder.",
    );
  }
  const reports = [];
  for (const path of files.keys())
    reports.push({ name: pathInside(root, path) ?? basename(path), text: decode(await readFile(path)) });
  return reports;
}

/** With no command, the change's own files are read, and a committed link could point at any file of the machine. */
export function linksOutOf(root: string, files: ReportFiles): boolean {
  const inside = (path: string): boolean => pathInside(root, path) !== undefined;
  return [...files.keys()].some((path) => inside(resolve(path)) && !inside(realpathSync(path)));
}
