import { readText } from "../disk.js";
import type { Moment } from "../moment.js";
import { shown, targetsOf } from "../targets.js";

export interface ContextFile {
  text: string;
  absolute: string;
  shown: string;
}

/** A file that the policy names, as it is on disk now. */
export function contextFile(path: string, { worktree: { root }, env }: Moment): ContextFile | undefined {
  const [target] = targetsOf(path.replaceAll("\\", "/"), { root, cwd: root, env });
  const text = target && readText(target.absolute);
  if (target === undefined || text === undefined) return undefined;
  return { text: text.replaceAll("\r\n", "\n"), absolute: target.absolute, shown: shown(target) };
}
