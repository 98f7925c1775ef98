import { isAbsolute, resolve } from "node:path";
import { GateError } from "../../model/errors.js";
import { type Options, readOptions } from "./options.js";
import type { Argument } from "./words.js";

/** One program that a shell line would start, with wrappers such as `sudo` and `env` taken off. */
export interface ShellCommand {
  /** Without its folder. Empty for a bare redirection. */
  name: string;
  args: Argument[];
  /** Undefined after a `cd` to a folder that cannot be told. */
  cwd: string | undefined;
  /** `NAME=value`, for this command alone. */
  assignments: string[];
  /** The files that its output is redirected to, and those that its input comes from. */
  outputs: Argument[];
  inputs: Argument[];
  /** Text that it is known to be fed: a here-document, or what `echo` pipes to it. */
  stdin?: string;
}

/** Far below the depth from which the parser drops what is inside, unseen by any guard. */
export const MAX_DEPTH = 64;

export function tooDeep(): GateError {
  const message = `This shell line nests more than ${MAX_DEPTH} deep, so it cannot be checked.`;
  return new GateError("command-too-large", message, "Flatten it, or split it into smaller calls.");
}

/** Each wrapper's options that take a value. */
const WRAPPERS = new Map([
  ["sudo", "-u -g -h -p -C -D -R -T -U --user --group"],
  ["doas", "-u -C"],
  ["env", "-u -C --unset --chdir"],
  ["command", ""],
  ["builtin", ""],
  ["exec", "-a"],
  ["nohup", ""],
  ["time", "-f -o"],
  ["nice", "-n"],
  ["stdbuf", "-i -o -e"],
  ["timeout", "-k -s --kill-after --signal"],
  ["xargs", "-a -d -E -I -L -n -P -s"],
  ["npx", "-p --package"],
]);

export function folderAfter(cwd: string | undefined, target: Argument | undefined): string | undefined {
  if (target === undefined) return cwd;
  if (target.unknown || target.glob || target.text === "-") return undefined;
  return cwd !== undefined || isAbsolute(target.text) ? resolve(cwd ?? "", target.text) : undefined;
}

export function shellCommand(
  words: readonly Argument[],
  rest: Omit<ShellCommand, "name" | "args">,
  depth = 0,
): ShellCommand {
  if (depth > MAX_DEPTH) throw tooDeep();
  const [program, ...args] = words;
  const name = (program?.text ?? "").replace(/^.*[/\\]|\.exe$/g, "");
  const valued = WRAPPERS.get(name);
  if (valued === undefined) return { ...rest, name, args };
  const { operands, has, values } = readOptions(args, { valued, stopAtOperand: true });
  if (name === "command" && has("-v", "-V")) return { ...rest, name, args };
  const wrapped = operands.slice(name === "timeout" ? 1 : 0);
  const assignments = [...rest.assignments];
  while (/^\w+=/.test(wrapped[0]?.text ?? "")) assignments.push(wrapped.shift()?.text ?? "");
  if (wrapped.length === 0) return { ...rest, name, args };
  const cwd = name === "env" ? folderAfter(rest.cwd, values("-C", "--chdir")[0]) : rest.cwd;
  if (name !== "xargs") return shellCommand(wrapped, { ...rest, assignments, cwd }, depth + 1);
  // What xargs adds comes from its input.
  const [placeholder] = values("-I");
  const filled = wrapped.map((arg) =>
    placeholder && arg.text.includes(placeholder.text) ? { ...arg, unknown: true } : arg,
  );
  const fed = rest.stdin?.match(/\S+/g)?.map((text) => ({ text })) ?? [{ text: "", unknown: true }];
  return shellCommand(placeholder ? filled : [...filled, ...fed], { ...rest, assignments }, depth + 1);
}

export interface GitCall {
  verb: string;
  args: Argument[];
  cwd: string | undefined;
  /** From `-c`. */
  settings: string[];
}

export function gitCall({ args, cwd }: ShellCommand): GitCall {
  const valued = "-C -c --git-dir --work-tree --namespace --config-env";
  const global: Options = readOptions(args, { valued, stopAtOperand: true });
  const [verb, ...rest] = global.operands;
  const settings = global.values("-c", "--config-env").map(({ text }) => text);
  return { verb: verb?.text ?? "", args: rest, cwd: global.values("-C").reduce(folderAfter, cwd), settings };
}

export function texts(args: readonly Argument[]): string[] {
  return args.map(({ text }) => text);
}
