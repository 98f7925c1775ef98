import { PLAIN_SHELL, type Shell } from "./shells.js";
import { StatusTracer } from "./status.js";

/** A simple command of a script. */
export interface Command {
  words: string[];
  /** The script succeeds even when this command fails. */
  masked: boolean;
  /** The words that may reach it from outside, as through a variable. */
  environment?: string[];
  /** The variables that are known to be set for it. */
  variables?: Readonly<Record<string, string>>;
}

const NO_OP = /^(true|:|echo|printf|exit|cd|set|export|sleep|pwd|ls|cat|mkdir|rm)$/;

const EMPTY_PROGRAM = /^(|\d|true|pass|exit 0|((process|sys)\.exit|exit|console\.log|print)\([^()]*\));?$/;

export function doesWork({ words }: Pick<Command, "words">): boolean {
  const [name = ":", flag = "", code = ""] = words;
  if (/^(node|python3?)$/.test(name) && /^-[ecp]$/.test(flag)) return !EMPTY_PROGRAM.test(code);
  return !NO_OP.test(name) && !/^--(version|help)$/.test(flag);
}

/** What stands in a command for a workflow's expression. */
export function variableFor(expression: string): string {
  return `$${expression.trim().replace(/\W+/g, "_")}`;
}

/** Flags written as one text, split as a shell would. */
export function wordsIn(flags: string): string[] {
  return commandsOf(`: ${flags.replace(/\r?\n/g, " ")}`, PLAIN_SHELL)[0]?.words.slice(1) ?? [];
}

/** The commands that a script can reach. `surroundings` is the text in which a recorded failure may be read later. */
export function commandsOf(script: string, shell: Shell, surroundings = script): Command[] {
  // A workflow's expression is not shell syntax, and may hold spaces.
  const plain = script
    .replaceAll("\r\n", "\n")
    // A step that leaves PowerShell reads the same variables.
    .replace(/\$env:(\w+)\b(?! *\+?=)/gi, "$$$1")
    .replace(/\$\{\{(.{0,500}?)\}\}/g, (_, inner: string) => variableFor(inner));
  return new StatusTracer(plain, shell, surroundings).commands();
}
