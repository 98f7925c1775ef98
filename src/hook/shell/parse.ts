import { type Assignment, type Command, forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import { GateError } from "../../model/errors.js";
import { folderAfter, MAX_DEPTH, type ShellCommand, shellCommand, texts, tooDeep } from "./command.js";
import { readOptions } from "./options.js";
import { type Argument, expandWord } from "./words.js";

const SHELLS = /^(ba|z|da|k|a)?sh$/;
const MAX_COMMANDS = 20_000;
const MAX_NESTING = 16;
const OPENS_A_LEVEL =
  /^(Subshell|Coproc|If|(Arithmetic)?For|While|Case|Select|ProcessSubstitution|\w+Group|(Command|Parameter|Arithmetic|ArithmeticCommand)Expansion)$/;

/** What one shell process knows. A subshell gets a copy. */
interface Shell {
  variables: Map<string, Argument | undefined>;
  pushed: (string | undefined)[];
  nesting: number;
  /** Brackets, substitutions and compound commands around the node in hand. */
  depth: number;
  found: ShellCommand[];
}

/** Every command of a line in the order of running, on whichever branch, inside substitutions and `sh -c` too. */
export function parseCommands(line: string, variables: Record<string, string | undefined>): ShellCommand[] {
  const known = Object.entries(variables).map(([name, text]) => [name, text ? { text } : undefined] as const);
  const shell: Shell = { variables: new Map(known), pushed: [], nesting: 0, depth: 0, found: [] };
  try {
    visit(parse(line), shell);
  } catch (thrown) {
    // The parser can run out of stack before any level has been counted.
    throw thrown instanceof RangeError && thrown.message.includes("call stack") ? tooDeep() : thrown;
  }
  return shell.found;
}

function subshell(shell: Shell): Shell {
  return { ...shell, variables: new Map(shell.variables), pushed: [...shell.pushed] };
}

function visit(node: SyntaxNode, shell: Shell, piped?: string): void {
  const { depth } = shell;
  if (OPENS_A_LEVEL.test(node.type) && ++shell.depth > MAX_DEPTH) throw tooDeep();
  visitInside(node, shell, piped);
  shell.depth = depth;
}

function visitInside(node: SyntaxNode, shell: Shell, piped?: string): void {
  if (node.type === "Command") visitCommand(node, shell, piped);
  else if (node.type === "Pipeline" && node.commands.length > 1) {
    let output: string | undefined;
    for (const stage of node.commands) {
      visit(stage, subshell(shell), output);
      output = printedBy(shell.found.at(-1));
    }
  } else if (node.type === "For") {
    for (const word of node.wordlist ?? []) visit(word, shell);
    const values = node.wordlist?.flatMap((word) => expandWord(word, shell.variables)) ?? [undefined];
    for (const value of values) {
      shell.variables.set(node.name.value, value);
      visit(node.body, shell);
    }
  } else {
    if (node.type === "Redirected") shell.found.push(shellCommand([], surroundings(node.redirects, shell)));
    const inner = /^(Subshell|CommandExpansion|ProcessSubstitution|Function)$/.test(node.type)
      ? subshell(shell)
      : shell;
    forEachChild(node, (child) => visit(child, inner));
  }
}

function printedBy(command: ShellCommand | undefined): string | undefined {
  if (command?.name === "cat") return command.stdin;
  if (command?.name !== "echo" && command?.name !== "printf") return undefined;
  if (command.args.some(({ unknown }) => unknown)) return undefined;
  const words = texts(command.args).filter((text) => !/^(-[neE]+|%s(\\n)?)$/.test(text));
  return words.join(" ").replaceAll("\\n", "\n");
}

function surroundings(redirects: readonly Redirection[], { variables }: Shell): Omit<ShellCommand, "name" | "args"> {
  const around: Omit<ShellCommand, "name" | "args"> = {
    cwd: variables.get("PWD")?.text,
    assignments: [],
    outputs: [],
    inputs: [],
  };
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") around.stdin = redirect.body.text;
    const targets = redirect.type !== "HereDoc" && redirect.target ? expandWord(redirect.target, variables) : [];
    if (redirect.type === "HereString") around.stdin = targets[0]?.text;
    else if (redirect.operator === "<") around.inputs.push(...targets);
    else if (redirect.operator === ">&") around.outputs.push(...targets.filter(({ text }) => !/^\d*-?$/.test(text)));
    else if (redirect.operator.endsWith(">>"))
      around.outputs.push(...targets.map((each) => ({ ...each, appends: true })));
    else if (redirect.operator.includes(">")) around.outputs.push(...targets);
  }
  return around;
}

function assign({ name, value, append }: Assignment, { variables }: Shell): void {
  variables.set(name, value.type === "Word" && !append ? expandWord(value, variables)[0] : undefined);
}

function visitCommand(node: Command, shell: Shell, piped: string | undefined): void {
  forEachChild(node, (child) => visit(child, shell));
  const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) =>
    word.type === "Word" ? expandWord(word, shell.variables) : { text: word.text },
  );
  const prefix = node.prefix.filter((item) => item.type === "Assignment");
  const around = { stdin: piped, ...surroundings(node.redirects, shell), assignments: prefix.map(({ text }) => text) };
  const command = shellCommand(words, around);
  if (shell.found.push(command) > MAX_COMMANDS || shell.nesting > MAX_NESTING) {
    const message = `This shell line runs over ${MAX_COMMANDS} commands, or nests over ${MAX_NESTING} shells.`;
    throw new GateError("command-too-large", message, "Split it into smaller calls.");
  }
  for (const item of node.name ? node.args : prefix) if (item.type === "Assignment") assign(item, shell);
  follow(command, shell);
}

/** What a command does to its shell, and the script that it hands to another. */
function follow({ name, args, cwd, stdin }: ShellCommand, shell: Shell): void {
  const moveTo = (text: string | undefined, moved = shell): unknown =>
    moved.variables.set("PWD", text === undefined ? undefined : { text });
  const run = (script: string | undefined, inner: Shell): void =>
    visit(parse(script ?? ""), { ...inner, nesting: shell.nesting + 1 });
  if (name === "cd" || name === "pushd") {
    const target = readOptions(args).operands[0] ?? shell.variables.get("HOME");
    const back = target?.text === "-" ? shell.variables.get("OLDPWD") : undefined;
    if (name === "pushd") shell.pushed.push(cwd);
    shell.variables.set("OLDPWD", shell.variables.get("PWD"));
    moveTo(folderAfter(cwd, back ?? target));
  } else if (name === "popd") moveTo(shell.pushed.pop());
  else if (name === "read") for (const variable of texts(args)) shell.variables.delete(variable);
  else if (name === "eval") run(texts(args).join(" "), shell);
  else if (SHELLS.test(name)) {
    const { has, operands } = readOptions(args, { valued: "-o -O", stopAtOperand: true });
    const inner = subshell(shell);
    moveTo(cwd, inner);
    if (has("-c") || operands.length === 0) run(has("-c") ? operands[0]?.text : stdin, inner);
  }
}
