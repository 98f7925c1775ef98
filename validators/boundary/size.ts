import * as z from "zod/mini";
import {
  type ChangedFile,
  count,
  defineValidator,
  described,
  type Finding,
  LOCKFILE_MANIFESTS,
  resultOf,
} from "../../src/sdk/builtin.js";

const MEBIBYTE = 1024 * 1024;
const limit = z.int().check(z.nonnegative());

export default defineValidator({
  id: "boundary:size",
  description: "Files, and the change as a whole, stay small enough to review",
  options: z.strictObject({
    maxFileBytes: described(z._default(limit, MEBIBYTE), "The largest size to which a change may bring a file."),
    maxFiles: described(z.optional(limit), "The most files that a change may touch."),
    maxLines: described(
      z.optional(limit),
      "The most lines that a change may add and remove, lockfiles and binaries aside.",
    ),
  }),
  async run({ change: { files }, options: { maxFileBytes, maxFiles, maxLines } }) {
    // A file that was already too large is the change's doing only if it grew.
    const findings: Finding[] = files
      .filter(({ size, oldSize }) => size > maxFileBytes && size > oldSize)
      .map(({ path, size }) => ({
        path,
        rule: "file-too-large",
        message: `This file has ${count(size, "byte")}, and the limit is ${maxFileBytes}. Make it smaller, or keep it out of the repository.`,
      }));
    const tooMany = (amount: number, unit: string, most: number): void => {
      const message = `The change touches ${count(amount, unit)}, and the limit is ${most}. Leave out what the task does not need.`;
      if (amount > most) findings.push({ rule: `too-many-${unit}s`, message });
    };
    if (maxFiles !== undefined) tooMany(files.length, "file", maxFiles);
    if (maxLines !== undefined) tooMany(await changedLines(files), "line", maxLines);
    return resultOf(findings, {
      clean: "Within the size limits.",
      found: `${count(findings.length, "size limit is", "size limits are")} exceeded.`,
    });
  },
});

async function changedLines(files: readonly ChangedFile[]): Promise<number> {
  let total = 0;
  for (const file of files) {
    if (LOCKFILE_MANIFESTS.has(file.path.slice(file.path.lastIndexOf("/") + 1))) continue;
    // Source with a stray NUL still decodes cleanly; an image or an archive does not.
    if (file.binary && (await file.read(file.status === "deleted" ? "base" : "head"))?.includes("\uFFFD")) continue;
    for (const { baseCount, headCount } of await file.hunks()) total += baseCount + headCount;
  }
  return total;
}
