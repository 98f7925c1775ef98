import { type Call, found, limit, Refusal, type Routes } from "../route.js";
import type { CheckRun, RepositoryState } from "../state.js";

const CHECK = "/repos/{owner}/{repo}/check-runs/{check_run_id}";

const checkOf = ({ repo, params }: Call) => found(repo.checkRuns.find(({ id }) => id === params.check_run_id));

export const progressOf = ({ conclusion }: { conclusion?: string }) => ({
  status: conclusion ? "completed" : "in_progress",
  conclusion: conclusion ?? null,
});

export function checkUrl({ fullName }: RepositoryState, { id, runId }: CheckRun, serverUrl: string) {
  return `${serverUrl}/${fullName}/${runId === undefined ? `runs/${id}` : `actions/runs/${runId}/job/${id}`}`;
}

const suiteOf = (check: CheckRun) => check.runId ?? check.app.length;

const asCheck = ({ repo, serverUrl }: Call, check: CheckRun) => ({
  id: check.id,
  name: check.name,
  head_sha: check.sha,
  external_id: check.externalId ?? "",
  ...progressOf(check),
  app: { slug: check.app },
  check_suite: { id: suiteOf(check) },
  html_url: checkUrl(repo, check, serverUrl),
  details_url: checkUrl(repo, check, serverUrl),
  output: { title: check.title ?? null, summary: check.summary ?? null, annotations_count: check.annotations.length },
});

/** Annotations are appended, as GitHub appends them. */
function update(check: CheckRun, { conclusion, output = {} }: Call["body"]) {
  const { title, summary, text = "", annotations = [] } = output;
  limit(Buffer.byteLength(summary ?? "") <= 65_535 && Buffer.byteLength(text) <= 65_535, "summary is too long");
  for (const annotation of annotations) {
    const { start_line, end_line, start_column, end_column } = annotation;
    limit(start_line >= 1 && end_line >= start_line, "An annotation's lines are out of order");
    limit(start_line === end_line || (start_column ?? end_column) === undefined, "Columns need a single line");
    limit(annotation.message !== "" && Buffer.byteLength(annotation.message) <= 65_536, "message is empty or too long");
    limit((annotation.title ?? "").length <= 255, "title is too long");
  }
  check.annotations.push(...annotations);
  return Object.assign(check, conclusion && { conclusion }, title && { title, summary });
}

export const CHECK_ROUTES: Routes = {
  "POST /repos/{owner}/{repo}/check-runs": {
    scopes: ["checks"],
    serve(call) {
      const { login } = call.token;
      if (!login.endsWith("[bot]")) throw new Refusal(403, "You must authenticate via a GitHub App.");
      const { name, head_sha: sha, external_id: externalId } = call.body;
      const check = { id: call.repo.nextId(), name, sha, externalId, app: login.slice(0, -5), annotations: [] };
      return asCheck(call, call.repo.addCheck(update(check, call.body)));
    },
  },
  [`GET ${CHECK}`]: { scopes: ["checks"], serve: (call) => asCheck(call, checkOf(call)) },
  [`PATCH ${CHECK}`]: { scopes: ["checks"], serve: (call) => asCheck(call, update(checkOf(call), call.body)) },
  [`GET ${CHECK}/annotations`]: { scopes: ["checks"], serve: (call) => call.page(checkOf(call).annotations) },
  "GET /repos/{owner}/{repo}/commits/{ref}/check-runs": {
    scopes: ["checks"],
    serve(call) {
      const { ref, filter = "latest", check_name } = call.params;
      const all = call.repo.checkRuns.filter(({ sha, name }) => sha === ref && name === (check_name ?? name));
      // "Latest" is per suite: a second workflow run on the same commit does not hide the first one's jobs.
      const latest = new Map(all.map((check) => [`${suiteOf(check)} ${check.name}`, check]));
      const checks = (filter === "all" ? all : [...latest.values()]).reverse();
      return { total_count: checks.length, check_runs: call.page(checks).map((check) => asCheck(call, check)) };
    },
  },
  "GET /repos/{owner}/{repo}/commits/{ref}/status": {
    scopes: ["statuses"],
    serve({ repo, params, page }) {
      const onCommit = repo.statuses.filter(({ sha }) => sha === params.ref);
      const latest = [...new Map(onCommit.map((status) => [status.context, status])).values()];
      const statuses = page(latest).map(({ sha, url, ...status }) => ({ ...status, target_url: url ?? null }));
      return { sha: params.ref, total_count: latest.length, statuses };
    },
  },
  "POST /repos/{owner}/{repo}/statuses/{sha}": {
    scopes: ["statuses"],
    serve({ repo, params, body: { state, context = "default", description, target_url } }) {
      limit((description ?? "").length <= 140, "description is too long (maximum is 140 characters)");
      repo.statuses.push({ sha: params.sha, state, context, description, url: target_url });
      return { state, context };
    },
  },
};
