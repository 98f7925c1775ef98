import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { atExit } from "./cleanup.js";
import { temporaryFolder } from "./temporary.js";

/** Temporary folders outside the workspace. Nothing is made until one is asked for. */
export class Scratch {
  #root?: { path: string; forget: () => void };

  constructor(private readonly workspace?: string) {}

  /** A new, empty folder, by its real path. */
  folder(purpose: string): string {
    this.#root ??= {
      path: realpathSync(temporaryFolder("steergate-", this.workspace)),
      forget: atExit(() => this.remove()),
    };
    return mkdtempSync(join(this.#root.path, `${purpose}-`));
  }

  remove(): void {
    if (!this.#root) return;
    this.#root.forget();
    rmSync(this.#root.path, { recursive: true, force: true, maxRetries: 3 });
    this.#root = undefined;
  }
}
