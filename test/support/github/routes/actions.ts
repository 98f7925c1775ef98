import { type Call, found, limit, Refusal, type Routes } from "../route.js";
import * as shape from "../shapes.js";
import type { CheckRun, Scope, WorkflowRun } from "../state.js";
import { checkUrl, progressOf } from "./checks.js";

const scopes: Scope[] = ["actions"];
const ACTIONS = "/repos/{owner}/{repo}/actions";

const runOf = ({ repo, params }: Call, id = params.run_id) => found(repo.workflowRuns.find((run) => run.id === id));
const jobOf = ({ repo, params }: Call) => found(repo.checkRuns.find(({ id, runId }) => runId && id === params.job_id));

const asRun = ({ repo, serverUrl }: Call, run: WorkflowRun) => ({
  id: run.id,
  name: run.name,
  path: run.path,
  workflow_id: shape.user(run.path).id,
  check_suite_id: run.id,
  event: run.event,
  head_sha: run.sha,
  head_branch: run.branch,
  run_attempt: run.attempt,
  ...progressOf(run),
  pull_requests: run.pulls.map((number) => ({ number })),
  html_url: `${serverUrl}/${repo.fullName}/actions/runs/${run.id}`,
});

const asJob = (call: Call, job: CheckRun) => ({
  id: job.id,
  run_id: job.runId,
  run_attempt: job.attempt ?? 1,
  name: job.name,
  head_sha: job.sha,
  ...progressOf(job),
  runner_name: job.runner ?? null,
  html_url: checkUrl(call.repo, job, call.serverUrl),
  steps: (job.steps ?? []).map((step, index) => ({
    name: step.name,
    number: index + 1,
    ...progressOf(step),
    started_at: step.startedAt,
    completed_at: step.completedAt,
  })),
});

function listRuns(call: Call) {
  const { head_sha, event, branch, workflow_id: workflow } = call.params;
  const runs = call.repo.workflowRuns
    .filter((run) => run.sha === (head_sha ?? run.sha) && run.event === (event ?? run.event))
    .filter((run) => run.branch === (branch ?? run.branch) && (!workflow || run.path.endsWith(`/${workflow}`)))
    .reverse();
  return { total_count: runs.length, workflow_runs: call.page(runs).map((run) => asRun(call, run)) };
}

/** Starts the next attempt, in which each of the chosen jobs is a new check run. */
function rerun(call: Call, run: WorkflowRun, chosen: (job: CheckRun) => boolean, record = {}) {
  if (!run.conclusion) throw new Refusal(403, "This workflow is already running");
  const jobs = call.repo.checkRuns.filter((job) => job.runId === run.id && job.attempt === run.attempt && chosen(job));
  run.attempt += 1;
  run.conclusion = undefined;
  for (const { name, sha } of jobs) call.repo.addCheck({ name, sha, runId: run.id });
  call.repo.reruns.push({ runId: run.id, ...record });
  return {};
}

export const ACTION_ROUTES: Routes = {
  [`GET ${ACTIONS}/runs`]: { scopes, serve: listRuns },
  [`GET ${ACTIONS}/workflows/{workflow_id}/runs`]: { scopes, serve: listRuns },
  [`GET ${ACTIONS}/runs/{run_id}`]: { scopes, serve: (call) => asRun(call, runOf(call)) },
  [`GET ${ACTIONS}/runs/{run_id}/jobs`]: {
    scopes,
    serve(call) {
      const all = call.repo.checkRuns.filter(({ runId }) => runId === runOf(call).id);
      const jobs = call.params.filter === "all" ? all : [...new Map(all.map((job) => [job.name, job])).values()];
      return { total_count: jobs.length, jobs: call.page(jobs).map((job) => asJob(call, job)) };
    },
  },
  [`GET ${ACTIONS}/jobs/{job_id}`]: { scopes, serve: (call) => asJob(call, jobOf(call)) },
  [`GET ${ACTIONS}/jobs/{job_id}/logs`]: {
    scopes,
    serve(call) {
      found(jobOf(call).log);
      const location = `${call.serverUrl}/_logs/${call.params.job_id}`;
      return new Response(null, { status: 302, headers: { location } });
    },
  },
  [`POST ${ACTIONS}/runs/{run_id}/rerun`]: { scopes, serve: (call) => rerun(call, runOf(call), () => true) },
  [`POST ${ACTIONS}/runs/{run_id}/rerun-failed-jobs`]: {
    scopes,
    serve: (call) => rerun(call, runOf(call), ({ conclusion }) => conclusion !== "success", { failedOnly: true }),
  },
  [`POST ${ACTIONS}/jobs/{job_id}/rerun`]: {
    scopes,
    serve(call) {
      const job = jobOf(call);
      return rerun(call, runOf(call, job.runId), (candidate) => candidate === job, { jobId: job.id });
    },
  },
  [`POST ${ACTIONS}/workflows/{workflow_id}/dispatches`]: {
    scopes,
    serve({ repo, token, params, body }) {
      limit(JSON.stringify(body.inputs ?? {}).length <= 65_535, "inputs are too large");
      repo.dispatches.push({ workflow: String(params.workflow_id), by: token.login, body });
    },
  },
  "POST /repos/{owner}/{repo}/dispatches": {
    scopes: ["contents"],
    serve({ repo, token, body }) {
      limit(Buffer.byteLength(JSON.stringify(body.client_payload ?? {})) < 65_536, "client_payload is too large");
      repo.dispatches.push({ by: token.login, body });
    },
  },
};
