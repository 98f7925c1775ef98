import { type Problem, problemOf } from "./model/errors.js";
import { entryFor } from "./policy/entry.js";
import { placeText } from "./policy/errors.js";
import { normalId } from "./policy/schema.js";
import { fits } from "./policy/tightening.js";
import { leavesOf } from "./policy/tree.js";
import type { Policy } from "./policy/types.js";
import type { Registry } from "./run/registry.js";

/** A problem whose message starts with its place. */
export interface PolicyFault extends Problem {
  place: string;
  /** It is for whoever manages the policy to mend, and not for a repository. */
  shared?: boolean;
}

/** What a policy that loads would still fail on when it is run: ids that nothing defines, and refused options. */
export async function faultsOf(policy: Policy, registry: Registry): Promise<PolicyFault[]> {
  const listed = (await registry.catalog()).map(async ({ id, entry, problem, checkOptions }) => {
    const { place, enabled, options } = entry;
    if (place === undefined) return [];
    const at = { place, shared: entry.managed || entry.mayBeUndefined };
    if (problem) return { ...problem, ...at };
    try {
      if (enabled) await checkOptions?.(options);
      return [];
    } catch (thrown) {
      const refusal = problemOf(thrown);
      return { ...refusal, message: `${place}: ${id}: ${refusal.message}`, ...at };
    }
  });
  const mentioned = leavesOf(policy.settings)
    .filter(([path]) => fits(path, ["validators.*.needs", "agents.*.validators"]))
    .flatMap(([, { value, place, locked }]) =>
      (value as string[]).map((id) => ({ id: normalId(id), place: placeText(place), shared: locked })),
    )
    .filter(({ id }) => !policy.entries.has(id))
    .map(({ id, place, shared }) =>
      registry.checkKnown({ ...entryFor(policy, id), place }).then(
        () => [],
        (thrown) => ({ ...problemOf(thrown), place, shared }),
      ),
    );
  return (await Promise.all([...listed, ...mentioned])).flat();
}
