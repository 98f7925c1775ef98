import { join } from "node:path";
import type { BenchCase, Contestant } from "../case.js";
import { commitFiles } from "../git.js";
import { repeated } from "../repeated.js";

type Files = Record<string, string>;

const IDS = [
  "boundary:secrets",
  "boundary:hidden-text",
  "integration:ci-integrity",
  "regression:config-integrity",
  "contract:dependencies",
];

/** About 250 bytes a package. In the head, one in a hundred is updated and the last has lost its hash. */
function lockfile(packages: number, head: boolean): Files {
  const entry = (index: number): string => {
    const version = head && index % 100 === 0 ? "1.0.1" : "1.0.0";
    const hash =
      head && index === packages - 1 ? "" : `,\n      "integrity": "sha512-${`${index}`.padStart(86, "A")}=="`;
    return `,\n    "node_modules/p${index}": {\n      "version": "${version}",\n      "resolved": "https://registry.test/p${index}/-/p${index}-${version}.tgz"${hash}\n    }`;
  };
  return {
    "package.json": "{}",
    "package-lock.json": `{\n  "packages": {\n    "": {}${repeated(packages, entry)}\n  }\n}\n`,
  };
}

function bundle(functions: number, head: boolean): Files {
  return head
    ? {
        "app.min.js": `${repeated(functions, (index) => `function f${index}(a){return a?"é${index}":b.c(a,${index})}`)}/*\u202E*/`,
      }
    : { "README.md": "" };
}

function configs(packages: number, head: boolean): Files {
  const files = Array.from({ length: packages }, (_, index) => [
    [
      `p${index}/tsconfig.json`,
      JSON.stringify({ compilerOptions: { strict: !head || index > 0, outDir: `out/${head}` } }),
    ],
    [
      `p${index}/package.json`,
      JSON.stringify({ scripts: { test: head ? "vitest run" : "jest" }, dependencies: { left: head ? "2" : "1" } }),
    ],
  ]);
  return Object.fromEntries(files.flat());
}

/** The large input is ten times the small one. Each has one planted finding. */
function growth(name: string, size: number, files: (size: number, head: boolean) => Files, prints: string): BenchCase {
  return {
    name: `checks: ${name}`,
    runs: 3,
    targets: [
      { contestant: "large", against: "small", maxRatio: 10 },
      { contestant: "large", maxMs: 5000, maxMegabytes: 600 },
    ],
    async prepare(folder, steergate) {
      const contestants: Contestant[] = [];
      for (const [label, amount] of [["small", size / 10] as const, ["large", size] as const]) {
        const cwd = join(folder, label);
        for (const side of [files(amount, false), files(amount, true)]) commitFiles(cwd, side);
        const command = [
          ...steergate,
          "check",
          "--base",
          "HEAD~",
          "--head",
          "HEAD",
          "--author",
          "agent",
          ...IDS.flatMap((id) => ["--only", id]),
        ];
        contestants.push({ name: label, command, cwd, exitCode: 1, prints });
      }
      return { contestants };
    },
  };
}

export const cases: BenchCase[] = [
  growth("a 50 MB lockfile", 200_000, lockfile, "integrity hash"),
  growth("a 20 MB minified bundle", 400_000, bundle, "U+202E"),
  growth("2,000 packages' configs", 2000, configs, "compilerOptions.strict"),
];
