import { type ChangedFile, splitLines } from "../../../src/sdk/builtin.js";
import { isProductCode } from "./suspects.js";

export type Moved = (file: ChangedFile, line: number, endLine: number) => boolean;

/** Whether the change removed these very lines from product code, where they may have stood in a string or a macro. */
export async function movedIn(files: readonly ChangedFile[], suspects: readonly ChangedFile[]): Promise<Moved> {
  const removed: string[] = [];
  for (const file of files.filter(({ path }) => isProductCode(path)))
    for (const { text } of await file.removedLines()) removed.push(text.trim());
  const steps = new Set(removed.map((text, at) => `${text}\n${removed[at + 1]}`));
  const whole = new Set(removed);
  const heads = new Map<ChangedFile, string[]>();
  for (const file of suspects) heads.set(file, splitLines((await file.read("head")) ?? ""));
  return (file, line, endLine) => {
    const lines = (heads.get(file) ?? []).slice(line - 1, endLine).map((text) => text.trim());
    return lines.every((text, at) => (at === 0 ? whole.has(text) : steps.has(`${lines[at - 1]}\n${text}`)));
  };
}
