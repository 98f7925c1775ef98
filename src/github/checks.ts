import { memoize } from "../model/memoize.js";
import type { Check } from "../sdk/github.js";
import { ANNOTATION_CHECK } from "./annotation-check.js";
import { type GitHubClient, unlessStatus } from "./client.js";
import { isGitea } from "./gitea.js";

/** What tells the running job from the others. */
export interface OwnJob {
  runId: number;
  key: string;
  runnerName: string;
  workflowName: string;
}

interface Progress {
  status: string | null;
  conclusion: string | null;
}

interface RawCheck extends Progress {
  id: number;
  name: string;
  html_url: string | null;
  app: { slug?: string } | null;
  check_suite: { id: number } | null;
  output: { title: string | null };
}

interface RawRun extends Progress {
  id: number;
  name: string | null;
  event: string;
  workflow_id: number;
  check_suite_id?: number;
  html_url: string;
}

export interface RawJob extends Progress {
  id: number;
  name: string;
  runner_name: string | null;
  run_attempt?: number;
  steps?: (Progress & { name: string; started_at?: string | null; completed_at?: string | null })[];
}

interface RawStatus {
  context: string;
  state?: string;
  /** Gitea's name for `state`. */
  status?: string;
  description: string | null;
  target_url: string | null;
}

const PASSING = new Set(["success", "neutral", "skipped", "warning"]);
/** Other runs land on a commit too, such as an agent's session or a reply to a comment, but they do not test it. */
const TESTING_EVENTS = new Set(["push", "pull_request", "pull_request_target", "merge_group"]);
/** The runner's own name for a step that uses the Action, or a name that starts with the product's. */
const GATE_STEP = /^(Run \S*steergate\S*@|steergate\b)/i;
const RUN_URL = /\/actions\/runs\/(\d+)\//;
const NO_RUN = -1;

/** The checks of a commit, less those of any gate: two gates that waited for each other would never end. */
export class CheckReader {
  readonly #isGate = new Map<number, boolean>();

  constructor(
    private readonly client: GitHubClient,
    private readonly own: OwnJob,
  ) {}

  async on(commit: string): Promise<Check[]> {
    const [statuses, checkRuns] = await Promise.all([this.#statuses(commit), this.#checkRuns(commit)]);
    return [...checkRuns, ...statuses].sort((first, second) => first.name.localeCompare(second.name, "en"));
  }

  /** GitHub takes one request for a run at a time, so all of its failed jobs start together. */
  async rerun({ runId }: Check): Promise<boolean> {
    return runId !== undefined && runId !== this.own.runId && this.#rerunFailed(runId);
  }

  readonly #rerunFailed = memoize(async (runId: number): Promise<boolean> => {
    const request = this.client.send("POST", `actions/runs/${runId}/rerun-failed-jobs`).then(() => true);
    return (await unlessStatus([403], request)) ?? false;
  });

