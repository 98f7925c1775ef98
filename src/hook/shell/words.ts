import type { Word, WordPart } from "unbash";
import { worktreeAt } from "../worktree.js";

/** One argument, as the program would receive it. */
export interface Argument {
  text: string;
  /** It holds a variable or a substitution that only running the line would tell, which `text` spells as written. */
  unknown?: boolean;
  /** The shell will match it against files. */
  glob?: boolean;
  /** It is the target of `>>`. */
  appends?: boolean;
}

export type Variables = ReadonlyMap<string, Argument | undefined>;

const MAX_ALTERNATIVES = 256;

/** More than one argument where it has braces. */
export function expandWord(word: Word, variables: Variables): Argument[] {
  const expanded = word.parts ? expandParts(word.parts, variables) : [{ text: word.value }];
  const home = variables.get("HOME");
  if (!/^~(\/|$)/.test(word.text)) return expanded;
  return expanded.map((each) => ({
    ...each,
    text: (home?.text ?? "~") + each.text.slice(1),
    unknown: each.unknown || !home,
  }));
}

function expandParts(parts: readonly WordPart[], variables: Variables): Argument[] {
  let heads: Argument[] = [{ text: "" }];
  for (const part of parts) {
    const tails = expandPart(part, variables);
    const joined = heads.flatMap((head) =>
      tails.map((tail) => ({
        text: head.text + tail.text,
        unknown: head.unknown || tail.unknown,
        glob: head.glob || tail.glob,
      })),
    );
    heads = joined.slice(0, MAX_ALTERNATIVES);
  }
  return heads;
}

function printedFolder(command: string, cwd: Argument | undefined): Argument | undefined {
  if (command === "pwd") return cwd;
  const root = cwd && command === "git rev-parse --show-toplevel" ? worktreeAt(cwd.text)?.root : undefined;
  return root === undefined ? undefined : { text: root };
}

function expandPart(part: WordPart, variables: Variables): Argument[] {
  const unknown = { text: part.text, unknown: true };
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [{ text: part.value }];
    case "Glob":
      return [{ text: part.value, glob: true }];
    case "DoubleQuoted":
    case "LocaleString":
      return expandParts(part.parts, variables);
    case "SimpleExpansion":
      return [variables.get(part.text.slice(1)) ?? unknown];
    case "ParameterExpansion":
      return [variables.get(part.text.slice(2, -1)) ?? unknown];
    case "CommandExpansion":
      return [printedFolder(part.text.replace(/^(\$\(|`)|[)`]$/g, "").trim(), variables.get("PWD")) ?? unknown];
    case "BraceExpansion": {
      const choices = part.text.slice(1, -1);
      if (/[{$`'"\\]/.test(choices) || !choices.includes(",")) return [unknown];
      return choices.split(",").map((text) => ({ text, glob: /[*?]/.test(text) }));
    }
    default:
      return [unknown];
  }
}
