import type { Repository } from "../git/repository.js";
import type { Change } from "../model/change.js";
import type { Redactor } from "../model/redact.js";
import type { PluginHost } from "../plugins/host.js";
import type { Policy } from "../policy/types.js";
import type { Scratch } from "../process/scratch.js";

/** What the adapters that execute something are given. One object for each run. */
export interface RunServices {
  repository: Repository;
  /** The whole change, not narrowed by an entry's `paths`. */
  change: Change;
  policy: Policy;
  plugins: PluginHost;
  /** The job's environment less its inputs, tokens and runner command files. */
  childEnv: Record<string, string>;
  scratch: Scratch;
  redact: Redactor;
  /** Absent when nothing may be cached. */
  cacheDir?: string;
}
