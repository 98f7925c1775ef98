import type { EventRefs } from "../git/event-range.js";
import { GateError } from "../model/errors.js";
import type { Forge, PullRequest } from "../model/forge.js";
import { fromEvent, type Job } from "./job.js";

/** What an event asks the gate to judge. */
export interface Subject {
  refs: EventRefs;
  /** Live, since a re-run's payload is as old as the first run. */
  pull?: PullRequest;
  /** The pull request lends its task and waivers, and nothing is written to it. */
  borrowed?: boolean;
  /** For a push outside any pull request: what to judge instead if the policy trusts its branch. */
  onTrustedBranch?: EventRefs;
}

/** These run the default branch's workflow, with its secrets and a write token, for anyone's pull request. */
export function isPrivileged({ event }: Job): boolean {
  return event === "pull_request_target" || event === "workflow_run";
}

/** The events whose job can be a required check. */
export function isGateEvent({ event }: Job): boolean {
  return event.startsWith("pull_request") || event === "merge_group" || event === "push";
}

export async function subjectOf(job: Job, forge: Forge): Promise<Subject> {
  if (job.event.startsWith("pull_request")) {
    const { number = job.payload.number, head, base } = fromEvent(job, "pull_request", job.payload.pull_request);
    const pull = await forge.pull(fromEvent(job, "pull request number", number));
    const { refs } = ofPull(job, pull, fromEvent(job, "head commit", head?.sha));
    return { pull, refs: { ...refs, testMerge: base?.ref === pull.baseRef ? job.sha : undefined } };
  }
  if (job.event === "merge_group") return ofMergeGroup(job, forge);
  if (job.event === "push") return ofPush(job, forge);
  if (job.event === "workflow_run") return ofWorkflowRun(job, forge);
  throw new GateError(
    "unsupported-event",
    `The ${job.event} event brings no change to judge.`,
    "Run the gate on `pull_request`, `merge_group` or `push`. For comments, issues and schedules, set `mode: refresh`.",
  );
}

function ofPull(job: Job, pull: PullRequest, head: string): Subject {
  return { pull, refs: { head, targetBranch: pull.baseRef, defaultBranch: defaultBranchOf(job, pull) } };
}

function defaultBranchOf(job: Job, pull?: PullRequest): string {
  return fromEvent(job, "repository.default_branch", pull?.defaultBranch || job.payload.repository?.default_branch);
}

async function ofMergeGroup(job: Job, forge: Forge): Promise<Subject> {
  const group = fromEvent(job, "merge_group", job.payload.merge_group);
  const number = /\/pr-(\d+)-[0-9a-f]+$/.exec(group.head_ref)?.[1];
  const pull = await forge.pull(Number(fromEvent(job, `pull request number in ${group.head_ref}`, number)));
  const refs = { head: group.head_sha, base: group.base_sha, targetBranch: branchOf(group.base_ref) };
  return { pull, borrowed: true, refs: { ...refs, defaultBranch: defaultBranchOf(job, pull) } };
}

/**
 * A push's job can stand in for the required check of a pull request on the same commit. So a work branch is judged
 * whole, with its pull request's task, and never just by what the last push added.
 */
async function ofPush(job: Job, forge: Forge): Promise<Subject> {
  const { ref, before = "", after } = job.payload;
  const head = fromEvent(job, "commit", job.sha ?? after);
  const defaultBranch = defaultBranchOf(job);
  const branch = branchOf(fromEvent(job, "ref", ref));
  const existed = /[^0]/.test(before);
  const pushed = { head, targetBranch: branch, defaultBranch, base: existed ? before : head };
  if (branch === defaultBranch) return { refs: pushed };
  const pull = foremost((await forge.openPulls()).filter(({ fork, headRef }) => !fork && headRef === branch));
  if (pull) return { ...ofPull(job, pull, head), borrowed: true };
  const onTrustedBranch = ref?.startsWith("refs/heads/") && existed ? pushed : undefined;
  return { refs: { head, targetBranch: defaultBranch, defaultBranch }, onTrustedBranch };
}

/** The event lists no pull request for a fork, so it is found by its head. */
async function ofWorkflowRun(job: Job, forge: Forge): Promise<Subject> {
  const run = fromEvent(job, "workflow_run", job.payload.workflow_run);
  const pulls = await forge.openPulls();
  const listed = ({ number }: PullRequest): boolean =>
    run.pull_requests?.some((pull) => pull?.number === number) ?? false;
  const pull = foremost(pulls.filter(({ head }) => head === run.head_sha)) ?? foremost(pulls.filter(listed));
  if (pull) return ofPull(job, pull, run.head_sha);
  throw new GateError(
    "no-pull-request",
    `No open pull request has the head ${run.head_sha.slice(0, 12)}.`,
    "Limit the job with `if: github.event.workflow_run.event == 'pull_request'`.",
  );
}

/** Of several on one commit, an older one from a fork, or into a branch that has the change, must not stand for all. */
function foremost(pulls: readonly PullRequest[]): PullRequest | undefined {
  const rank = ({ fork, baseRef, defaultBranch }: PullRequest): number =>
    2 * Number(fork) + Number(baseRef !== defaultBranch);
  return pulls.toSorted((first, second) => rank(first) - rank(second))[0];
}

function branchOf(ref: string): string {
  return ref.replace(/^refs\/heads\//, "");
}
