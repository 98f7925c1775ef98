import { resolve } from "node:path";
import type { ToolCall } from "../tools/call.js";
import { type ShellCommand, shellCommand } from "./command.js";

/** Bare words alone, to which no shell gives any further meaning. */
const PLAIN_WORDS = /^[\w./-]+( +[\w./:@%+=,-]+)*$/;
const RUNS_A_SCRIPT = /\b(eval|coproc|(ba|z|da|k|a)?sh)\b/;

/** The commands of a shell call. Loading the parser takes longer than all the rest, so plain words go without. */
export async function commandsOf(
  tool: ToolCall,
  sessionFolder: string,
  env: NodeJS.ProcessEnv,
): Promise<ShellCommand[]> {
  if (tool.command === undefined) return [];
  const cwd = resolve(sessionFolder, tool.folder ?? "");
  // PowerShell is read as if it were Bash, where a backslash would be lost.
  const line = /powershell/i.test(tool.name) ? tool.command.replaceAll("\\", "/") : tool.command;
  if (PLAIN_WORDS.test(line) && !RUNS_A_SCRIPT.test(line)) {
    const words = line.split(/ +/).map((text) => ({ text }));
    return [shellCommand(words, { cwd, assignments: [], outputs: [], inputs: [] })];
  }
  const { parseCommands } = await import("./parse.js");
  return parseCommands(line, { PWD: cwd, HOME: env.HOME ?? env.USERPROFILE, TMPDIR: env.TMPDIR });
}
