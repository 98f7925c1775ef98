import type { Gate } from "../gate.js";
import { type EventRefs, eventRange } from "../git/event-range.js";
import type { Range } from "../git/range.js";
import { branchMatcher } from "../model/globs.js";
import type { Checkout } from "./checkout.js";
import { type Rules, rulesFor } from "./rules.js";
import { openStepGate, type Step } from "./step.js";
import type { Subject } from "./subject.js";

export interface Opened {
  gate: Gate;
  range: Range;
  rules: Rules;
}

/** Only the default branch's policy can say that another branch is trusted, so for such a branch it opens twice. */
export async function openFor(step: Step, { repository, origin }: Checkout, subject: Subject): Promise<Opened> {
  const open = async (refs: EventRefs, trustsTarget: boolean): Promise<Opened> => {
    const [range] = await Promise.all([
      eventRange(repository, origin, refs),
      // The policy's code loads while origin answers. Loading blocks, so it waits a moment for the question to be sent.
      repository.commit("HEAD").then(() => Promise.all([import("../gate-policy.js"), import("../policy/yaml.js")])),
    ]);
    const rules = await rulesFor(step, (trustsTarget && range.target?.tip) || range.trusted, range.head);
    return { range, rules, gate: await openStepGate(step, { repository, range, policy: rules.policy }) };
  };

  const first = await open(subject.refs, false);
  const refs = subject.onTrustedBranch ?? subject.refs;
  const mayDiffer = subject.onTrustedBranch || (first.range.target && first.rules.policy.tightenOnly);
  if (!mayDiffer || !branchMatcher(first.gate.policy.trustedBranches)(refs.targetBranch)) return first;
  await first.gate.close();
  return open(refs, true);
}