  async #statuses(commit: string): Promise<Check[]> {
    const statuses = await this.client.list<RawStatus>(`commits/${commit}/status`, {}, "statuses");
    // Gitea reports each job as a status, named "workflow / job (event)".
    const isOwn = ({ context }: RawStatus): boolean =>
      isGitea(this.client) && context.startsWith(`${this.own.workflowName} / `);
    return statuses
      .filter((status) => !isOwn(status))
      .map(({ context, state, status, description, target_url }): Check => {
        const detail = state ?? status ?? "";
        const progress = progressOf({ status: detail, conclusion: detail === "pending" ? null : detail });
        return {
          name: context,
          ...progress,
          source: "status",
          url: target_url || undefined,
          description: description || undefined,
        };
      });
  }

  async #checkRuns(commit: string): Promise<Check[]> {
    const { client, own } = this;
    if (isGitea(client)) return [];
    // Runs are read first: one that is over by then cannot start a job that the second list misses.
    const runs = await client.list<RawRun>("actions/runs", { head_sha: commit }, "workflow_runs");
    const listed = await client.list<RawCheck>(`commits/${commit}/check-runs`, {}, "check_runs");
    const all = listed.filter(({ name }) => !name.startsWith(ANNOTATION_CHECK));
    // The list of runs can lag, and then only a job's address tells its run.
    const runIdOf = ({ check_suite, html_url }: RawCheck): number =>
      runs.find((run) => run.check_suite_id === (check_suite?.id ?? 0))?.id ??
      Number(RUN_URL.exec(html_url ?? "")?.[1] ?? NO_RUN);
    const inRun = (runId: number): RawCheck[] => all.filter((check) => runIdOf(check) === runId);

    const ownWorkflow = runs.find(({ id }) => id === own.runId)?.workflow_id;
    const others = runs.filter(({ workflow_id, event }) => workflow_id !== ownWorkflow && TESTING_EVENTS.has(event));
    const unlisted = new Set(
      all.map(runIdOf).filter((runId) => runId !== NO_RUN && !runs.some(({ id }) => id === runId)),
    );
    const jobs = await Promise.all([
      ...[...unlisted.add(own.runId)].map((runId) => this.#jobs(runId, inRun(runId))),
      ...latest(others, ({ workflow_id, event }) => `${workflow_id} ${event}`).map((run) =>
        this.#run(run, inRun(run.id)),
      ),
    ]);
    return [...latest(inRun(NO_RUN), ({ app, name }) => `${app?.slug} ${name}`).map(checkOf), ...jobs.flat()];
  }

  /** A run may be queued, between two jobs, or unable to start. No job shows that, so the run itself is listed. */
  async #run(run: RawRun, checks: RawCheck[]): Promise<Check[]> {
    const jobs = await this.#jobs(run.id, checks);
    const whole = progressOf(run);
    const holdsGate = jobs.length < checks.length;
    if (holdsGate || whole.state === "passed" || jobs.some(({ state }) => state === whole.state)) return jobs;
    return [
      ...jobs,
      { name: run.name ?? `Workflow run ${run.id}`, ...whole, source: "github-actions", url: run.html_url },
    ];
  }

  async #jobs(runId: number, checks: RawCheck[]): Promise<Check[]> {
    const matters = ({ id, conclusion }: RawCheck): boolean => !PASSING.has(conclusion ?? "") && !this.#isGate.has(id);
    const listed = checks.some(matters) ? await this.client.list<RawJob>(`actions/runs/${runId}/jobs`, {}, "jobs") : [];
    for (const job of listed) {
      const isGate = (runId === this.own.runId && isSelf(job, this.own)) || onlyGates(job);
      // A job that is still queued has no steps to tell by.
      if (isGate || job.steps?.length || job.status === "completed") this.#isGate.set(job.id, isGate);
    }
    return checks.filter(({ id }) => !this.#isGate.get(id)).map((check) => ({ ...checkOf(check), runId }));
  }
}

function isSelf({ name, status, runner_name }: RawJob, own: OwnJob): boolean {
  return name === own.key || (status === "in_progress" && runner_name === own.runnerName);
}

/** It runs the Action, and no other step of it has failed. */
function onlyGates({ steps = [] }: RawJob): boolean {
  const isGate = ({ name }: { name: string }): boolean => GATE_STEP.test(name);
  return steps.some(isGate) && steps.every((step) => step.conclusion !== "failure" || isGate(step));
}

function progressOf({ status, conclusion }: Progress): Pick<Check, "state" | "detail"> {
  if (conclusion === null) return { state: "pending", detail: status ?? "queued" };
  return { state: PASSING.has(conclusion) ? "passed" : "failed", detail: conclusion };
}

function checkOf(check: RawCheck): Check {
  const { id, name, app, html_url, output } = check;
  return {
    id,
    name,
    ...progressOf(check),
    source: app?.slug ?? "app",
    url: html_url ?? undefined,
    description: output.title ?? undefined,
  };
}

function latest<Item extends { id: number }>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return [
    ...new Map(items.toSorted((first, second) => first.id - second.id).map((item) => [keyOf(item), item])).values(),
  ];
}
