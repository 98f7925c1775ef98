import { resolve } from "node:path";
import { gitCall, type ShellCommand, texts } from "./command.js";
import { readOptions } from "./options.js";

/** Lines are 1-based and inclusive. Without `last`, it goes to the end. */
export interface LineRange {
  first: number;
  last?: number;
}

export interface FileRead {
  path: string;
  /** Absent when it shows only what matches, or the like. */
  lines?: LineRange;
}

const PRINTS_WHOLE = /^(cat|nl|less|more|bat|type|get-content|gc)$/i;
const SEARCHES = /^(e?grep|rg|sed|awk)$/;
const LOOKS = /^(head|tail|wc|ls|pwd|cd|echo|printf|stat|file|test|true|sort|cut|)$/;

/** Whether all it does is show what is there. Redirections are judged apart. */
export function onlyLooks(command: ShellCommand): boolean {
  if (command.name === "git") return /^(status|log|diff|show|ls-files|rev-parse)$/.test(gitCall(command).verb);
  return [PRINTS_WHOLE, SEARCHES, LOOKS].some((names) => names.test(command.name));
}

/** What a line shows of each file. In `nl -ba FILE | sed -n 1,80p`, it is the second command that decides. */
export function filesShown(commands: readonly ShellCommand[]): FileRead[] {
  return commands.flatMap((command, index) => {
    const next = commands[index + 1];
    const reads = filesRead(command);
    const isFiltered = next && /^(head|tail|sed|e?grep|rg|wc)$/.test(next.name) && filesRead(next).length === 0;
    if (!isFiltered || !PRINTS_WHOLE.test(command.name)) return reads;
    return filesRead({ ...next, inputs: reads.map(({ path }) => ({ text: path })) });
  });
}

/** The files that a command prints, by absolute path. */
export function filesRead({ name, args, inputs, cwd = "/" }: ShellCommand): FileRead[] {
  const isPart = name === "head" || name === "tail";
  if (!isPart && !PRINTS_WHOLE.test(name) && !SEARCHES.test(name))
    return texts(inputs).map((path) => ({ path: resolve(cwd, path) }));
  const { values, operands } = readOptions(args, {
    valued: isPart ? "-n -c --lines --bytes" : SEARCHES.test(name) ? "-e" : "",
  });
  const files = texts(operands);
  const script = SEARCHES.test(name) ? (values("-e")[0]?.text ?? files.shift() ?? "") : "";
  const amount =
    values("-n", "--lines")[0]?.text ??
    texts(args)
      .find((text) => /^-\d+$/.test(text))
      ?.slice(1) ??
    "10";
  const [, first, last] = /^(\d+),(\d+|\$)p$/.exec(script) ?? [];
  let lines: LineRange | undefined;
  if (PRINTS_WHOLE.test(name)) lines = { first: 1 };
  else if (name === "sed" && first) lines = { first: Number(first), last: last === "$" ? undefined : Number(last) };
  else if (name === "head" && values("-c", "--bytes").length === 0) lines = { first: 1, last: Number(amount) };
  else if (name === "tail" && amount.startsWith("+")) lines = { first: Number(amount) };
  return [...files, ...texts(inputs)].map((path) => ({ path: resolve(cwd, path), lines }));
}
