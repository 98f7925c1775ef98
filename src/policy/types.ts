import type { Level } from "../model/finding.js";
import type { Notice, PolicyStamp } from "../model/report.js";
import type { FileSource } from "../model/source.js";
import type { Author } from "../model/task.js";
import type { PolicyFacts } from "../sdk/validator.js";
import type { Restriction } from "./layer.js";
import type { CommandSettings } from "./sections/command.js";
import type { LoopSettings } from "./sections/loop.js";
import type { SessionSettings } from "./sections/session.js";
import type { LayerName, Tree } from "./tree.js";

/** A validator's settings once every layer is merged. */
export interface Entry extends CommandSettings {
  id: string;
  enabled: boolean;
  level: Record<Author, Level>;
  when: "always" | "requested" | "agent-authored";
  paths?: string[];
  needs: string[];
  timeoutMs?: number;
  options: Record<string, unknown>;
  use?: string;
  skill?: string;
  waivable: boolean;
  /** Sealed: it runs whatever is deselected, and only the org's own plugins and binaries may implement or wrap it. */
  managed: boolean;
  /** When managed: the rank of whoever sealed it. Code of a lower `authority` may neither implement nor wrap it. */
  authority?: number;
  /** One higher `authority` whose code may not either: that of --managed-file, over an org that `extends` names. */
  closedTo?: number;
  /** Only the change's own inputs define it. */
  addedByChange?: boolean;
  /** Policy that many repositories share turns it off or excepts it, so this one need not define it. */
  mayBeUndefined?: boolean;
  /** A rollout stage: what would block is shown as a warning. */
  reportOnly: boolean;
  /** `file:line` of the highest layer that mentions it, for messages. */
  place?: string;
}

export type PluginRef = {
  /** Named by the org or the machine, not by the repository. */
  managed: boolean;
  /** When managed: from 1, rising through `--managed-file`, the org and the machine. */
  authority?: number;
  layer?: LayerName;
  /** No policy names it: it lies in a `plugins` folder. */
  found?: boolean;
  place: string;
} & (FilePlugin | { kind: "npm"; name: string; version: string });

interface FilePlugin {
  kind: "file";
  source: FileSource;
  path: string;
  /** Its path, after its source's name unless it is in the repository. */
  label: string;
}

/** A folder of executables, or of skills. */
export interface SourceFolder {
  source: FileSource;
  path: string;
  managed: boolean;
  authority?: number;
}

export interface Policy extends LoopSettings, SessionSettings {
  /** The preset's entries and the listed ones, on or off. */
  entries: ReadonlyMap<string, Entry>;
  scopes: Record<string, string[]>;
  /** Named and discovered, in registration order. */
  plugins: PluginRef[];
  /** In lookup order. */
  validatorDirs: SourceFolder[];
  skillDirs: SourceFolder[];
  trustedBranches: string[];
  stamp: PolicyStamp;
  /** The org policy repositories that were fetched. */
  orgNames: string[];
  notices: Notice[];
  facts: PolicyFacts;
  /** The stage of the validators that have no entry. */
  reportOnly: boolean;
  /** Every layer's allow and block lists. */
  restrictions: Restriction[];
  /** Each value that some layer sets, with who set it. */
  settings: Tree;
  /** The files and folders on this machine that layers come from, or would if they existed. */
  diskInputs: string[];
}
