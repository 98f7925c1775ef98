import type { Change, Level, Side } from "../../../src/sdk/builtin.js";
import type { Quote } from "../documents/quote.js";
import type { KeyPath } from "../documents/values.js";

/** One tool's settings before and after the change. */
export interface Comparison {
  /** The config file's name. */
  name: string;
  folder: string;
  base: unknown;
  head: unknown;
  /** The head inherits settings that cannot be read here, so one that it lacks may still be in force. */
  inherits: boolean;
  /** The files below the config's folder, relative to it. */
  files(side: Side): Promise<readonly string[]>;
  change: Change;
  /** What the tool was told to leave out by other means, which the change removes. */
  ignoredElsewhere(): Promise<string[]>;
  quote: Quote;
}

export interface Loosening {
  rule: string;
  /** A sentence without its full stop. */
  what: string;
  /** Words that lead to the setting in the file. */
  at: KeyPath;
  /** `base` when the setting was removed. */
  side?: Side;
  level?: Level;
}

export type Setting = (comparison: Comparison) => Loosening[] | Promise<Loosening[]>;

export interface Tool {
  name: string;
  /** Deleting one tool's config is a migration when the change configures another for the same job. */
  job: "types" | "lint" | "test" | "build";
  /** The files that it looks for, in its own order, each with the keys that lead to its section. */
  files: Readonly<Record<string, KeyPath>>;
  /** Further configs, which it reads only when told to. */
  variants?: RegExp;
  /** A config in a subfolder takes over from the one above it. */
  cascades?: boolean;
  /** Whether the rules of configs in subfolders hold along with this one's. */
  readsNested?(path: string): boolean;
  /** A module's config builds on its parent's. */
  modular?: boolean;
  /** Whether a section inherits the settings of this one, which stands in a folder above it. */
  buildsOn?(section: unknown, other: unknown): boolean;
  /** The programs that may take over its job, as a pattern. */
  successors?: string;
  /** For a tool that runs without a config: whether the folder's files show that it was in use. */
  wasInUse?(read: (name: string) => Promise<string | undefined>, files: readonly string[]): Promise<boolean> | boolean;
  /** For a tool whose sections stand among other tools': its own, if there are any. */
  select?(section: unknown): unknown;
  /** Brings a section, in any of its spellings, to the one shape that `settings` name. */
  normalise?(section: unknown): unknown;
  /** The head's section without the exceptions that belong to a check which the change brings in. */
  withoutNewChecks?(base: unknown, head: unknown, change: Change): Promise<unknown>;
  /** The shared configs that a section builds on. */
  parents?(section: unknown): string[];
  settings: readonly Setting[];
}

/** `name.js`, `name.ts` and the like, each holding nothing but the tool's config. */
export function modules(name: string): Record<string, KeyPath> {
  return Object.fromEntries(["js", "mjs", "cjs", "ts", "mts", "cts"].map((extension) => [`${name}.${extension}`, []]));
}
