import { basename, isAbsolute, resolve } from "node:path";
import { statOf } from "../disk.js";
import type { FileEdit } from "../tools/edits.js";
import { patchEdits } from "../tools/patch.js";
import { gitCall, type ShellCommand } from "./command.js";
import { type Grammar, readOptions } from "./options.js";
import type { Argument } from "./words.js";

export interface ShellEdit extends FileEdit {
  cwd: string;
}

type Expand = (args: readonly Argument[]) => Promise<string[]>;

/** The files that a command plainly writes or removes. What only running it would tell is left to the Stop gate. */
export async function shellEdits(command: ShellCommand): Promise<ShellEdit[]> {
  const redirected = await expanderIn(command.cwd)(command.outputs);
  const git = command.name === "git" ? gitCall(command) : undefined;
  const movesFiles = git !== undefined && /^(mv|rm)$/.test(git.verb);
  const program = movesFiles ? { ...command, ...git, name: git.verb } : command;
  const harmless = movesFiles && readOptions(git.args).has("--cached", "--dry-run", "-n");
  const own = harmless ? [] : await programEdits(program, expanderIn(program.cwd));
  const [output, ...more] = command.outputs;
  const isCopied = command.name === "cat" && command.args.length + more.length === 0;
  const content = isCopied ? filledFrom(command.stdin, output?.appends) : {};
  return [
    ...redirected.map((path) => ({ path, added: command.stdin, ...content, cwd: command.cwd ?? "/" })),
    ...own.map((edit) => ({ ...edit, cwd: program.cwd ?? "/" })),
  ];
}

/** A here-document that goes straight into a file is an edit like any other. */
function filledFrom(stdin: string | undefined, appends = false): Pick<FileEdit, "apply"> {
  return stdin === undefined ? {} : { apply: (text) => (appends ? text + stdin : stdin) };
}

function expanderIn(cwd: string | undefined): Expand {
  return async (args) => {
    const known = args.filter(
      ({ text, unknown }) => !unknown && text !== "" && (cwd !== undefined || isAbsolute(text)),
    );
    const paths = known.map(async ({ text, glob }) => {
      if (!glob) return text;
      const { default: fastGlob } = await import("fast-glob");
      const options = { cwd, onlyFiles: false, globstar: false, suppressErrors: true };
      const matches = await fastGlob(text.replace(/[()]/g, "\\$&"), options);
      return matches.length > 0 ? matches : text;
    });
    return (await Promise.all(paths)).flat();
  };
}

async function programEdits(command: ShellCommand, expand: Expand): Promise<FileEdit[]> {
  const { name, args, stdin } = command;
  const written = async (targets: readonly Argument[]): Promise<FileEdit[]> =>
    (await expand(targets)).map((path) => ({ path, added: stdin }));
  switch (name) {
    case "rm":
    case "unlink":
      return (await expand(readOptions(args).operands)).map((path) => ({ path, removes: true }));
    case "tee": {
      const { operands, has } = readOptions(args);
      return (await written(operands)).map((edit) => ({ ...edit, ...filledFrom(stdin, has("-a", "--append")) }));
    }
    case "touch":
    case "truncate":
    case "shred":
      return written(readOptions(args, { valued: "-d -n -r -s -t --date --reference --size" }).operands);
    case "chmod":
      return written(args.filter(({ text }) => !/^(-|[0-7]+$|[ugoa]*[-+=])/.test(text)));
    case "mv":
    case "cp":
    case "ln":
    case "install":
      return transfers(command, expand);
    case "sed":
    case "gsed":
      return written(editedInPlace(args, { valued: "-e -f -l --expression --file" }));
    case "perl":
    case "ruby":
      // The options after a script's name are the script's own.
      return written(editedInPlace(args, { valued: "-e -E -I -M -m -r", stopAtOperand: true }));
    case "dd":
      return written(
        args.filter(({ text }) => text.startsWith("of=")).map((arg) => ({ ...arg, text: arg.text.slice(3) })),
      );
    case "curl":
      return written(
        readOptions(args, { valued: "-o --output -A -b -c -d -e -F -H -m -T -u -w -x -X" })
          .values("-o", "--output")
          .filter(isFile),
      );
    case "wget":
      return written(
        readOptions(args, { valued: "-O --output-document" }).values("-O", "--output-document").filter(isFile),
      );
    case "apply_patch":
    case "applypatch":
      return patchEdits(args[0]?.text ?? stdin ?? "");
    default:
      return [];
  }
}

function isFile({ text }: Argument): boolean {
  return text !== "-";
}

function editedInPlace(args: readonly Argument[], grammar: Grammar): Argument[] {
  const { has, values, operands } = readOptions(args, { ...grammar, attached: "-i" });
  if (!has("-i", "--in-place")) return [];
  // BSD's sed takes the backup's suffix as a word of its own.
  const words = operands.filter(({ text }, index) => index > 0 || !/^(\.(bak|orig|tmp))?$/.test(text));
  return words.slice(values("-e", "-E", "-f", "--expression", "--file").length > 0 ? 0 : 1);
}

async function transfers({ name, args, cwd = "/" }: ShellCommand, expand: Expand): Promise<FileEdit[]> {
  const { has, values, operands } = readOptions(args, { valued: "-t -S -m -o -g --target-directory --suffix --mode" });
  if (name === "install" && has("-d")) return [];
  const [folder] = values("-t", "--target-directory");
  const last = folder ?? (operands.length > 1 ? operands.pop() : { text: "." });
  const [sources, [destination]] = await Promise.all([expand(operands), expand(last ? [last] : [])]);
  const removed = name === "mv" ? sources.map((path) => ({ path, removes: true, movedAway: true })) : [];
  if (destination === undefined) return removed;
  const isFolder = folder !== undefined || operands.length > 1 || /\/$/.test(destination);
  const into = !has("-T") && (isFolder || statOf(resolve(cwd, destination))?.isDirectory());
  const arrival = (path: string, from?: string): FileEdit =>
    from && name !== "ln" && statOf(resolve(cwd, from))?.isDirectory() ? { path, from, isFolder: true } : { path };
  if (!into) return [...removed, arrival(destination, sources[0])];
  return [...removed, ...sources.map((source) => arrival(`${destination}/${basename(source)}`, source))];
}
