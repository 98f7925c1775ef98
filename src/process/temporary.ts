import { existsSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GateError } from "../model/errors.js";
import { pathInside } from "./path-inside.js";

const SYSTEM_FOLDER = "/tmp";

const CAUSES: Record<string, string> = {
  ENOENT: "does not exist",
  ENOTDIR: "is not a folder",
  ENOSPC: "is full",
  EDQUOT: "is full",
};

/** Makes something in the temporary folder. Throws GateError if that is of no use. */
export function inTemporary<Made>(make: (folder: string) => Made, folder = tmpdir()): Made {
  try {
    return make(folder);
  } catch (thrown) {
    const { code } = thrown as NodeJS.ErrnoException;
    throw new GateError(
      "no-temporary-folder",
      `The temporary folder ${folder} ${CAUSES[code ?? ""] ?? `cannot be written to (${code})`}.`,
      `Point ${process.platform === "win32" ? "TEMP" : "TMPDIR"} at a writable folder.`,
    );
  }
}

/** Not below `workspace` where there is a choice: from there, Node would find packages in the change's node_modules. */
export function temporaryFolder(prefix: string, workspace?: string): string {
  const isWithin = (folder: string): boolean =>
    workspace !== undefined && existsSync(folder) && pathInside(workspace, realpathSync(folder)) !== undefined;
  const parent = isWithin(tmpdir()) && existsSync(SYSTEM_FOLDER) ? SYSTEM_FOLDER : tmpdir();
  return inTemporary((folder) => mkdtempSync(join(folder, prefix)), parent);
}
