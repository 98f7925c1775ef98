import * as z from "zod/mini";
import { type AgentProfile, BUILT_IN_AGENTS, DELIVERIES } from "../../model/agents.js";
import { duration, durationMs } from "../../model/duration.js";
import { type ToolPermissions, toolPermissions } from "./session.js";
import { setting } from "./setting.js";

const text = z.string().check(z.regex(/\S/, { error: "It must not be blank" }));
const texts = z.array(text);
const amount = z.number().check(z.nonnegative());
const whole = z.int().check(z.nonnegative());

const budget = z.strictObject({
  attempts: setting(whole, "How many steers may be sent."),
  cost: setting(amount, "How much they may cost, by `costPerAttempt`."),
});
export type Budget = z.infer<typeof budget>;

const budgets = z.strictObject({
  perPullRequest: setting(budget, "For one pull request."),
  perDay: setting(budget, "For the whole repository, in each UTC day."),
  perMonth: setting(budget, "For the whole repository, in each UTC month."),
});
export type Budgets = z.infer<typeof budgets>;

const automation = z.strictObject({
  maxValidationAttempts: setting(whole, "The most steers that one pull request gets. Default: 30."),
  maxStalledAttempts: setting(
    z.int().check(z.positive()),
    "Hands over after this many steers in a row brought no progress. Default: 3.",
  ),
  pickupTimeout: setting(duration, "How long an agent has to react to a steer. Default: `30m`."),
  costPerAttempt: setting(amount, "The estimated cost of one steer, in the unit of the budgets. Default: 1."),
  budgets: setting(budgets, "Hands over when one of these is spent. Default: none."),
  handoff: setting(
    z.strictObject({
      label: setting(text, "Put on the pull request. Default: `needs-human`."),
      reviewers: setting(texts, "Asked for a review: logins, or teams as `org/team`."),
    }),
    "What happens, besides a comment, when a person must take over.",
  ),
  identities: setting(texts, "Further accounts that the gate posts as, for jobs that do not hold their tokens."),
});

const profile = z.strictObject({
  logins: setting(texts, "The agent's own accounts. A pull request by one of them is steered."),
  branchPrefixes: setting(texts, "A pull request from such a branch is steered."),
  emails: setting(texts, "Endings of its commit and co-author addresses. They set levels and never cause a steer."),
  mention: setting(z.string(), "What a steer starts with, such as `@claude`."),
  delivery: setting(z.enum(DELIVERIES), "How a steer reaches it. Default: `comment`."),
  workflow: setting(text, "For `workflow_dispatch`: the file name of its workflow. Default: `agent.yml`."),
  eventType: setting(text, "For `repository_dispatch`: the event's type. Default: `steergate-steer`."),
  obeys: setting(z.enum(["steer-token", "token"]), "The input whose comments wake it. Default: `steer-token`."),
  tokenAdvice: setting(text, "Which account it listens to. Shown when a steer cannot be sent or is not picked up."),
  workEvents: setting(text, "The prefix of its timeline events, which end in `_started` and `_finished`."),
  retriesItself: setting(z.boolean(), "It reacts to a failed check unasked, so a steer waits for `pickupTimeout`."),
  maxAttempts: setting(whole, "A lower cap than `automation.maxValidationAttempts`, for this agent."),
  costPerAttempt: setting(amount, "Default: `automation.costPerAttempt`."),
  validators: setting(texts, "Requested for each of its changes, as by `validator:` labels."),
  preamble: setting(text, "Given to it at the start of each session and with each steer."),
  tools: setting(toolPermissions, "What the hooks let it call."),
});

const profileName = z
  .string()
  .check(z.regex(/^[a-z0-9][a-z0-9._-]*$/, { error: "An agent's name is lower case, such as my-agent" }));

export const loopShape = {
  automation: setting(automation, "When the loop stops steering, and what happens then."),
  waivers: setting(
    z.strictObject({
      by: setting(z.enum(["non-author", "writer"]), "`writer` lets authors decide on their own pull requests."),
    }),
    "Who may give `/steergate` commands. Default: anyone with write access but the author and the agent.",
  ),
  agents: setting(z.record(profileName, profile), "Agent profiles by name: new ones, or changes to the built-in ones."),
};

/** The numbers that a lower layer may only lower. */
export const CAP_PATHS: readonly string[] = [
  "automation.maxValidationAttempts",
  "automation.maxStalledAttempts",
  "agents.*.maxAttempts",
  "automation.budgets.*.attempts",
  "automation.budgets.*.cost",
];

export interface LoopSettings {
  automation: {
    maxValidationAttempts: number;
    maxStalledAttempts: number;
    pickupTimeoutMs: number;
    costPerAttempt: number;
    budgets: Budgets;
    handoff: { label: string; reviewers: string[] };
    identities: string[];
  };
  waivers: { by: "non-author" | "writer" };
  agents: Record<string, AgentProfile & { tools?: ToolPermissions }>;
}

type Written = z.infer<z.ZodMiniObject<typeof loopShape>>;

export function resolveLoop({ automation = {}, waivers = {}, agents = {} }: Written): LoopSettings {
  const costPerAttempt = automation.costPerAttempt ?? 1;
  // The policy's own profiles come first, so that they win when two recognise one pull request.
  const profiles = Object.keys({ ...agents, ...BUILT_IN_AGENTS }).map((name): LoopSettings["agents"][string] => ({
    name,
    logins: [],
    branchPrefixes: [],
    emails: [],
    mention: "",
    delivery: "comment",
    workflow: "agent.yml",
    eventType: "steergate-steer",
    obeys: "steer-token",
    tokenAdvice: "a token of an account that this agent listens to",
    retriesItself: false,
    costPerAttempt,
    validators: [],
    ...BUILT_IN_AGENTS[name],
    ...agents[name],
  }));
  return {
    automation: {
      maxValidationAttempts: automation.maxValidationAttempts ?? 30,
      maxStalledAttempts: automation.maxStalledAttempts ?? 3,
      pickupTimeoutMs: durationMs(automation.pickupTimeout ?? "30m"),
      costPerAttempt,
      budgets: automation.budgets ?? {},
      handoff: { label: "needs-human", reviewers: [], ...automation.handoff },
      identities: automation.identities ?? [],
    },
    waivers: { by: waivers.by ?? "non-author" },
    agents: Object.fromEntries(profiles.map((resolved) => [resolved.name, resolved])),
  };
}
