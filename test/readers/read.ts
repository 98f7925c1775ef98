import { readerFor } from "../../src/readers/formats.js";
import { createLocator } from "../../src/readers/locate.js";

/** Reads a report as if it came from a repository at /repo with these files. */
export async function read(
  format: Parameters<typeof readerFor>[0],
  report: unknown,
  files: string[] = [],
  pattern?: string,
) {
  const text = typeof report === "string" ? report : JSON.stringify(report);
  return (await readerFor(format))(text, { locate: createLocator({ root: "/repo", cwd: "", files }), pattern });
}
