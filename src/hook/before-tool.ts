import { isTestFile } from "../model/test-files.js";
import { carriesContext } from "./context/delivery.js";
import type { Refusal } from "./event.js";
import { protectedGuard } from "./guards/protected.js";
import { safetyGuard, steergateArguments } from "./guards/safety.js";
import type { Moment } from "./moment.js";
import type { EditCheck } from "./snapshot.js";
import type { Action, Write } from "./targets.js";

export interface Judgement {
  refusal?: Refusal;
  ask?: string;
}

/** The guards, cheapest first. Each of the heavier ones is loaded only by a call that it could refuse. */
export async function judgeTool(moment: Moment, action: Action, justOpened: boolean): Promise<Judgement> {
  const { snapshot, worktree, incoming, env } = moment;
  const { guards, stop } = snapshot.hooks;
  const { writes, tool, commands } = action;

  const danger = (guards.safety ? safetyGuard(moment, action) : undefined) ?? protectedGuard(moment, writes);
  if (danger) return { refusal: danger };

  const { tools } = snapshot.profile;
  const where = { root: worktree.root, cwd: incoming.cwd, env };
  const permission = tools && (await import("./guards/permissions.js")).permissionFor(tools, action, where);
  const byRule = `this ${tool.name} call (rule: ${permission?.rule})`;
  if (permission?.answer === "deny") {
    return {
      refusal: { guard: "permissions", reason: `Your profile does not allow ${byRule}. Do the task without it.` },
    };
  }
  if (permission && !moment.adapter.asks) {
    const reason = `A person must confirm ${byRule}, and this host cannot ask. Ask the user to do it.`;
    return { refusal: { guard: "permissions", reason } };
  }

  const needsScope = guards.scope && !writes.every((write) => isPlainlyInScope(write, moment));
  const checks = snapshot.editChecks.filter((check) => writes.some((write) => callsFor(check, write, moment)));
  const refusal =
    (snapshot.gates.blockUntilTier1 ? await tier1Guard(moment, action, justOpened) : undefined) ??
    (needsScope ? await (await import("./guards/scope.js")).scopeGuard(moment, writes) : undefined) ??
    (checks.length > 0
      ? await (await import("./guards/pending-edit.js")).pendingEditGuard(moment, writes, checks)
      : undefined);
  if (refusal) return { refusal };

  // Noted beforehand, because some hosts say nothing after a command that exits with 1.
  const runsCheck =
    commands.some((command) => steergateArguments(command)?.[0] === "check") || /steergate.*check$/i.test(tool.name);
  if (stop.requireFreshRun && runsCheck) (await import("./stop/duties.js")).noteFreshRun(moment);
  return { ask: permission && `The agent's profile asks you to confirm ${byRule}.` };
}

/** The usual scope is a list of folders, and then a write inside one needs no glob library loaded. */
function isPlainlyInScope({ inside, absolute }: Write, { snapshot }: Moment): boolean {
  const holds = (glob: string): boolean => `${inside}/`.startsWith(`${glob.replace(/\/(\*\*)?$/, "")}/`);
  const covers = (globs: string[]): boolean =>
    inside !== undefined && globs.some(holds) && !globs.some((glob) => glob.startsWith("!"));
  return absolute === "/dev/null" || snapshot.bounds.every(covers);
}

async function tier1Guard(moment: Moment, action: Action, justOpened: boolean): Promise<Refusal | undefined> {
  const unread = (await import("./context/reading.js")).readingGuard(moment, action);
  // The start of the session was missed, and here only a refusal can carry what should have come then.
  const isUndelivered = justOpened && !carriesContext(moment) && action.tool.kind !== "read";
  return (
    unread ?? (isUndelivered ? { guard: "tier1", reason: "Read what follows, then make the call again." } : undefined)
  );
}

function callsFor({ guard, id, enabled }: EditCheck, { inside, from, edit }: Write, { task }: Moment): boolean {
  if (inside === undefined || !(enabled || task.validators.some((typed) => typed.toLowerCase() === id))) return false;
  if (guard === "import") return edit.apply !== undefined;
  const isKnown = edit.apply !== undefined || (edit.removes === true && !edit.movedAway);
  // Rust keeps its tests in the source file.
  return isKnown && (isTestFile(inside) || isTestFile(from ?? "") || inside.endsWith(".rs"));
}
