import type { Gate } from "../../gate.js";
import { failureReport } from "../../gate-failure.js";
import { withLocalGate } from "../../local.js";
import { pathsOf } from "../../model/change.js";
import { pathMatcher } from "../../model/globs.js";
import type { Report } from "../../model/report.js";
import { loadSkills, skillTextFor } from "../../skills/load.js";
import { composeSteer, failuresOf } from "../../steer/message.js";
import { checkCommand, gateOptions } from "../gate.js";
import { gateFiles } from "../guards/protected.js";
import { inScopeOf } from "../guards/scope.js";
import type { Moment } from "../moment.js";
import { agentName } from "../snapshot.js";
import type { Turn } from "./turn.js";

/** Leaves room, within what a host will pass on, for what is added to it. */
const MAX_STEER_LENGTH = 7500;

export interface Judged {
  report: Report;
  /** The paths that were judged. */
  changed: string[];
  leftOut: string[];
  /** Set when something fails. */
  steer?: string;
}

/**
 * Runs the gate on the worktree. Of the `inherited` files, those that the guards keep the agent away from are left
 * out: they are a person's work in progress, which a steer would have the agent undo.
 */
export async function judgeWorktree(moment: Moment, turn: Turn, inherited: ReadonlySet<string>): Promise<Judged> {
  const judge = async (gate: Gate): Promise<Judged> => {
    const all = (await gate.change()).files.flatMap(pathsOf);
    const [inScope, isGateFile] = [inScopeOf(moment, all), pathMatcher(gateFiles(moment))];
    const isLeftOut = (path: string): boolean => inherited.has(path) && (isGateFile(path) || !inScope(path));
    const [leftOut, changed] = [all.filter(isLeftOut), all.filter((path) => !isLeftOut(path))];
    const paths = leftOut.length > 0 ? changed : undefined;
    const report = await gate.run({ task: moment.task, paths, attempt: { previous: turn.memory } });
    return { report, changed, leftOut, steer: await steerFor(report, turn, gate, moment) };
  };
  return withLocalGate(gateOptions(moment), judge).catch((thrown) => ({
    report: failureReport(thrown, moment.env),
    changed: [],
    leftOut: [],
  }));
}

async function steerFor(
  report: Report,
  turn: Turn,
  { policy, plugins }: Gate,
  moment: Moment,
): Promise<string | undefined> {
  const failures = failuresOf(report);
  if (failures.length === 0) return undefined;
  // A skill that cannot be read must not lose the steer.
  const skills = await loadSkills(policy, plugins).catch(() => []);
  const attempt = turn.refusals + 1;
  const body = composeSteer({
    report,
    channel: "session",
    attempt,
    maxAttempts: moment.snapshot.hooks.stop.maxAttempts,
    preamble: moment.snapshot.profile.preamble,
    skills: Object.fromEntries(failures.map(({ id }) => [id, skillTextFor(id, policy, skills)])),
    reproduce: checkCommand(moment),
    maxLength: MAX_STEER_LENGTH,
  });
  return plugins.through("steer.transform", { agent: agentName(moment), attempt, body }, async (steer) => steer.body);
}
