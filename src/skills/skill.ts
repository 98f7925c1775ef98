import type { SkillDefinition } from "../sdk/plugin.js";

export interface SkillFile {
  /** From the skill's folder. */
  path: string;
  bytes: Buffer;
  executable: boolean;
}

/** Its body has its `@file` references filled in. */
export interface Skill extends SkillDefinition {
  /** Its file or plugin, for people. */
  origin: string;
  /** Frontmatter that is for the agent's host, such as `allowed-tools`. */
  frontmatter?: Record<string, unknown>;
  /** What lies beside its SKILL.md. */
  files?: readonly SkillFile[];
}

/** A name as hosts want it, from one as people write it: `Writing Tests` is `writing-tests`. */
export function skillName(typed: string): string {
  return typed
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean)
    .join("-");
}
