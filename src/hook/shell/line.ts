import { resolve } from "node:path";
import type { ToolCall } from "../tools/call.js";
import type { ShellCommand } from "./command.js";
import { plainCommands } from "./plain.js";

/** The commands of a shell call. */
export async function commandsOf(
  tool: ToolCall,
  sessionFolder: string,
  env: NodeJS.ProcessEnv,
): Promise<ShellCommand[]> {
  if (tool.command === undefined) return [];
  const cwd = resolve(sessionFolder, tool.folder ?? "");
  // PowerShell is read as if it were Bash, where a backslash would be lost.
  const line = /powershell/i.test(tool.name) ? tool.command.replaceAll("\\", "/") : tool.command;
  const plain = plainCommands(line.trim(), cwd);
  if (plain) return plain;
  const { parseCommands } = await import("./parse.js");
  return parseCommands(line, { PWD: cwd, HOME: env.HOME ?? env.USERPROFILE, TMPDIR: env.TMPDIR });
}
