import { problemOf } from "../model/errors.js";
import type { IssueRef, PullRequest } from "../model/forge.js";
import { closedByBody, sameIssue } from "../task/closing.js";
import { parseLabel } from "../task/labels.js";
import { publishForFork } from "./fork.js";
import type { RefreshRequest, RefreshResult } from "./request.js";
import { rerunNow } from "./rerun.js";
import { type Session, sessionOf } from "./session.js";
import { tend } from "./tend.js";
import { readThread, readThreads, type Thread } from "./thread.js";

async function pullsOf({ forge, cause }: RefreshRequest): Promise<PullRequest[]> {
  if (cause.kind === "comment") return [await forge.pull(cause.pull)].filter(({ open }) => open);
  if (cause.kind === "issue-label" && !parseLabel(cause.label)) return [];
  const pulls = await forge.openPulls();
  return cause.kind === "workflow-run" ? pulls.filter(({ head }) => head === cause.head) : pulls;
}

async function closes({ forge, pull }: Session, { history }: Thread, issue: IssueRef): Promise<boolean> {
  const isIt = (ref: IssueRef): boolean => sameIssue(ref, issue);
  const known = [...(history.task?.issues ?? []).map(({ ref }) => ref), ...closedByBody(pull.body, forge)];
  return known.some(isIt) || (await forge.linkedIssues(pull.number)).some(isIt);
}

async function refreshPull(session: Session, { cause, gate, workflows = [] }: RefreshRequest): Promise<string[]> {
  if (cause.kind === "workflow-run" && session.pull.fork && cause.report) {
    const { workflow, runUrl, report } = cause;
    return publishForFork({ ...session, workflow, runUrl }, gate, await readThread(session), report);
  }
  const issue = cause.kind === "issue-label" ? `${session.forge.repository}#${cause.issue}` : undefined;
  const tending = { cause: cause.kind, workflows, started: new Set<number>() };
  const done: string[] = [];
  for (const { name, thread } of await readThreads(session)) {
    if (issue === undefined) done.push(...(await tend({ ...session, name }, thread, tending)));
    else if (await closes(session, thread, issue)) {
      done.push(...(await rerunNow(session, thread.history, tending, `the labels of ${issue} changed`)));
    }
  }
  return done;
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
