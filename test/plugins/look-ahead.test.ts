import { join } from "node:path";
import { expect, test } from "vitest";
import { takeWorker } from "../../src/plugins/boot.js";
import { bootIfLikely } from "../../src/plugins/look-ahead.js";
import { TestRepo } from "../support/repo.js";

test("a worker boots ahead from any folder of a checkout with plugins, but not from a checkout inside it", async () => {
  const { dir } = TestRepo.empty().write({ ".steergate/plugins/a.mjs": "", "src/a.ts": "", "vendor/lib/.git": "" });
  expect(await bootIfLikely(join(dir, "vendor/lib"))).toBe(false);
  expect(await bootIfLikely(join(dir, "src"))).toBe(true);
  await takeWorker().worker.terminate();
});
