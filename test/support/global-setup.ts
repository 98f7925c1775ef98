import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives the run one temporary folder, and removes it with all that the tests left there. */
export default function setup() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "gate-tests-")));
  process.env.TEST_TEMP_ROOT = root;
  return () => rm(root, { recursive: true, force: true, maxRetries: 3 });
}
