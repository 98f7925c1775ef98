import type { Entry, Policy } from "./types.js";

export function defaultEntry(id: string, reportOnly = false): Entry {
  const level = { agent: "fail", human: "fail" } as const;
  return {
    id,
    enabled: false,
    level,
    when: "always",
    needs: [],
    options: {},
    waivable: true,
    managed: false,
    reportOnly,
  };
}

/** The policy's entry, or the default one for an id that it does not list. */
export function entryFor(policy: Pick<Policy, "entries" | "reportOnly">, id: string): Entry {
  return policy.entries.get(id) ?? defaultEntry(id, policy.reportOnly);
}

/** The entry for an id that a label asks for. A change's own inputs have no say in what that one checks. */
export function requestedEntryFor(policy: Pick<Policy, "entries" | "reportOnly">, id: string): Entry {
  const entry = entryFor(policy, id);
  return entry.addedByChange ? defaultEntry(id, policy.reportOnly) : entry;
}
