import type { CommandSettings } from "../../../policy/sections/command.js";
import type { Project } from "../project.js";

export type Step = { uses: string; with?: Record<string, string | number | boolean> } | { run: string };

/** `needs` holds names of the same project's commands, and `paths` start from its folder. */
export interface Command extends CommandSettings {
  name: string;
  needs?: string[];
  paths?: string[];
}

export interface Toolchain {
  /** Such as "pnpm". */
  tool: string;
  /** What a runner needs before the commands can run. */
  steps: Step[];
  commands: Command[];
}

export interface Stack {
  name: string;
  manifests: string[];
  detect(project: Project): Promise<Toolchain>;
}
