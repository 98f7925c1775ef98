// Runs actionlint and zizmor, as they come, on all that `init` can write. test/runner/run.sh calls it.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const root = mkdtempSync(join(tmpdir(), "lint-init-"));
process.env.TEST_TEMP_ROOT = root;
process.on("exit", () => rmSync(root, { recursive: true }));
const { planOrg } = await import("../../src/adopt/init/org.js");
const { PLACEHOLDER } = await import("../../src/adopt/init/pins.js");
const { writePlan } = await import("../../src/adopt/init/plan.js");
const { ACTION, freshRepo, init, PROJECTS } = await import("./projects.js");

const plans = [await init(freshRepo({}), { checks: "ci" })];
for (const action of [PLACEHOLDER, ACTION]) {
  for (const files of Object.values(PROJECTS)) plans.push(await init(freshRepo(files), { action }));
  const org = await planOrg(freshRepo({}).dir, "example/policy", { action, env: process.env });
  writePlan(org);
  plans.push(org);
}
const written = (pattern: RegExp) =>
  plans.flatMap((plan) => Object.keys(plan.files).flatMap((path) => (pattern.test(path) ? join(plan.root, path) : [])));
const run = (tool: string, ...args: string[]) =>
  execFileSync(resolve(process.env.STEERGATE_TOOLS ?? "", tool), args, { cwd: root, stdio: "inherit" });

console.log(`Linting ${written(/workflows/).length} workflows written by init.`);
run("actionlint", ...written(/workflows/));
run("zizmor", "--offline", "--quiet", "--no-config", "--strict-collection", ...written(/workflows|^action/));
