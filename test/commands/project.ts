import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Result } from "../../src/model/report.js";
import { tempFolder } from "../support/environment.js";
import { POLICY, policyOf, runGate } from "../support/gate.js";
import { type Edits, TestRepo } from "../support/repo.js";

/** A repository whose policy has these entries, with `change` in its worktree, and a cache of its own. */
export function project(entries: Record<string, object>, base: Edits = {}, change: Edits = { "notes.txt": "new\n" }) {
  const validators = Object.fromEntries(
    Object.entries(entries).map(([id, entry]) => [id.includes(":") ? id : `custom:${id}`, entry]),
  );
  const repo = TestRepo.create({ [POLICY]: policyOf(validators), ...base }).write(change);
  const outside = tempFolder("outside");
  const cache = join(outside, "cache");
  return {
    repo,
    outside,
    cache,
    /** Results by the names that they were given. Commands can write to `$OUTSIDE`. */
    async run(env: Record<string, string> = {}): Promise<Record<string, Result>> {
      const { report } = await runGate(repo, { env: { OUTSIDE: outside, STEERGATE_CACHE_DIR: cache, ...env } });
      if (report.results.length === 0) throw new Error(report.errors[0]?.message);
      return Object.fromEntries(report.results.map((result) => [result.id.replace("custom:", ""), result]));
    },
    /** The lines of a file in `$OUTSIDE`. */
    logged: (name: string) =>
      existsSync(join(outside, name)) ? readFileSync(join(outside, name), "utf8").trim().split("\n") : [],
  };
}

export const statusesOf = (results: Record<string, Result>) =>
  Object.fromEntries(Object.entries(results).map(([name, { status }]) => [name, status]));

export const placesOf = ({ findings }: Result) =>
  findings.map(({ path, line }) => (path ? `${path}:${line}` : "nowhere"));

/** Runs each entry of a table once, and gives the statuses beside those expected. */
export async function statusTable(rows: [entry: object, status: string][], base?: Edits, change?: Edits) {
  const results = await project(
    Object.fromEntries(rows.map(([entry], index) => [`row-${index}`, entry])),
    base,
    change,
  ).run();
  return rows.map(([entry], index) => [entry, results[`row-${index}`]?.status]);
}

/**
 * A test runner in shell that prints TAP. Each line of test/*.t is a name and a condition, which sees the variables of src/*.sh.
 * A file that starts with `needs NAME` fails to load without that variable.
 */
export const RUNNER = {
  "run-tests": `#!/bin/sh
for source in src/*.sh; do . "./$source"; done
n=0
for file in \${TESTS:-test/*.t}; do
  [ -f "$file" ] || continue
  row=0
  while read -r test condition; do
    row=$((row + 1))
    if [ "$test" = needs ]; then
      eval "[ -n \\"\\$$condition\\" ]" && continue
      n=$((n + 1)); failed=1; echo "not ok $n - $file"; break
    fi
    n=$((n + 1))
    if [ "$condition" = skip ]; then echo "ok $n - $test # SKIP"
    elif eval "$condition"; then echo "ok $n - $test"
    else failed=1; echo "not ok $n - $test"; echo "# sum is $sum at $PWD/$file line $row."; fi
  done < "$file"
done
echo "1..$n"
exit \${failed:-0}
`,
};
export const UNIT = { command: "./run-tests", format: "tap" };
