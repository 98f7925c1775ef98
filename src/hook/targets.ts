import { isAbsolute, join, resolve, sep } from "node:path";
import { pathFrom, physicalPath } from "./disk.js";
import type { ShellCommand } from "./shell/command.js";
import { commandsOf } from "./shell/line.js";
import { shellEdits } from "./shell/writes.js";
import type { ToolCall } from "./tools/call.js";
import type { FileEdit } from "./tools/edits.js";

/** A file that a call touches, with `..` and links resolved. */
export interface Target {
  absolute: string;
  /** From the worktree's root. Undefined outside it. */
  inside?: string;
  /** As it was spelled, made absolute. */
  spelled: string;
}

export interface Write extends Target {
  edit: FileEdit;
  /** Where a moved file was, from the root. */
  from?: string;
}

/** A tool call with all that it touches. */
export interface Action {
  tool: ToolCall;
  commands: ShellCommand[];
  writes: Write[];
  reads: Target[];
}

export interface Whereabouts {
  root: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export function homeOf(env: NodeJS.ProcessEnv): string | undefined {
  return env.HOME || env.USERPROFILE;
}

/** Usually one. `link/../x` has two readings, the system's and that of a host that tidies the path first. */
export function targetsOf(path: string, { root, cwd, env }: Whereabouts, followLast = true): Target[] {
  const typed = /^~[/\\]/.test(path) ? join(homeOf(env) ?? "~", path.slice(2)) : path;
  const spelled = isAbsolute(typed) ? typed : cwd + sep + typed;
  // These lead to the hook's own streams here, and to the agent's there.
  if (/^\/dev\/(std(out|err)|fd\/\d+)$/.test(spelled)) return [{ absolute: spelled, spelled }];
  const readings = spelled.includes("..") ? [spelled, resolve(spelled)] : [spelled];
  const reached = new Set(readings.map((reading) => physicalPath(reading, { followLast })));
  return [...reached].map((absolute) => ({ absolute, inside: pathFrom(root, absolute), spelled }));
}

export async function actionOf(tool: ToolCall, where: Whereabouts): Promise<Action> {
  const commands = await commandsOf(tool, where.cwd, where.env);
  const fromShell = await Promise.all(commands.map(shellEdits));
  const writes = [...tool.edits.map((edit) => ({ ...edit, cwd: where.cwd })), ...fromShell.flat()].flatMap((edit) => {
    const place = { ...where, cwd: edit.cwd };
    const from = edit.from === undefined ? undefined : targetsOf(edit.from, place)[0]?.inside;
    // Removing a link leaves alone what it points to.
    return targetsOf(edit.path, place, !edit.removes).map((target) => ({ ...target, edit, from }));
  });
  return { tool, commands, writes, reads: tool.reads.flatMap((path) => targetsOf(path, where)) };
}

export function shown({ inside, absolute }: Target): string {
  return inside === undefined ? absolute : inside || ".";
}

/** From the root, or absolute when outside it. */
export function pathsTouched({ writes, reads }: Action): string[] {
  return [...new Set([...writes, ...reads].map(shown))];
}
