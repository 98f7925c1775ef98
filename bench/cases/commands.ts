import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { COVERAGE_FORMATS, type Format, isOneOf } from "../../src/policy/sections/command.js";
import type { BenchCase, Contestant } from "../case.js";
import { commitFiles } from "../git.js";
import { FORMATS, LINES_PER_FILE, sourceLine, sourcePath, toolReport } from "../tool-reports.js";

const LIMIT = { maxMs: 5000, maxMegabytes: 600 };
const SIZES = {
  "10,000 findings": { files: 100 },
  "100,000 findings": { files: 1000 },
  "100 MB": { files: 100, bytes: 100e6 },
  "100,000 findings in 100 MB": { files: 1000, bytes: 100e6 },
};
const PACKAGES = 10;

const SOURCE = Array.from({ length: LINES_PER_FILE }, (_, row) => `${sourceLine(row + 1)}\n`).join("");

function sources(files: number): Record<string, string> {
  return Object.fromEntries(Array.from({ length: files }, (_, file) => [sourcePath(file), SOURCE]));
}

function checkWith(steergate: string[], validators: object): string[] {
  return [...steergate, "check", "--policy-inline", JSON.stringify({ preset: "none", validators })];
}

function readerCase(format: Format): BenchCase {
  return {
    name: `reader: ${format}`,
    runs: 3,
    targets: [
      { contestant: "100,000 findings", against: "10,000 findings", maxRatio: 10 },
      { contestant: "100,000 findings", ...LIMIT },
      { contestant: "100 MB", ...LIMIT },
      { contestant: "100,000 findings in 100 MB", ...LIMIT },
    ],
    async prepare(folder, steergate) {
      const cwd = join(folder, "repo");
      commitFiles(cwd, sources(1000));
      const contestants = Object.entries(SIZES).map(([name, size], index): Contestant => {
        const report = join(folder, `report-${index}`);
        writeFileSync(report, toolReport(format, size));
        const entry = {
          command: `cat ${report}`,
          format,
          baseFailures: format === "junit" || format === "tap" ? "fail" : undefined,
        };
        const command = [...checkWith(steergate, { "custom:tool": entry }), "--format", "markdown"];
        const passes = isOneOf(COVERAGE_FORMATS, format);
        return {
          name,
          command,
          cwd,
          exitCode: passes ? 0 : 1,
          prints: passes ? "custom:tool" : String(size.files * LINES_PER_FILE),
        };
      });
      return { contestants };
    },
  };
}

const newFindings: BenchCase = {
  name: "findings: new, among 10,000 old ones",
  runs: 5,
  targets: [{ contestant: "base cached", against: "base run" }],
  async prepare(folder, steergate) {
    const cwd = join(folder, "repo");
    commitFiles(cwd, sources(100));
    writeFileSync(join(cwd, sourcePath(0)), `export const added = 1\n${SOURCE}`);
    const lint = {
      command: `git grep -n '[^;]$' | sed 's/:export.*/: error: Missing semicolon./'`,
      format: "text",
      findings: "new",
    };
    const contestant = {
      command: checkWith(steergate, { "custom:lint": lint }),
      cwd,
      exitCode: 1,
      prints: "found 1 problem",
    };
    const cache = join(folder, "cache");
    return {
      contestants: [
        {
          ...contestant,
          name: "base run",
          env: { STEERGATE_CACHE_DIR: cache },
          before: () => rmSync(cache, { recursive: true, force: true }),
        },
        { ...contestant, name: "base cached", env: { STEERGATE_CACHE_DIR: cache } },
      ],
    };
  },
};

/** A real `node --test` run with a fixed amount of work. */
const suite = (concurrency: boolean): string => `import { pbkdf2 } from "node:crypto";
import { describe, it } from "node:test";
import { salt } from "./index.mjs";
describe("keys", { concurrency: ${concurrency} }, () => {
  for (let round = 0; round < 10; round++) it("derives " + round, (_, done) => pbkdf2("key", salt, 300000, 32, "sha512", done));
});
`;

/** Ten suites that each use one core run side by side, so one of them cannot take less than cores / 10 of that time. */
const retry = (everyCore: boolean): BenchCase => ({
  name: `cache: a retry that touched one package of ten, each on ${everyCore ? "every core" : "one core"}`,
  runs: 3,
  targets: [{ contestant: "retry", against: "first attempt", maxRatio: 0.2 }],
  async prepare(folder, steergate) {
    const cwd = join(folder, "repo");
    const packages = Array.from({ length: PACKAGES }, (_, index) => `packages/p${index}`);
    const files = packages.flatMap((path) => [
      [`${path}/index.mjs`, 'export const salt = "0";\n'],
      [`${path}/index.test.mjs`, suite(everyCore)],
    ]);
    commitFiles(cwd, Object.fromEntries(files));
    const entries = packages.map((path, index) => [
      `custom:unit-${index}`,
      { command: "node --test --test-reporter=tap", format: "tap", cwd: path, inputs: [`${path}/**`] },
    ]);
    const cache = join(folder, "cache");
    const contestant = {
      command: checkWith(steergate, Object.fromEntries(entries)),
      cwd,
      env: { STEERGATE_CACHE_DIR: cache },
    };
    let edits = 0;
    const touchOne = (): void =>
      writeFileSync(join(cwd, "packages/p0/index.mjs"), `export const salt = "${++edits}";\n`);
    return {
      contestants: [
        { ...contestant, name: "first attempt", before: () => rmSync(cache, { recursive: true, force: true }) },
        { ...contestant, name: "retry", before: touchOne, prints: "(cached)" },
      ],
    };
  },
});

export const cases: BenchCase[] = [...FORMATS.map(readerCase), newFindings, retry(true), retry(false)];
