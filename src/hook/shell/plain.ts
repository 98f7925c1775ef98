import { folderAfter, type ShellCommand, shellCommand } from "./command.js";

const WORD = String.raw`(?:[\w./:@%+=,-]|'[^']*'|"[^"$\x60\\]*")+`;
const TOKEN = new RegExp(String.raw` *(?:(&&|\|\|?|;)|2>&1(?![^ |;&])|(2?>>? *)?(${WORD})(?![^ |;&]))`, "y");
/** Reserved words, and programs that change what the rest of a line means or run a script of their own. */
const NOT_PLAIN =
  /^(if|then|el(se|if)|fi|for|in|do|done|while|until|case|esac|select|function|time|coproc|eval|read|pushd|popd|export|local|declare|typeset|readonly|alias|let|(ba|z|da|k|a)?sh|.*=.*)$/;
const MAX_LENGTH = 2000;

/**
 * Most lines are literal words joined by `&&`, `;` and `|`. This reads those just as the parser does, since loading
 * the parser takes as long as all the rest of a hook. For any other line it gives undefined.
 */
export function plainCommands(line: string, folder: string): ShellCommand[] | undefined {
  if (line.length > MAX_LENGTH) return undefined;
  const commands: ShellCommand[] = [];
  let cwd: string | undefined = folder;
  let words: { text: string }[] = [];
  let outputs: typeof words = [];
  let isPiped = false;
  const ended = `${line};`;
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < ended.length; ) {
    const token = TOKEN.exec(ended);
    if (token === null) return undefined;
    const [, operator, redirect, word] = token;
    const text = word?.replace(/'([^']*)'|"([^"]*)"/g, "$1$2");
    if (text !== undefined)
      (redirect ? outputs : words).push({ text, ...(redirect?.includes(">>") && { appends: true }) });
    if (operator === undefined) continue;
    const command = shellCommand(words, { cwd, assignments: [], outputs, inputs: [] });
    const { name, args } = command;
    if (name === "" || NOT_PLAIN.test(name) || NOT_PLAIN.test(words[0]?.text ?? "")) return undefined;
    if (operator === "|" && (name === "echo" || name === "printf")) return undefined;
    if (name === "cd") {
      if (isPiped || operator === "|" || args.length !== 1 || args[0]?.text.startsWith("-")) return undefined;
      cwd = folderAfter(command.cwd, args[0]);
    }
    commands.push(command);
    [words, outputs, isPiped] = [[], [], operator === "|"];
  }
  return commands;
}
