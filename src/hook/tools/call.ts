import { type Fields, isFields } from "../../model/fields.js";
import { shellWord } from "../../model/text.js";
import type { ToolKind } from "../../sdk/hook.js";
import { textAt, unreadable } from "../payload.js";
import { editsOf, type FileEdit, namedPaths } from "./edits.js";

export interface ToolCall {
  name: string;
  kind: ToolKind;
  input: Fields;
  /** Of a write. */
  edits: FileEdit[];
  /** Of a read, as the agent wrote them. */
  reads: string[];
  /** Of a shell call, with the folder that it asks to run in. */
  command?: string;
  folder?: string;
  output?: unknown;
}

// One table for all hosts, since some run each other's hooks and pass on each other's names.
const SHELL = /^(bash|powershell|monitor|shell|(run|local)shell(command)?|shellcommand|execcommand|runinterminal)$/;
const WRITE =
  /^((multi|notebook)?edit|write|create|delete|replace|(apply)?patch|strreplace(editor)?|(write|create|edit|delete)files?|editnotebook(file)?|(multi)?replacestringinfile|inserteditintofile)$/;
const READ =
  /^(read|view|read(many)?files?|notebookread|grep(search)?|rg|glob|ls|list(dir|directory)?|searchfilecontent)$/;
const MCP_FILE_TOOL = /^mcp.*(write|edit|move|create|delete|read)(text)?file$/;

function kindOf(toolName: string, input: Fields): ToolKind {
  const name = toolName.toLowerCase().replace(/[^a-z]/g, "");
  if (SHELL.test(name)) return "shell";
  if (WRITE.test(name)) return input.command === "view" ? "read" : "write";
  if (READ.test(name)) return "read";
  // With a repository among its arguments, the file is a forge's and not on this disk.
  const onDisk = !("repo" in input) && (namedPaths(input).length > 0 || "destination" in input);
  const verb = onDisk ? MCP_FILE_TOOL.exec(name)?.[1] : undefined;
  if (verb === undefined) return "other";
  return verb === "read" ? "read" : "write";
}

/** Arguments come as an object, as JSON in a string, or as a bare patch. */
function fieldsOf(input: unknown): Fields {
  if (isFields(input)) return input;
  if (typeof input !== "string") return {};
  try {
    const parsed: unknown = JSON.parse(input);
    return isFields(parsed) ? parsed : { input };
  } catch {
    return { input };
  }
}

function commandOf(input: Fields): string | undefined {
  const words = input.command;
  return Array.isArray(words)
    ? words.map((word) => shellWord(String(word))).join(" ")
    : textAt(input, "command", "cmd");
}

/** Throws for a call that no guard could judge. */
export function toolCall(name: unknown, sent: unknown, output?: unknown): ToolCall {
  if (typeof name !== "string" || name === "") throw unreadable("it names no tool");
  const input = fieldsOf(sent);
  const call: ToolCall = { name, kind: kindOf(name, input), input, edits: [], reads: [], output };
  if (call.kind === "read") call.reads = namedPaths(input);
  if (call.kind === "write") {
    call.edits = editsOf(name, input);
    if (call.edits.length === 0) throw unreadable(`the ${name} call names no file`);
  }
  if (call.kind === "shell") {
    call.command = commandOf(input);
    call.folder = textAt(input, "workdir", "working_directory", "dir_path", "cwd");
    if (call.command !== undefined) return call;
    // Claude Code's Monitor can also watch a socket.
    if (name !== "Monitor") throw unreadable(`the ${name} call holds no command`);
    call.kind = "other";
  }
  return call;
}
