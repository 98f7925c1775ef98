import { type Fields, isFields } from "../../model/fields.js";
import { textAt } from "../payload.js";
import { isPatch, patchEdits } from "./patch.js";

/** What a call is about to do to one file. */
export interface FileEdit {
  /** As the agent wrote it. */
  path: string;
  /** The file or folder goes away. */
  removes?: boolean;
  /** It is removed by a move whose outcome cannot be told, so its text is not known to be lost. */
  movedAway?: boolean;
  /** It is a folder that is copied or moved here, with all that it holds. */
  isFolder?: boolean;
  /** Where its content comes from, on a move or in the copy of a folder. */
  from?: string;
  /** The text that it puts in, and the text that it takes out. */
  added?: string;
  replaced?: string;
  /** The file's text afterwards. Absent, or giving undefined, when that cannot be told. */
  apply?(text: string): string | undefined;
}

const PATH_KEYS = ["file_path", "filePath", "notebook_path", "path", "absolute_path", "target_file", "target_notebook"];
const LIST_KEYS = ["paths", "files", "filePaths", "include"];

/** The paths that a call's arguments name, under any host's keys. */
export function namedPaths(input: Fields): string[] {
  const listed = LIST_KEYS.map((key) => input[key]).filter(Array.isArray);
  const values = [...PATH_KEYS.map((key) => input[key]), ...listed.flat()];
  return [...new Set(values.filter((value): value is string => typeof value === "string" && value !== ""))];
}

export function editsOf(toolName: string, input: Fields): FileEdit[] {
  const patch = textAt(input, "patchText", "patch", "input", "command");
  if (patch !== undefined && isPatch(patch)) return patchEdits(patch);
  const [source, destination] = [textAt(input, "source"), textAt(input, "destination")];
  if (source && destination) {
    return [
      { path: source, removes: true },
      { path: destination, from: source, apply: (text) => text },
    ];
  }
  const paths = namedPaths(input);
  if (/delete/i.test(toolName)) return paths.map((path) => ({ path, removes: true }));
  const steps = [input.edits, input.replacements].find(Array.isArray)?.filter(isFields) ?? [input];
  return steps.flatMap((step) => [...new Set([...paths, ...namedPaths(step)])].map((path) => textEdit(path, step)));
}

function textEdit(path: string, step: Fields): FileEdit {
  const unix = (text?: string): string | undefined => text?.replaceAll("\r\n", "\n");
  const content = textAt(step, "content", "contents", "file_text");
  if (content !== undefined) return { path, added: content, apply: () => content };
  const replaced = unix(textAt(step, "old_string", "oldString", "old_str", "oldText"));
  const added = unix(textAt(step, "new_string", "newString", "new_str", "newText"));
  if (replaced === undefined || added === undefined) return { path, added };
  const everywhere =
    step.replace_all || step.replaceAll || step.allow_multiple || Number(step.expected_replacements) > 1;
  const apply = (text: string): string | undefined => {
    if (replaced === "") return text === "" ? added : undefined;
    if (!text.includes(replaced)) return undefined;
    return everywhere ? text.replaceAll(replaced, () => added) : text.replace(replaced, () => added);
  };
  return { path, added, replaced, apply };
}
