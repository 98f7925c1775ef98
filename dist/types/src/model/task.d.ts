export type Author = "agent" | "human";
export interface PullRequestFacts {
    number: number;
    title: string;
    body: string;
    author: string;
    labels: string[];
    baseRef: string;
    headRef: string;
    draft: boolean;
    /** The issues that it closes, as `owner/repo#N`. */
    closes: string[];
}
/** A person's acceptance of particular findings. It lapses with their fingerprints. */
export interface Waiver {
    id: string;
    fingerprints: string[];
    by: string;
    reason: string;
}
/** What this change was asked to do, and what people have accepted about it. */
export interface Task {
    id: string;
    author: Author;
    /** The name of the agent's profile. */
    agent?: string;
    /** That one, and every agent that its account, branch or commits show. */
    involvedAgents?: string[];
    /** Requested ids, as typed. */
    validators: string[];
    /** Globs, folders or names from the policy's `scopes`: the change may write in their union. */
    scope: string[];
    /** Further scopes, set by someone who may only narrow: the change must be inside each of them too. */
    scopeLimits?: string[][];
    waivers?: Waiver[];
    /** Whose review of this head accepts the `review` findings. */
    approvedBy?: string;
    pullRequest?: PullRequestFacts;
    /** Free-form data from a task source. */
    config?: Record<string, unknown>;
}
/** The agents whose profiles and lists bind a task. An agent that has no profile is `undefined`. */
export declare function agentsOf({ author, agent, involvedAgents }: Task): (string | undefined)[];
