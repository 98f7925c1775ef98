import { problemOf } from "../model/errors.js";
import type { PullRequest } from "../model/forge.js";
import { closedByBody, sameIssue } from "../task/closing.js";
import { parseLabel } from "../task/labels.js";
import { publishForFork } from "./fork.js";
import type { RefreshRequest, RefreshResult } from "./request.js";
import { type Session, sessionOf } from "./session.js";
import { tend } from "./tend.js";
import { readThread } from "./thread.js";

async function pullsOf({ forge, cause }: RefreshRequest): Promise<PullRequest[]> {
  if (cause.kind === "comment") return [await forge.pull(cause.pull)].filter(({ open }) => open);
  if (cause.kind === "issue-label" && !parseLabel(cause.label)) return [];
  const pulls = await forge.openPulls();
  return cause.kind === "workflow-run" ? pulls.filter(({ head }) => head === cause.head) : pulls;
}

async function refreshPull(session: Session, request: RefreshRequest): Promise<string[]> {
  const { cause, forge, workflows } = request;
  const { pull } = session;
  const thread = await readThread(session);
  if (cause.kind === "workflow-run" && pull.fork && cause.report) {
    return publishForFork(
      { ...session, workflow: cause.workflow, runUrl: cause.runUrl },
      request.gate,
      thread,
      cause.report,
    );
  }
  if (cause.kind !== "issue-label") return tend(session, thread, { workflows, patient: cause.kind === "comment" });

  const issue = `${forge.repository}#${cause.issue}`;
  const isIt = (ref: string): boolean => sameIssue(ref, issue);
  const known = [...(thread.history.task?.issues ?? []).map(({ ref }) => ref), ...closedByBody(pull.body, forge)];
  if (!known.some(isIt) && !(await forge.linkedIssues(pull.number)).some(isIt)) return [];
  return tend(session, thread, { workflows, patient: true, because: `the labels of ${issue} changed` });
}

/**
 * Acts on what cannot satisfy a required check by itself: re-runs the gate where its verdict is out of date,
 * publishes for forks, and hands off steers that got no answer. One pull request's trouble does not stop the others.
 */
export async function refresh(request: RefreshRequest): Promise<RefreshResult> {
  const { forge, steerForge, name, clock, gate } = request;
  const result: RefreshResult = { done: [], warnings: [] };
  const failed = (prefix: string, thrown: unknown): [] => {
    const { message, fix } = problemOf(thrown);
    result.warnings.push(gate.redact(`${prefix}${message} ${fix}`));
    return [];
  };
  for (const pull of await pullsOf(request).catch((thrown) => failed("", thrown))) {
    const prefix = `Pull request ${pull.number}: `;
    const session = sessionOf({ forge, steerForge, name, clock, pull, head: pull.head }, gate.policy, gate.redact);
    const done = await refreshPull(session, request).catch((thrown) => failed(prefix, thrown));
    result.done.push(...done.map((line) => gate.redact(prefix + line)));
    result.warnings.push(...session.warnings.map((line) => prefix + line));
  }
  return result;
}
