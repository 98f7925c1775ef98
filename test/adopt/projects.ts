import { withClone } from "../../src/adopt/clone.js";
import { writePlan } from "../../src/adopt/init/plan.js";
import { type InitOptions, planRepository } from "../../src/adopt/init/repository.js";
import { cleanEnv } from "../support/environment.js";
import { type Edits, TestRepo } from "../support/repo.js";

export const ACTION = `tools/steergate@${"a".repeat(40)}`;
export { POLICY } from "../support/gate.js";
export const GATE = ".github/workflows/steergate.yml";
export const CI = {
  ".github/workflows/ci.yml": "on: [push]\njobs: { test: { runs-on: x, steps: [{ run: make }] } }\n",
};

export const manifest = (scripts: object, more = {}) => JSON.stringify({ scripts, ...more });
const TESTED = { "package.json": manifest({ test: "node --test" }) };

/** One of each kind that `init` knows. */
export const PROJECTS = {
  empty: { "README.md": "# Demo\n" },
  npm: { ...TESTED, "package-lock.json": "{}", ".nvmrc": "22\n", ".gitmodules": "" },
  unlocked: TESTED,
  pnpm: { ...TESTED, "pnpm-lock.yaml": "lockfileVersion: '6.0'\n" },
  corepack: { "package.json": manifest({ test: "ava" }, { packageManager: "pnpm@10.1.0" }), "pnpm-lock.yaml": "" },
  yarn: { ...TESTED, "yarn.lock": "# yarn lockfile v1\n" },
  berry: { ...TESTED, "yarn.lock": "__metadata:\n  version: 8\n" },
  bun: { ...TESTED, "bun.lock": "{}" },
  requirements: { "requirements.txt": "flask\n", "requirements-dev.txt": "PyTest>=8  # tests\rflake8==7\n" },
  extras: { "pyproject.toml": '[project]\nname = "x"\n[project.optional-dependencies]\ntest = ["pytest"]\n' },
  uv: {
    "pyproject.toml": '[dependency-groups]\nold = ["pytest<7"]\ntests = ["pytest", "ruff", "mypy"]\n',
    "uv.lock": "",
  },
  poetry: { "pyproject.toml": '[tool.poetry.group.test.dependencies]\npytest = "^8"\n' },
  go: { "go.mod": "module x\n" },
  rust: { "Cargo.toml": "[package]\n", "Cargo.lock": "", "rustfmt.toml": "" },
  mixed: {
    "apps/web/package.json": manifest({ build: "vite build", test: "vitest" }),
    "api/go.mod": "module x\n",
    "examples/demo/go.mod": "module y\n",
    "odd $(name)/go.mod": "module z\n",
  },
} satisfies Record<string, Edits>;

/** A repository with no commit yet. */
export function freshRepo(files: Edits) {
  return TestRepo.empty().write(files);
}

export async function init({ dir }: TestRepo, options: Partial<InitOptions> = {}) {
  const given: InitOptions = { action: ACTION, checks: "commands", refresh: true, env: cleanEnv(), ...options };
  const plan = await withClone(dir, given.env, (repository, scratch) => planRepository(repository, given, scratch));
  writePlan(plan);
  return plan;
}
