import { withLocalUses } from "../model/protected.js";
import type { FileSource } from "../model/source.js";
import { decode } from "../model/text.js";

export const WORKFLOW_FOLDERS = [".github/workflows", ".gitea/workflows", ".forgejo/workflows"];

export async function workflowPaths(commit: FileSource): Promise<string[]> {
  const files = await Promise.all(WORKFLOW_FOLDERS.map((folder) => commit.list(folder)));
  return files.flatMap((listed) => listed.map(({ path }) => path)).filter((path) => /\.ya?ml$/.test(path));
}

export function workflowFiles(
  commit: Pick<FileSource, "read">,
  paths: readonly string[],
): Promise<Map<string, string>> {
  return withLocalUses(paths, (path) => commit.read(path).then((bytes) => bytes && decode(bytes)));
}
