import { memoize } from "../model/memoize.js";
import type { Check } from "../sdk/github.js";
import { ANNOTATION_CHECK } from "./annotation-check.js";
import { type GitHubClient, unlessStatus } from "./client.js";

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
    const isOwn = ({ context, status }: RawStatus): boolean =>
      status !== undefined && context.startsWith(`${this.own.workflowName} / `);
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
    // Runs are read first: one that is over by then cannot start a job that the second list misses.
    const runs = await this.#unlessAbsent(client.list<RawRun>("actions/runs", { head_sha: commit }, "workflow_runs"));
    const all = await this.#unlessAbsent(client.list<RawCheck>(`commits/${commit}/check-runs`, {}, "check_runs"));
    if (runs === undefined || all === undefined) return [];
    const suites = new Set(runs.map((run) => run.check_suite_id));
    const ofApps = all.filter(
      ({ check_suite, name }) => !suites.has(check_suite?.id ?? -1) && !name.startsWith(ANNOTATION_CHECK),
    );

    const ownWorkflow = runs.find(({ id }) => id === own.runId)?.workflow_id;
    const counts = (run: RawRun): boolean =>
      run.id === own.runId || (run.workflow_id !== ownWorkflow && TESTING_EVENTS.has(run.event));
    const latestRuns = latest(runs.filter(counts), ({ workflow_id, event }) => `${workflow_id} ${event}`);
    const ofRuns = latestRuns.map((run) =>
      this.#jobsOf(
        run,
        all.filter(
          ({ check_suite, name }) => check_suite?.id === run.check_suite_id && !name.startsWith(ANNOTATION_CHECK),
        ),
      ),
    );
    return [
      ...latest(ofApps, ({ app, name }) => `${app?.slug} ${name}`).map(checkOf),
      ...(await Promise.all(ofRuns)).flat(),
    ];
  }

  async #jobsOf(run: RawRun, checks: RawCheck[]): Promise<Check[]> {
    const isUnknown = (check: RawCheck): boolean => !PASSING.has(check.conclusion ?? "") && !this.#isGate.has(check.id);
    if (checks.some(isUnknown) || (run.id === this.own.runId && checks.some(({ id }) => !this.#isGate.has(id))))
      await this.#learn(run);
    const others = checks
      .filter(({ id }) => !this.#isGate.get(id))
      .map((check) => ({ ...checkOf(check), runId: run.id }));
    const whole = progressOf(run);
    // A run may be queued, between two jobs, or unable to start, and then no job shows it.
    const unseen =
      run.id !== this.own.runId &&
      others.length === checks.length &&
      whole.state !== "passed" &&
      !others.some(({ state }) => state === whole.state);
    const name = run.name ?? `Workflow run ${run.id}`;
    return unseen ? [...others, { name, ...whole, source: "github-actions", url: run.html_url }] : others;
  }

  async #learn({ id: runId }: RawRun): Promise<void> {
    const { own } = this;
    for (const job of await this.client.list<RawJob>(`actions/runs/${runId}/jobs`, {}, "jobs")) {
      const { id, name, steps = [], status, runner_name } = job;
      const isSelf =
        runId === own.runId && (name === own.key || (status === "in_progress" && runner_name === own.runnerName));
      const isGate = isSelf || steps.some((step) => /steergate/i.test(step.name));
      // A job that is still queued has no steps to tell by.
      if (isGate || steps.length > 0 || status === "completed") this.#isGate.set(id, isGate);
    }
  }

  /** Gitea, which has no GraphQL, has no check runs either. */
  #unlessAbsent<Item>(list: Promise<Item[]>): Promise<Item[] | undefined> {
    return unlessStatus(this.client.hasGraphql ? [] : [404], list);
  }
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
