import { type Problem, problemOf } from "./model/errors.js";
import { entryFor } from "./policy/entry.js";
import { placeText } from "./policy/errors.js";
import { normalId } from "./policy/schema.js";
import { COVERAGE_FORMATS, TEST_FORMATS } from "./policy/sections/command.js";
import { fits } from "./policy/tightening.js";
import { leavesOf } from "./policy/tree.js";
import type { Policy } from "./policy/types.js";
import type { CatalogItem, Registry } from "./run/registry.js";
import { checkSuite, suiteOf } from "./run/select.js";

/** A problem whose message starts with its place. */
export interface PolicyFault extends Problem {
  place: string;
  /** The validator that it concerns. */
  id?: string;
  /** It is for whoever manages the policy to mend, and not for a repository. */
  shared?: boolean;
}

/** What a policy that loads would still fail on when it is run, such as ids that nothing defines and refused options. */
export async function faultsOf(policy: Policy, registry: Registry): Promise<PolicyFault[]> {
  const listed = (await registry.catalog()).map(async (item) => {
    const { id, entry, problem } = item;
    const { place } = entry;
    if (place === undefined) return [];
    const at = { id, place, shared: entry.managed || entry.mayBeUndefined };
    if (problem) return { ...problem, ...at };
    try {
      if (entry.enabled) await checkRunnable(item, policy);
      return [];
    } catch (thrown) {
      const refusal = problemOf(thrown);
      return { ...refusal, message: `${place}: ${id}: ${refusal.message.replace(`${place}: `, "")}`, ...at };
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
        (thrown) => ({ ...problemOf(thrown), id, place, shared }),
      ),
    );
  return (await Promise.all([...listed, ...mentioned])).flat();
}

async function checkRunnable(
  { id, entry, origin, checkOptions, checkSetUp }: CatalogItem,
  policy: Policy,
): Promise<void> {
  await checkOptions?.(entry.options);
  await checkSetUp?.();
  checkSuite(entry, policy);
  // A plugin's option of that name could mean anything.
  const suite = origin === "built-in" ? suiteOf(entry) : undefined;
  if (suite === undefined) return;
  const formats = (entry.use ?? id) === "regression:diff-coverage" ? COVERAGE_FORMATS : TEST_FORMATS;
  (await import("./run/command/suites.js")).suiteNamed(suite, formats, policy);
}
