import { digest } from "../model/digest.js";
import type { Account, Commit } from "../model/forge.js";
import type { FrozenSource, FrozenTask } from "../model/history.js";
import type { Notice } from "../model/report.js";
import type { PullRequestFacts, Task } from "../model/task.js";
import type { TaskContribution } from "../sdk/plugin.js";
import { agentsShown, isDependencyBot, owningAgent } from "./authorship.js";
import { closedByBody, distinctIssues } from "./closing.js";
import { scopesOf } from "./freeze.js";
import { taskOfLabels } from "./labels.js";
import { freezeLabels } from "./linked.js";
import { type Deciding, refusalOf } from "./people.js";

/** A plugin's way to a tracker. */
interface Source {
  id: string;
  read(pull: PullRequestFacts): Promise<TaskContribution>;
}

export interface TaskRequest extends Deciding {
  frozen?: FrozenTask;
  sources: readonly Source[];
  edit?: { by: Account; before: string; after: string };
  inputs?: Partial<Pick<Task, "validators" | "scope" | "scopeLimits">>;
}

export interface PullTask {
  task: Task;
  frozen: FrozenTask;
  /** The agent that gets the steers. A co-author trailer names none. */
  steered?: string;
  commits: Commit[];
  notices: Notice[];
}

/** A pull request's task: what was frozen, with all that has tightened it since and what maintainers changed. */
export async function readTask(request: TaskRequest): Promise<PullTask> {
  const { forge, pull, settings, frozen: before, edit, inputs = {} } = request;
  const { agents } = settings;
  const [commits, links] = await Promise.all([forge.commits(pull.number), forge.linkedIssues(pull.number)]);
  const linked = distinctIssues([...closedByBody(pull.body, forge), ...links]);

  const owner = owningAgent(agents, pull);
  const shown = agentsShown(agents, pull, commits);
  const detected = owner ?? before?.detected ?? shown[0];
  // An agent may hold the token of the person who opened its pull request.
  const mayBeAgent =
    detected ?? taskOfLabels([...pull.labels, ...(before?.labels ?? []).map(({ name }) => name)]).agent;
  const isMaintainer = async (account: Account): Promise<boolean> =>
    (await refusalOf(request, account, mayBeAgent ? undefined : true)) === undefined;

  const byMaintainer = before && edit && (await isMaintainer(edit.by)) ? edit : undefined;
  const closedBefore = new Set(closedByBody(byMaintainer?.before ?? "", forge));
  const closedAfter = new Set(closedByBody(byMaintainer?.after ?? "", forge));
  const { issues, labels, notices } = await freezeLabels(request, before, {
    linked,
    added: [...closedAfter].filter((ref) => !closedBefore.has(ref)),
    dropped: [...closedBefore].filter((ref) => !closedAfter.has(ref)),
    isMaintainer,
  });

  const labelled = taskOfLabels(labels.map(({ name }) => name));
  const chosen = labels.filter(({ on, trusted }) => trusted && on === `${forge.repository}#${pull.number}`);
  const human = isDependencyBot(pull.author);
  const steered = human ? undefined : (taskOfLabels(chosen.map(({ name }) => name)).agent ?? owner ?? labelled.agent);
  const agent = human ? undefined : (steered ?? detected);
  const involved = agent ? [...new Set([agent, detected ?? agent, ...shown])] : [];

  const { number, title, body, baseRef, headRef, draft } = pull;
  const facts = {
    number,
    title,
    body,
    baseRef,
    headRef,
    draft,
    author: pull.author.login,
    labels: pull.labels,
    closes: linked,
  };
  const sourced = await readSources(
    request.sources,
    facts,
    byMaintainer?.after === body ? {} : (before?.sources ?? {}),
  );
  const { scope, limits } = scopesOf(
    labels.filter(({ on }) => issues.find(({ ref }) => ref === on)?.setsScope ?? true),
  );
  const validators = [
    ...labelled.validators,
    ...sourced.all.flatMap((source) => source.validators),
    ...involved.flatMap((name) => agents[name]?.validators ?? []),
    ...(inputs.validators ?? []),
  ];
  const allLimits = [...limits, ...sourced.all.map((source) => source.scope), ...(inputs.scopeLimits ?? [])];
  const scopeLimits = [
    ...new Map(allLimits.filter(({ length }) => length).map((each) => [digest(each), each])).values(),
  ];

  const task: Task = {
    id: `${forge.repository}#${number}`,
    author: agent ? "agent" : "human",
    agent,
    involvedAgents: involved,
    validators: [...new Set(validators)].sort(),
    scope: [...new Set([...scope, ...(inputs.scope ?? [])])],
    scopeLimits,
    pullRequest: facts,
    config: sourced.config,
  };
  return { task, frozen: { issues, labels, detected, sources: sourced.frozen }, steered, commits, notices };
}

interface Sourced {
  frozen: Record<string, FrozenSource>;
  /** The frozen contributions and the live ones. */
  all: FrozenSource[];
  config?: Record<string, unknown>;
}

/** A source finds its ticket in the author's text. While that text is as first seen, the tracker has the last word. */
async function readSources(
  sources: readonly Source[],
  pull: PullRequestFacts,
  before: Readonly<Record<string, FrozenSource>>,
): Promise<Sourced> {
  const facts = digest([pull.title, pull.body, pull.headRef]);
  const sourced: Sourced = { frozen: {}, all: [] };
  for (const source of sources) {
    const { validators = [], scope = [], config } = await source.read(pull);
    const live = { validators, scope, facts };
    const earlier = before[source.id];
    const frozen = earlier && earlier.facts !== facts ? earlier : live;
    if (frozen.validators.length + frozen.scope.length > 0) sourced.frozen[source.id] = frozen;
    sourced.all.push(frozen, live);
    if (config) sourced.config = { ...sourced.config, ...config };
  }
  return sourced;
}
