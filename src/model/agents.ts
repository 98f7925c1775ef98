export const DELIVERIES = ["comment", "repository_dispatch", "workflow_dispatch"] as const;

/** How to recognise an agent, how to address it and which token it obeys. The policy's `agents` describes each key. */
export interface AgentProfile {
  name: string;
  logins: string[];
  branchPrefixes: string[];
  emails: string[];
  mention: string;
  delivery: (typeof DELIVERIES)[number];
  workflow: string;
  eventType: string;
  obeys: "steer-token" | "token";
  tokenAdvice: string;
  workEvents?: string;
  retriesItself: boolean;
  maxAttempts?: number;
  costPerAttempt: number;
  validators: string[];
  preamble?: string;
}

export const BUILT_IN_AGENTS: Readonly<Record<string, Partial<AgentProfile>>> = {
  copilot: {
    logins: ["Copilot", "copilot-swe-agent[bot]"],
    branchPrefixes: ["copilot/"],
    emails: ["+Copilot@users.noreply.github.com"],
    mention: "@copilot",
    tokenAdvice: "a personal access token of a user with write access and a Copilot seat",
    workEvents: "copilot_work",
  },
  claude: {
    logins: ["claude[bot]", "anthropic-code-agent[bot]"],
    branchPrefixes: ["claude/"],
    emails: ["noreply@anthropic.com", "+Claude@users.noreply.github.com"],
    mention: "@claude",
    tokenAdvice: "a personal access token of a user with write access, or the token of an App listed in allowed_bots",
  },
  codex: {
    logins: ["chatgpt-codex-connector[bot]", "openai-code-agent[bot]"],
    branchPrefixes: ["codex/"],
    emails: ["noreply@openai.com", "codex@openai.com"],
    // "@codex review" would only review.
    mention: "@codex fix this.",
    tokenAdvice: "a personal access token of a user linked to Codex, with a Codex environment for this repository",
  },
  cursor: {
    logins: ["cursor[bot]"],
    branchPrefixes: ["cursor/"],
    emails: ["cursoragent@cursor.com"],
    mention: "@cursor",
    tokenAdvice: "a personal access token of a user linked to Cursor who may follow up on this agent",
    retriesItself: true,
  },
  devin: {
    logins: ["devin-ai-integration[bot]"],
    branchPrefixes: ["devin/"],
    // Devin reads every comment on a pull request that its session tracks.
    mention: "Devin:",
    tokenAdvice: "a personal access token, or the token of a bot that Devin's settings allow",
  },
  jules: {
    logins: ["google-labs-jules[bot]"],
    mention: "@jules",
    tokenAdvice: "a personal access token of the user who started the Jules task",
    retriesItself: true,
  },
  openhands: {
    logins: ["openhands-ai[bot]", "openhands-agent"],
    branchPrefixes: ["openhands/", "openhands-"],
    emails: ["openhands@all-hands.dev"],
    mention: "@openhands",
    tokenAdvice: "a personal access token of a user with write access and an OpenHands account",
  },
};

export function sameLogin(first: string, second: string): boolean {
  return first.toLowerCase() === second.toLowerCase();
}

export function ownsLogin(profile: AgentProfile, login: string): boolean {
  return profile.logins.some((own) => sameLogin(own, login));
}

export function ownsEmail({ emails, logins }: AgentProfile, email: string): boolean {
  const endings = [...emails, ...logins.map((login) => `+${login}@users.noreply.github.com`)];
  return endings.some((ending) => email.toLowerCase().endsWith(ending.toLowerCase()));
}
