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
  /** What rollout rules match on. `details` costs requests, so it is called only when a rule needs it. */
  repository?: {
    /** `owner/name`. */
    fullName: string;
    details?(): Promise<{ topics: string[]; properties: Record<string, string | string[] | null> }>;
  };
}
