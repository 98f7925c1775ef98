import { sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { GateError } from "../model/errors.js";
import { folderSource } from "../policy/folder-source.js";
import { childEnvironment } from "../process/environment.js";
import { pathInside } from "../process/path-inside.js";
import { runProcess } from "../process/run.js";
import { Scratch } from "../process/scratch.js";
import { stagerFor } from "./modules/stage.js";
import { withoutStaging } from "./modules/staged-name.js";

const TEST_FILE = /\.(test|spec)\.[cm]?[jt]s$/;

/** Runs the tests in a folder below `root` with Node's runner, loading them as the gate loads plugins. */
export async function runPluginTests(
  root: string,
  folder: string,
  env: NodeJS.ProcessEnv,
): Promise<{ passed: boolean; output: string }> {
  const scratch = new Scratch();
  try {
    const source = folderSource(root, scratch);
    const files = await source.list(pathInside(root, folder) ?? "..");
    const tests = files.filter(({ path }) => TEST_FILE.test(path) && !path.includes("node_modules/"));
    if (tests.length === 0) {
      throw new GateError("no-tests", `${folder} has no *.test.* files.`, "`steergate plugin new NAME` writes one.");
    }
    const stage = stagerFor(source, { onDisk: true });
    const staged = await Promise.all(tests.map(({ path }) => stage(path)));
    const args = ["--test", "--test-reporter=spec", ...staged.map(({ url }) => fileURLToPath(url))];
    const run = await runProcess({ command: process.execPath, args, cwd: root, env: childEnvironment(env) });
    const copy = await source.unpack([]);
    const output = (run.stdout + run.stderr).replaceAll(`${pathToFileURL(copy).href}/`, "").replaceAll(copy + sep, "");
    return { passed: run.exitCode === 0, output: withoutStaging(output) };
  } finally {
    scratch.remove();
  }
}
