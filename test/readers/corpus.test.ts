import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { decode } from "../../src/model/text.js";
import { readerFor } from "../../src/readers/formats.js";

/** Real tools' reports with their right answers. They belong to other projects, so they are kept outside this one. */
const CORPUS = join(import.meta.dirname, "../../../shared/samples/reports");
/** The corpus counts every SARIF result, also those that are suppressed or gone. */
const HIDDEN = /with_accepted_suppression=(\d+) baseline_absent=(\d+)/;

const rows = existsSync(CORPUS) ? readFileSync(join(CORPUS, "SOURCES.tsv"), "utf8").trim().split("\n").slice(1) : [];
const samples = rows.map((row) => row.split("\t")).filter(([file]) => !file?.startsWith("schema/"));

describe.skipIf(samples.length === 0)("real reports", () => {
  test.each(samples)(
    "%s",
    async (file, _repo, _path, _licence, expected, firstPath, firstLine, _commit, _scrubbed, note) => {
      const reader = await readerFor(file.split("/")[0] as Parameters<typeof readerFor>[0]);
      const locate = (printed: string) => (firstPath !== "" && printed.endsWith(firstPath) ? firstPath : undefined);
      const read = () => reader(decode(readFileSync(join(CORPUS, file))), { locate });
      if (note.includes("must not read as green")) return expect(read).toThrow(/tool failed/);

      const { diagnostics, tests, coverage = [] } = read();
      const uncovered = coverage.flatMap(([path, hits]) =>
        [...new Set(hits.map(([line]) => line))]
          .filter((line) => hits.every(([other, count]) => other !== line || count === 0))
          .map((line) => ({ path: locate(path), line })),
      );
      const found = diagnostics ?? tests?.filter(({ status }) => status === "failed") ?? uncovered;
      const [, suppressed = 0, absent = 0] = HIDDEN.exec(note) ?? [];
      const nested = /nested_failures=(\d+)/.exec(note)?.[1] ?? 0;
      expect(found.length).toBe(Number(expected) - Number(suppressed) - Number(absent) + Number(nested));
      if (firstPath !== "")
        expect([found[0]?.path, found[0]?.line]).toEqual([firstPath, Number(firstLine) || undefined]);
    },
  );
});
