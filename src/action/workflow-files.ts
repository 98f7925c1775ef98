import { posix } from "node:path";
import type { FileSource } from "../model/source.js";
import { decode } from "../model/text.js";

const WORKFLOW_FOLDERS = [".github/workflows", ".gitea/workflows", ".forgejo/workflows"];
const LOCAL_USE = /\buses["']?\s*:\s*["']?\.\/([^\s"',}]*)/g;

export async function workflowPaths(commit: FileSource): Promise<string[]> {
  const files = await Promise.all(WORKFLOW_FOLDERS.map((folder) => commit.list(folder)));
  return files.flatMap((listed) => listed.map(({ path }) => path)).filter((path) => /\.ya?ml$/.test(path));
}

/** The text of these workflows, and of the repository's own actions and workflows that they use, by path. */
export async function workflowFiles(commit: FileSource, paths: readonly string[]): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  // A set's iterator also visits what is added on the way.
  const wanted = new Set(paths);
  for (const path of wanted) {
    const bytes = await commit.read(path);
    if (bytes === undefined) continue;
    const text = decode(bytes);
    files.set(path, text);
    for (const [, used = ""] of text.matchAll(LOCAL_USE)) {
      for (const name of /\.ya?ml$/.test(used) ? [""] : ["action.yml", "action.yaml"])
        wanted.add(posix.join(used, name));
    }
  }
  return files;
}
