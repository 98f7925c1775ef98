import { type ChangedFile, splitLines } from "../../../src/sdk/builtin.js";
import { isProductCode, STUB } from "./suspects.js";

export type Moved = (file: ChangedFile, line: number, endLine: number) => boolean;

/** Whether the change removed these very lines from product code, where they may have stood in a string or a macro. */
export async function movedIn(files: readonly ChangedFile[], suspects: readonly ChangedFile[]): Promise<Moved> {
  const removed: string[] = [];
  for (const file of files.filter(({ path }) => isProductCode(path)))
    for (const { text } of await file.removedLines()) removed.push(text.trim());
  const steps = new Set(removed.map((text, at) => `${text}\n${removed[at + 1]}`));
  const whole = new Set(removed);
  const heads = new Map<ChangedFile, string[]>();
  // A base with a syntax error may hide its stubs, so there the diff says which are new.
  const written = new Map<ChangedFile, number[]>();
  for (const file of suspects) {
    heads.set(file, splitLines((await file.read("head")) ?? ""));
    if ((await file.syntax("base"))?.hasError)
      written.set(
        file,
        (await file.addedLines()).filter(({ text }) => STUB.test(text.slice(0, 500))).map(({ line }) => line),
      );
  }
  return (file, line, endLine) => {
    if (written.get(file)?.every((at) => at < line || at > endLine)) return true;
    const lines = (heads.get(file) ?? []).slice(line - 1, endLine).map((text) => text.trim());
    return lines.every((text, at) => (at === 0 ? whole.has(text) : steps.has(`${lines[at - 1]}\n${text}`)));
  };
}
