import type { WorkflowRun } from "../model/forge.js";
import type { History } from "../model/history.js";
import type { RefreshCause } from "./request.js";
import type { Session } from "./session.js";

export interface Tending {
  cause: RefreshCause["kind"];
  /** The workflows that run the gate, for when the history names none. */
  workflows: readonly string[];
  /** The runs that this refresh has started, since one run may hold several gates. */
  started: Set<number>;
}

const POLL_MS = 15_000;
const MAX_POLLS = 20;

/** The latest run of each workflow that holds the gate, on this head. */
export async function gateRuns(
  { forge, head }: Session,
  { workflow }: History,
  tending: Tending,
): Promise<WorkflowRun[]> {
  const paths = workflow === undefined ? tending.workflows : [workflow];
  const runs = paths.length > 0 ? await forge.runs(head) : [];
  return paths.flatMap((path) => runs.findLast((run) => run.workflow === path) ?? []);
}

export async function rerun(
  { forge }: Session,
  runs: readonly WorkflowRun[],
  { started }: Tending,
  why: string,
): Promise<string[]> {
  for (const { id } of runs) {
    await forge.rerun(id);
    started.add(id);
  }
  return runs.map(({ workflow }) => `re-ran ${workflow}, because ${why}.`);
}

/** For what a person is waiting on. GitHub re-runs only a finished run, so one in progress is waited for. */
export async function rerunNow(session: Session, history: History, tending: Tending, why: string): Promise<string[]> {
  let runs = await gateRuns(session, history, tending);
  if (runs.some(({ id }) => tending.started.has(id))) return [];
  for (let polls = 0; polls < MAX_POLLS && runs.some(({ state }) => state === "running"); polls++) {
    await session.clock.sleep(POLL_MS);
    runs = await gateRuns(session, history, tending);
  }
  const finished = runs.filter(({ state }) => state === "finished");
  if (finished.length === 0)
    session.warnings.push(`No finished run of the gate was found, though ${why}. Re-run it by hand.`);
  return rerun(session, finished, tending, why);
}
