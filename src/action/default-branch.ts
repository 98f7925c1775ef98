import type { Gate } from "../gate.js";
import type { FileSource } from "../model/source.js";
import { filesOf, rulesFor } from "./rules.js";
import { clientFor, type Given, openStepGate } from "./step.js";

/** Opens the default branch's policy and plugins, with no change to judge. */
export async function withDefaultBranchGate<Value>(
  given: Given,
  use: (gate: Gate, files: FileSource) => Promise<Value>,
): Promise<Value> {
  const { job, tokens } = given;
  const { repository, origin } = await given.checkout;
  try {
    // A schedule's payload may not describe the repository.
    const branch =
      job.payload.repository?.default_branch ??
      (await clientFor(job, tokens.token).get<{ default_branch: string }>("")).default_branch;
    const [trusted = ""] = await origin.tips([branch]);
    await origin.fetchMissing([trusted]);
    const { policy } = await rulesFor(given, trusted);
    const range = { base: trusted, head: trusted, trusted };
    const gate = await openStepGate(given, { repository, range, policy, policyOnly: true });
    return await use(gate, filesOf(repository, trusted)).finally(gate.close);
  } finally {
    repository.close();
  }
}
