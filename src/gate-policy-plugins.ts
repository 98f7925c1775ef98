import { isDeepStrictEqual } from "node:util";
import type { PolicyFault } from "./gate-policy-faults.js";
import { type Change, pathsOf } from "./model/change.js";
import { messageOf, problemOf } from "./model/errors.js";
import { pathMatcher } from "./model/globs.js";
import { memoize } from "./model/memoize.js";
import { labelOf } from "./plugins/host.js";
import { fileNames } from "./policy/home.js";
import type { Policy } from "./policy/types.js";

const PLUGIN_FILE = /\.([cm]?[jt]s|json)$|(^|\/)plugins\/.*(?<!\.md)$/;
const POLICY_FILES = ["policy", "managed"].flatMap(fileNames).map((name) => `**/${name}`);

export interface PluginChanges {
  /** The labels of the plugins that the change takes out, or whose files it edits. */
  altered: string[];
  /** What shows without running them: a file that cannot be compiled, or an import that leads nowhere. */
  faults: PolicyFault[];
}

/** Nothing if the change adds, removes and edits no plugin. */
export async function pluginChanges(
  trusted: Policy,
  proposed: Policy,
  { files }: Change,
): Promise<PluginChanges | undefined> {
  const [isOwn, isPolicy] = [pathMatcher(trusted.facts.ownPaths), pathMatcher(POLICY_FILES)];
  const edited = files.flatMap(pathsOf).filter((path) => PLUGIN_FILE.test(path) && isOwn(path) && !isPolicy(path));
  const own = proposed.plugins.flatMap((ref) =>
    ref.kind === "file" && proposed.facts.ownPaths.includes(ref.path) ? ref : [],
  );
  const [before, after] = [trusted.plugins.map(labelOf), proposed.plugins.map(labelOf)];
  if (isDeepStrictEqual(before, after) && (own.length === 0 || edited.length === 0)) return undefined;

  const isEdited = (used: string): boolean =>
    edited.some((path) => used === "." || `${path}/`.startsWith(`${used.replace(/\/$/, "")}/`));
  const changes: PluginChanges = { altered: before.filter((label) => !after.includes(label)), faults: [] };
  const stager = memoize((await import("./plugins/modules/stage.js")).stagerFor);
  for (const { source, path, managed } of own) {
    try {
      const { imports = [], reads = [] } = await stager(source)(path);
      if ([path, ...imports, ...reads].some(isEdited)) changes.altered.push(path);
    } catch (thrown) {
      const place = /^.+?:\d+(?=: )/.exec(messageOf(thrown))?.[0] ?? path;
      changes.faults.push({ ...problemOf(thrown), place, shared: managed });
    }
  }
  return changes;
}
