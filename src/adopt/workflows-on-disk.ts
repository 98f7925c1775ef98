import { existsSync } from "node:fs";
import { join } from "node:path";
import fastGlob from "fast-glob";
import { WORKFLOW_FOLDERS, workflowFiles } from "../action/workflow-files.js";
import type { FileSource } from "../model/source.js";

/** With the local actions that they use. As in a commit, a link that loops or leads nowhere is no file. */
export function workflowsOnDisk(root: string, source: FileSource): Promise<Map<string, string>> {
  const globs = WORKFLOW_FOLDERS.map((folder) => `${folder}/*.{yml,yaml}`);
  const paths = fastGlob.sync(globs, { cwd: root, dot: true, suppressErrors: true }).sort();
  return workflowFiles({ read: async (path) => (existsSync(join(root, path)) ? source.read(path) : undefined) }, paths);
}
