import { parse, type SyntaxNode } from "unbash";

/** A simple command of a script. */
export interface Command {
  words: string[];
  /** The script succeeds even when this command fails. */
  masked: boolean;
}

const NO_OP = /^(true|:|echo|printf|exit|cd|set|export|sleep|pwd|ls|cat|mkdir|rm)$/;

const EMPTY_PROGRAM = /^(|\d|true|pass|exit 0|((process|sys)\.exit|exit|console\.log|print)\([^()]*\));?$/;

export function doesWork({ words }: Command): boolean {
  const [name = ":", flag = "", code = ""] = words;
  if (/^(node|python3?|bash|sh)$/.test(name) && /^-[ecp]$/.test(flag)) return !EMPTY_PROGRAM.test(code);
  return !NO_OP.test(name) && !/^--(version|help)$/.test(flag);
}

/**
 * The commands that a script can reach. `stopsOnError` says whether its shell starts with `-e`,
 * as a CI step's does and a package script's does not.
 */
export function commandsOf(script: string, stopsOnError: boolean): Command[] {
  const commands: Command[] = [];
  // A script that reads exit codes decides for itself what fails.
  const readsStatus = /\$\?|PIPESTATUS|LASTEXITCODE/.test(script);
  let errexit = stopsOnError;

  const visitList = (statements: readonly SyntaxNode[], masked: boolean): void => {
    const endsWell = succeeds(statements.at(-1));
    for (const statement of statements) {
      const [name, flag = ""] = wordsOf(statement);
      if (name === "set" && /^[-+][a-z]*e/.test(flag)) errexit = flag.startsWith("-");
      const ignored = !errexit && !readsStatus && (stopsOnError ? statement !== statements.at(-1) : endsWell);
      visit(statement, masked || ignored);
      if (name === "exit") return;
    }
  };

  const visit = (node: SyntaxNode, masked: boolean): void => {
    if (node.type === "Command") commands.push({ words: wordsOf(node), masked });
    else if (node.type === "Statement") visit(node.command, masked || (!!node.background && !/\bwait\b/.test(script)));
    else if (node.type === "Redirected") visit(node.command, masked);
    else if (node.type === "Script" || node.type === "CompoundList") visitList(node.commands, masked);
    else if (node.type === "AndOr") {
      const rescued = node.operators.findLastIndex((sign, at) => sign === "||" && succeeds(node.commands[at + 1]));
      for (const [at, command] of node.commands.entries()) {
        visit(command, masked || (at <= rescued && !readsStatus));
        if (wordsOf(command)[0] === "exit" && at === 0) break;
        if (at === 0 && succeeds(command) && node.operators.every((sign) => sign === "||")) break;
      }
    } else if (node.type === "Pipeline") {
      const swallowed = /^(true|:)$/.test(wordsOf(node.commands.at(-1))[0] ?? "");
      for (const command of node.commands) visit(command, masked || swallowed);
    } else if (node.type === "If" || node.type === "Elif") {
      visit(node.clause, masked);
      if (wordsOf(node.clause.commands[0])[0] !== "false") visit(node.then, masked);
      if (node.type === "If") for (const branch of [...node.elif, node.else ?? []].flat()) visit(branch, masked);
    } else if (node.type === "Case") for (const item of node.items) visit(item.body, masked);
    else if ("body" in node && typeof node.body === "object") visit(node.body, masked);
  };

  // A workflow's expression is not shell syntax, and may hold spaces.
  const plain = script.replaceAll("\r\n", "\n").replace(/\$\{\{(.{0,500}?)\}\}/g, (_, inner: string) => {
    return `$${inner.trim().replace(/\W+/g, "_")}`;
  });
  visit(parse(plain), false);
  return commands.filter(({ words }) => words.length > 0);
}

function wordsOf(node: SyntaxNode | undefined): string[] {
  if (node?.type === "Statement") return wordsOf(node.command);
  if (node?.type !== "Command" || node.name === undefined) return [];
  return [node.name, ...node.args].map((word) => (word.type === "Word" ? word.value : word.text));
}

/** Whether it ends with status 0 whatever came before. */
function succeeds(node: SyntaxNode | undefined): boolean {
  if (node?.type === "Statement") return succeeds(node.command);
  if (node?.type === "Redirected") return succeeds(node.command);
  if (node?.type === "BraceGroup" || node?.type === "Subshell") return succeeds(node.body.commands.at(-1));
  const [name = "", status] = wordsOf(node);
  // `|| echo failed=1 >> file` records the failure for a later step.
  if (name === "echo" && node?.type === "Command" && node.redirects.some((to) => to.operator === ">>")) return false;
  return /^(true|:|echo|printf|\/bin\/true)$/.test(name) || (name === "exit" && status === "0");
}
