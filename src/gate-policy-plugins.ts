import { isDeepStrictEqual } from "node:util";
import type { PolicyFault } from "./gate-policy-faults.js";
import { pathsOf } from "./model/change.js";
import { messageOf, problemOf } from "./model/errors.js";
import { pathMatcher } from "./model/globs.js";
import { memoize } from "./model/memoize.js";
import type { FileSource } from "./model/source.js";
import { isInRepository, labelOf } from "./plugins/host.js";
import { fileNames } from "./policy/home.js";
import type { Policy } from "./policy/types.js";
import type { RunServices } from "./run/services.js";

const PLUGIN_FILE = /\.([cm]?[jt]s|json)$|(^|\/)plugins\/.*(?<!\.md)$/;
const POLICY_FILES = ["policy", "managed"].flatMap(fileNames).map((name) => `**/${name}`);

export interface PluginChanges {
  /** The labels of the plugins that the change takes out, or whose files it edits. */
  altered: string[];
  /** What shows without running them: a file that cannot be compiled, or an import that leads nowhere. */
  faults: PolicyFault[];
  /** It adds or edits a plugin. That is never started here, so what it defines cannot be known. */
  bringsCode?: boolean;
}

/** Nothing if the change adds, removes and edits no plugin. */
export async function pluginChanges(
  trusted: Policy,
  proposed: Policy,
  { change: { files }, plugins }: RunServices,
): Promise<PluginChanges | undefined> {
  const [isOwn, isPolicy] = [pathMatcher(trusted.facts.ownPaths), pathMatcher(POLICY_FILES)];
  const edited = files
    .flatMap(pathsOf)
    .filter((path) => plugins.files.includes(path) || (PLUGIN_FILE.test(path) && isOwn(path) && !isPolicy(path)));
  const own = proposed.plugins.filter(isInRepository);
  const [before, after] = [trusted.plugins.map(labelOf), proposed.plugins.map(labelOf)];
  if (isDeepStrictEqual(before, after) && (own.length === 0 || edited.length === 0)) return undefined;

  const isEdited = (used: string): boolean =>
    edited.some((path) => used === "." || `${path}/`.startsWith(`${used.replace(/\/$/, "")}/`));
  const changes: PluginChanges = { altered: before.filter((label) => !after.includes(label)), faults: [] };
  const { stagerFor } = await import("./plugins/modules/stage.js");
  const stager = memoize((source: FileSource) => stagerFor(source));
  for (const { source, path, managed } of own) {
    try {
      const { imports = [], reads = [], checkSyntax } = await stager(source)(path);
      const isAltered = [path, ...imports, ...reads].some(isEdited);
      if (isAltered || !before.includes(path)) await checkSyntax?.();
      // A file that it now imports is no longer a plugin of its own.
      if (isAltered) changes.altered.push(path, ...imports);
    } catch (thrown) {
      const place = /^.+?:\d+(?=: )/.exec(messageOf(thrown))?.[0] ?? path;
      changes.faults.push({ ...problemOf(thrown), place, shared: managed });
    }
  }
  changes.bringsCode = after.some((label) => !before.includes(label) || changes.altered.includes(label));
  return changes;
}
