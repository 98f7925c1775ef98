import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { runValidator } from "../../../src/testing/index.js";
import dependencies from "../../../validators/contract/dependencies.js";

const [NPM, YARN, OWN] = ["https://npm.test", "https://yarn.test", "https://own.test"];
const PATH = mkdtempSync(join(tmpdir(), "managers-"));
for (const [name, address] of Object.entries({ npm: NPM, yarn: YARN }))
  writeFileSync(join(PATH, name), `#!/bin/sh\necho ${address}\n`, { mode: 0o755 });
afterAll(() => rmSync(PATH, { recursive: true }));

const lock = (registry) => ({ "yarn.lock": `left@1:\n  resolved "${registry}/left/-/left-1.tgz"\n` });
const npmrc = (registry) => ({ ".npmrc": `registry=${registry}\n` });

test.skipIf(process.platform === "win32").each([
  ["a lockfile goes from npm's default to Yarn's", lock(NPM), lock(YARN), true],
  ["a lockfile goes from Yarn's default to npm's", lock(YARN), lock(NPM), true],
  ["the settings go from npm's default to Yarn's", npmrc(NPM), npmrc(YARN), true],
  ["a lockfile leaves the project's own registry", lock(OWN), lock(YARN), false],
  ["the settings leave the project's own registry", npmrc(OWN), npmrc(YARN), false],
  ["a lockfile leaves the defaults", lock(NPM), lock(OWN), false],
  ["a lockfile loses TLS", lock(NPM), lock("http://yarn.test"), false],
])("%s", async (_, before, after, passed) => {
  expect((await runValidator(dependencies, { before, after, context: { env: { PATH } } })).passed).toBe(passed);
});
