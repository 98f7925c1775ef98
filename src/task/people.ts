import { sameLogin } from "../model/agents.js";
import { type Account, type Forge, ForgeError, type PullRequest } from "../model/forge.js";
import type { LoopSettings } from "../policy/sections/loop.js";
import { isAgentAccount } from "./authorship.js";

export interface Deciding {
  forge: Forge;
  pull: PullRequest;
  settings: LoopSettings;
}

export function isPerson({ agents }: LoopSettings, account: Account): boolean {
  return !account.bot && !isAgentAccount(agents, account);
}

/** Why this account may not decide on the pull request, if it may not. */
export async function refusalOf(
  { forge, pull, settings }: Deciding,
  account: Account,
  authorMay = settings.waivers.by === "writer",
): Promise<string | undefined> {
  if (!isPerson(settings, account)) return "agents and bots do not decide";
  if (!authorMay && sameLogin(account.login, pull.author.login)) {
    return "the author does not decide, unless the policy sets waivers.by to writer";
  }
  try {
    return (await forge.canWrite(account.login)) ? undefined : "it takes write access";
  } catch (thrown) {
    // As an error, any passer-by's comment would block the pull request for good.
    if (thrown instanceof ForgeError && thrown.status === 403)
      return "the gate's token may not ask who has write access";
    throw thrown;
  }
}

/** Whose standing approval is of this very head. */
export async function approverOf(deciding: Deciding, head: string): Promise<string | undefined> {
  const reviews = await deciding.forge.reviews(deciding.pull.number);
  const decisions = reviews.filter(({ state }) => state !== "commented");
  const latest = new Map(decisions.map((review) => [review.author.login, review]));
  for (const { author, state, commit } of latest.values()) {
    if (state === "approved" && commit === head && (await refusalOf(deciding, author)) === undefined)
      return author.login;
  }
  return undefined;
}
