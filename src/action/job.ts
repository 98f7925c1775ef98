import { readFileSync } from "node:fs";
import type { RawUser } from "../github/payloads.js";
import { GateError, messageOf } from "../model/errors.js";
import { decode } from "../model/text.js";

/** The parts of the events' payloads that the Action reads. */
export interface Payload {
  action?: string;
  number?: number;
  sender?: RawUser;
  repository?: { default_branch?: string };
  pull_request?: { number: number; body?: string | null; head: { sha: string }; base?: { ref: string } };
  changes?: { body?: { from?: string | null } };
  merge_group?: { head_sha: string; head_ref: string; base_sha: string; base_ref: string };
  workflow_run?: { head_sha: string; path: string; html_url?: string; pull_requests?: ({ number: number } | null)[] };
  issue?: { number: number; pull_request?: object | null };
  label?: { name: string };
  ref?: string;
  before?: string;
  after?: string;
  commits?: { id: string; message: string; author?: { email?: string }; committer?: { email?: string } }[];
}

/** What the runner tells a step about its job. */
export interface Job {
  event: string;
  payload: Payload;
  /** `owner/name`. */
  repository: string;
  serverUrl: string;
  apiUrl: string;
  graphqlUrl?: string;
  workspace: string;
  /** The commit that the event is about: for a pull request, its test merge. */
  sha?: string;
  /** The job's key in its workflow. */
  key: string;
  runId: number;
  runUrl: string;
  runnerName: string;
  workflowName: string;
  /** Gitea's runner does not say which file is running. */
  workflow?: { repository: string; path: string };
}

const FIX = "Run the Action in a workflow. Anywhere else, use `steergate check`.";

export function readJob(env: NodeJS.ProcessEnv): Job {
  const required = (name: string): string => {
    const value = env[name];
    if (!value) throw new GateError("no-runner", `${name} is not set.`, FIX);
    return value;
  };
  const repository = required("GITHUB_REPOSITORY");
  const serverUrl = (env.GITHUB_SERVER_URL || "https://github.com").replace(/\/+$/, "");
  const [, source, path] = /^([^/]+\/[^/]+)\/(.+?\.ya?ml)@/.exec(env.GITHUB_WORKFLOW_REF ?? "") ?? [];
  return {
    event: required("GITHUB_EVENT_NAME"),
    payload: payloadAt(required("GITHUB_EVENT_PATH")),
    repository,
    serverUrl,
    apiUrl: required("GITHUB_API_URL"),
    graphqlUrl: env.GITHUB_GRAPHQL_URL || undefined,
    workspace: env.GITHUB_WORKSPACE || process.cwd(),
    sha: env.GITHUB_SHA || undefined,
    key: env.GITHUB_JOB ?? "",
    runId: Number(env.GITHUB_RUN_ID ?? 0),
    runUrl: `${serverUrl}/${repository}/actions${env.GITHUB_RUN_ID ? `/runs/${env.GITHUB_RUN_ID}` : ""}`,
    runnerName: env.RUNNER_NAME ?? "",
    workflowName: env.GITHUB_WORKFLOW ?? "",
    workflow: source && path ? { repository: source, path } : undefined,
  };
}

/** A part of the payload that the event always has. */
export function fromEvent<Value>(job: Job, name: string, value: Value | undefined): Value {
  if (value !== undefined && value !== null) return value;
  throw new GateError("bad-event", `The ${job.event} event has no ${name}.`, FIX);
}

/** Set for a workflow that a ruleset runs from another repository, which no change here can edit. */
export function foreignSource({ workflow, repository }: Job): string | undefined {
  return workflow?.repository.toLowerCase() === repository.toLowerCase() ? undefined : workflow?.repository;
}

function payloadAt(file: string): Payload {
  try {
    return JSON.parse(decode(readFileSync(file))) ?? {};
  } catch (thrown) {
    throw new GateError("bad-event", `The event in ${file} cannot be read: ${messageOf(thrown)}`, FIX);
  }
}
