import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { GateError } from "../model/errors.js";

const CAUSES: Record<string, string> = {
  ENOENT: "does not exist",
  ENOTDIR: "is not a folder",
  ENOSPC: "is full",
  EDQUOT: "is full",
};

/** Makes something in the temporary folder. Throws GateError if that is of no use. */
export function inTemporary<Made>(make: (folder: string) => Made): Made {
  const folder = tmpdir();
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

export function temporaryFolder(prefix: string): string {
  return inTemporary((folder) => mkdtempSync(join(folder, prefix)));
}
