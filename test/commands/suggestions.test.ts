import { expect, test } from "vitest";
import { POLICY, scenario } from "../action/scenarios.js";

test("a formatter's diff reaches the pull request once, on the head's own lines, from the job that judges", async () => {
  const rows = Array.from({ length: 30 }, (_, row) => `line ${row + 1}\n`).join("");
  const base = rows.replace("line 5\n", "old  spaces\n");
  const head = base.replace("line 20\nline 21\n", "```  js\nnew  spaces\n");
  const entry = { command: "tr -s ' ' < a.md | diff -u a.md -", format: "diff" };
  const job = await scenario({
    base: { [POLICY]: `preset: none\nvalidators:\n  custom:format: ${JSON.stringify(entry)}\n`, "a.md": base },
    change: { "a.md": head },
  });
  // The test merge, on which the command runs, has its lines one further down.
  job.commitOn("main", { "a.md": `title\n${base}` });
  const executed = await job.run({ inputs: { mode: "execute" } });
  await job.run({ inputs: { mode: "judge", "shard-reports": executed.outputs["report-path"] } });
  const body = expect.stringContaining("````suggestion\n``` js\nnew spaces\n````");
  expect(job.pull.reviewComments).toMatchObject([{ path: "a.md", startLine: 20, line: 21, body }]);

  job.push({ "a.md": head.replace("line 10\n", "line 10\nmore\n") });
  expect((await job.run()).statuses).toEqual({ "custom:format": "fail" });
  expect(job.pull.reviewComments).toHaveLength(1);
});
