import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Under a worktree's own git directory, so that worktrees never share state. */
export function stateFolder(gitDir: string): string {
  return join(gitDir, "steergate");
}

/** Undefined when the file is missing, damaged or of another version: its owner then builds it again. */
export function readStored<Value extends { version: 1 }>(file: string): Value | undefined {
  try {
    const value = JSON.parse(readFileSync(file, "utf8"));
    return value.version === 1 ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Hooks of one session run side by side, so no reader may see half a file. */
export function writeStored<Value extends { version: 1 }>(file: string, value: Value): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const partial = `${file}.${process.pid}`;
  writeFileSync(partial, JSON.stringify(value));
  renameSync(partial, file);
}
