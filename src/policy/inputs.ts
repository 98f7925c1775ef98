import type { FileSource } from "../model/source.js";
import type { Scratch } from "../process/scratch.js";

export interface PolicyRequest {
  /** The trusted commit, or the worktree with `--policy-from worktree`. */
  repository: FileSource;
  inputs: PolicyInputs;
  env: NodeJS.ProcessEnv;
  scratch: Scratch;
  /** Where local runs keep the org policy's commits. Default: the user's cache folder. */
  cacheDir?: string;
  /** The checkout, whose files the change controls. */
  workspaceRoot?: string;
  /** Where the machine's managed file is. Default: the platform's folder. No flag or variable reaches this. */
  machineFolder?: string;
}

/** What an entry point adds to the repository's own policy. */
export interface PolicyInputs {
  /** `owner/repo[@ref]` or a folder. It wins over `extends`. */
  orgPolicy?: string;
  orgPolicyToken?: string;
  inline?: string;
  managedFile?: string;
  /** A run on someone's own machine, which also reads their user layer. */
  local?: boolean;
  /** The change edits the running workflow, so it wrote these inputs itself: they may only tighten. */
  tightenOnly?: boolean;
  /** With `tightenOnly`: what the trusted copy of that workflow passes, which stays in force. */
  trusted?: { orgPolicy?: string; inline?: string };
  /** The policy is not merged yet, so its `extends` may reach only the job's own server and these repositories. */
  knownOrgs?: readonly string[];
  /** What rollout rules match on. `details` costs requests, so it is called only when a rule needs it. */
  repository?: {
    /** `owner/name`. */
    fullName: string;
    details?(): Promise<{ topics: string[]; properties: Record<string, string | string[] | null> }>;
  };
}
