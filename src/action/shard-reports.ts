import { readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import glob from "fast-glob";
import { GateError, problemOf } from "../model/errors.js";
import { errorReport, type Report } from "../model/report.js";
import { decode } from "../model/text.js";
import { parseShardReport } from "../run/shard-report.js";

const MAX_MEGABYTES = 128;

/** One that cannot be read becomes an error report, so that the other results still show. */
export function readReports(patterns: readonly string[], workspace: string): Report[] {
  const files = patterns.flatMap((pattern) => filesAt(pattern, workspace)).map((file) => realpathSync(file));
  return [...new Set(files)].sort().map((file) => {
    try {
      return readReport(file);
    } catch (thrown) {
      return errorReport([problemOf(thrown)]);
    }
  });
}

function filesAt(pattern: string, cwd: string): string[] {
  const path = resolve(cwd, pattern);
  const found = statSync(path, { throwIfNoEntry: false });
  if (found?.isFile()) return [path];
  if (found?.isDirectory()) return glob.sync("**/*.json", { cwd: path }).map((file) => join(path, file));
  const posixPattern = process.platform === "win32" ? pattern.replaceAll("\\", "/") : pattern;
  return glob.sync(posixPattern, { cwd, absolute: true, dot: true, followSymbolicLinks: false });
}

function readReport(file: string): Report {
  if (statSync(file).size <= MAX_MEGABYTES * 2 ** 20) return parseShardReport(decode(readFileSync(file)), file);
  const fix = "Report fewer findings, as with `findings: new`, or use more shards.";
  throw new GateError("bad-shard-report", `${file} is larger than ${MAX_MEGABYTES} MB.`, fix);
}
