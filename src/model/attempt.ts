/** A test as it stood when it failed. */
export interface RememberedTest {
  path: string;
  name: string;
  bodyHash: string;
  /** One short hash for each assertion. */
  assertions: string[];
  /** The base had it too, so that its later absence from the base means an upstream deletion. */
  atBase: boolean;
}

export interface RememberedFailure {
  /** The validator that reported it. */
  id: string;
  /** Identifies the failure across attempts, even when the code around it was edited. */
  key: string;
  /** A few words for people. Text from the PR: escape it. */
  label: string;
  path?: string;
  /** Hash of the flagged line's code, to find it again beside a new suppression. */
  lineHash?: string;
  test?: RememberedTest;
}

/** Plain JSON of bounded size that needs no git object, so that it survives a force-push. Stored by users. */
export interface AttemptMemory {
  version: 1;
  failures: RememberedFailure[];
  /** How many there were, remembered or not. */
  total: number;
  /** Equal for two attempts that fail in the same way. */
  signature: string;
  /** Fingerprints of the suppressions and loosened settings that the attempt already had. */
  loosenings: string[];
}

export interface FailureOutcome {
  id: string;
  key: string;
  label: string;
  outcome: "fixed" | "still-failing" | "evaded";
}
