import { sameLogin } from "../model/agents.js";
import type { Account, IssueRef, TimelineEvent } from "../model/forge.js";
import type { FrozenLabel } from "../model/history.js";
import { parseLabel } from "./labels.js";

/** The pull request, or an issue that it closes, as it is now. */
export interface Labelled {
  ref: IssueRef;
  labels: readonly string[];
  /** The task has no record of it yet. */
  firstSight: boolean;
  timeline(): Promise<TimelineEvent[]>;
  /** Whether a label that this account applied there may widen the task. */
  mayWiden(account: Account): Promise<boolean>;
  mayRemove(account: Account): Promise<boolean>;
}

export interface Reconciled {
  labels: FrozenLabel[];
  /** Those that were taken off by someone who may not loosen the task, and so still count. */
  kept: string[];
}

/** Brings the frozen labels of one issue or pull request up to date. Its timeline is read only when it matters. */
export async function reconcile(frozen: readonly FrozenLabel[], live: Labelled): Promise<Reconciled> {
  const lastActor = async (type: string, name: string): Promise<Account | undefined> =>
    (await live.timeline()).findLast((event) => event.type === type && event.label === name)?.actor;
  const reconciled: Reconciled = { labels: [], kept: [] };

  for (const name of live.labels) {
    const kind = parseLabel(name)?.kind;
    if (kind === undefined) continue;
    const label = frozen.find((each) => each.name === name) ?? {
      name,
      on: live.ref,
      trusted: false,
      late: !live.firstSight,
    };
    const actor = label.trusted || kind === "validator" ? undefined : await lastActor("labeled", name);
    reconciled.labels.push(
      actor ? { ...label, by: label.by ?? actor.login, trusted: await live.mayWiden(actor) } : label,
    );
  }

  for (const label of frozen.filter(({ name }) => !live.labels.includes(name))) {
    const [adder, remover] = [await lastActor("labeled", label.name), await lastActor("unlabeled", label.name)];
    const takenBack = label.late && adder && remover && sameLogin(adder.login, remover.login);
    if (takenBack || (remover && (await live.mayRemove(remover)))) continue;
    reconciled.labels.push(label);
    reconciled.kept.push(label.name);
  }
  return reconciled;
}

/** The union of the trusted `scope:` labels, and one limit for each account's other ones. */
export function scopesOf(labels: readonly FrozenLabel[]): { scope: string[]; limits: string[][] } {
  const scope = new Set<string>();
  const limits = new Map<string, Set<string>>();
  for (const { name, by, trusted, late } of labels) {
    const label = parseLabel(name);
    if (label?.kind !== "scope") continue;
    // Late labels are a limit of their own, or they would widen the same account's first ones.
    const key = `${by}:${late}`;
    if (trusted) scope.add(label.value);
    else limits.set(key, (limits.get(key) ?? new Set<string>()).add(label.value));
  }
  return { scope: [...scope].sort(), limits: [...limits.values()].map((limit) => [...limit].sort()).sort() };
}
