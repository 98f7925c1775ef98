import { appendFileSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText, statOf } from "./disk.js";
import { stateFolder } from "./store.js";

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
const MAX_NAME = 180;

function fileName(text: string): string {
  const name = text.replace(/^\.|[^\w.-]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
  return name.length <= MAX_NAME ? name : name.slice(0, MAX_NAME / 2) + name.slice(-MAX_NAME / 2);
}

/** A record of what happened must not decide what happens: a full disk or a read-only `.git` turns no guard off. */
export function bestEffort<Value>(write: () => Value): Value | undefined {
  try {
    return write();
  } catch {
    return undefined;
  }
}

export function append(file: string, text: string): void {
  if (!statOf(file)) mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  appendFileSync(file, text);
}

/** One session's state. Its hooks run side by side, so each fact is a file that is created once or appended to. */
export class Session {
  readonly folder: string;

  constructor(gitDir: string, id: string) {
    this.folder = join(stateFolder(gitDir), "sessions", fileName(id));
  }

  file(name: string): string {
    return join(this.folder, fileName(name));
  }

  has(name: string): boolean {
    return statOf(this.file(name)) !== undefined;
  }

  /** True for the first caller alone. */
  once(name: string): boolean {
    if (this.has(name)) return false;
    return bestEffort(() => this.write(name, "", "wx")) !== undefined;
  }

  /** Adds one, and gives the new count. */
  count(name: string): number {
    bestEffort(() => append(this.file(name), "."));
    return statOf(this.file(name))?.size ?? 0;
  }

  /** Gives the file's path. */
  write(name: string, text: string, flag = "w"): string {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.file(name), text, { flag });
    return this.file(name);
  }

  read(name: string): string | undefined {
    return readText(this.file(name));
  }

  add(list: string, item: unknown): void {
    bestEffort(() => append(this.file(list), `${JSON.stringify(item)}\n`));
  }

  items<Item>(list: string): Item[] {
    return (this.read(list) ?? "")
      .split("\n")
      .flatMap((row) => (row ? (bestEffort(() => [JSON.parse(row)]) ?? []) : []));
  }

  /** Empties a list. Of two callers, one gets its items. */
  take<Item>(list: string): Item[] {
    if (!this.has(list)) return [];
    const taken = `taken-${process.pid}`;
    bestEffort(() => renameSync(this.file(list), this.file(taken)));
    const items = this.items<Item>(taken);
    this.forget(taken);
    return items;
  }

  /** Removes every fact whose name starts so. */
  forget(prefix: string): void {
    const names = bestEffort(() => readdirSync(this.folder)) ?? [];
    for (const name of names.filter((name) => name.startsWith(prefix)))
      rmSync(join(this.folder, name), { force: true });
  }

  /** Removes the sessions beside this one that have long been idle. */
  prune(): void {
    const sessions = dirname(this.folder);
    for (const name of bestEffort(() => readdirSync(sessions)) ?? []) {
      const folder = join(sessions, name);
      const idle = Date.now() - (statOf(folder)?.mtimeMs ?? Date.now());
      if (idle > KEEP_MS && folder !== this.folder) rmSync(folder, { recursive: true, force: true });
    }
  }
}
