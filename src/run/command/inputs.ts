import { createHash } from "node:crypto";
import { createReadStream, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { pipeline } from "node:stream/promises";
import { splitNul } from "../../git/command.js";
import type { Repository } from "../../git/repository.js";
import { pathMatcher } from "../../model/globs.js";
import type { Entry } from "../../policy/types.js";
import { folderOf } from "./shell-line.js";

const STREAMED_BYTES = 4 * 1024 ** 2;

/**
 * The files on disk that `inputs` names. Ignored ones count only for a glob that matches no other,
 * such as `dist/**`: elsewhere they are the command's own by-products.
 */
export async function inputFiles(entry: Entry, inputs: readonly string[], repository: Repository): Promise<string[]> {
  const { root } = repository.layout;
  const listed = splitNul(await repository.git(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]));
  const matches = pathMatcher(inputs);
  const matched = listed.filter(matches);
  const unmatched = inputs.filter((glob) => !glob.startsWith("!") && !listed.some(pathMatcher([glob])));
  // Submodules, nested repositories and links to folders.
  const folders = matched.filter((path) => statSync(join(root, path), { throwIfNoEntry: false })?.isDirectory());
  const others = unmatched.length + folders.length === 0 ? [] : await onDisk(root, unmatched, folders);

  const report = entry.reportFile === undefined ? [] : [posix.join(folderOf(entry), entry.reportFile)];
  const isReport = pathMatcher(report);
  return [...new Set([...matched, ...others.filter(matches)])].filter((path) => !isReport(path)).sort();
}

async function onDisk(root: string, globs: readonly string[], folders: readonly string[]): Promise<string[]> {
  const { default: fastGlob } = await import("fast-glob");
  const patterns = [...globs.map((glob) => glob.replace(/^(\.?\/)+/, "")), ...folders.map(fastGlob.escapePath)];
  const ignore = ["**/.git", ...(globs.some((glob) => glob.includes("node_modules")) ? [] : ["**/node_modules"])];
  const everyDepth = patterns.flatMap((pattern) => [pattern, posix.join(pattern, "**")]);
  return fastGlob(everyDepth, { cwd: root, ignore, dot: true, followSymbolicLinks: false, suppressErrors: true });
}

/** One hash of the files' names, contents and executable bits. */
export async function hashFiles(root: string, paths: readonly string[]): Promise<string> {
  const hash = createHash("sha256");
  for (const path of paths) {
    const file = join(root, path);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    hash.update(`${path}\0${stats.mode & 0o100}\0${stats.size}\0`);
    if (stats.size < STREAMED_BYTES) hash.update(readFileSync(file));
    else await pipeline(createReadStream(file), hash, { end: false });
  }
  return hash.digest("hex");
}
