import { tableOf, textOf } from "../../../../validators/shared/documents/values.js";
import type { Project } from "../project.js";
import type { Command, Stack, Step } from "./stack.js";

const LOCKFILES = {
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
};
type Manager = keyof typeof LOCKFILES;
const MANAGERS = Object.keys(LOCKFILES) as Manager[];

/** For each command, the scripts that may stand for it, best first. Their words may come in any order. */
const SCRIPTS = {
  build: ["build"],
  typecheck: ["typecheck", "check:type", "check:types", "test:types"],
  lint: ["lint:ci", "lint:check", "lint", "test:lint"],
  format: ["format:check", "fmt:check", "prettier:check", "test:format"],
  test: ["test:ci", "test", "test:unit"],
};
/** It edits files, never ends, or is what `npm init` left. */
const NO_CHECK = /\s(--(fix|write|apply|watch(All)?|ui)(?![\w-]|=false)|-w$|watch\b)|no test specified/;
/** One program and its arguments, so that further ones reach it. */
const ALONE = /^[^&|;<>#]*$/;

export const node: Stack = {
  name: "node",
  manifests: ["package.json"],
  async detect(project) {
    const manifest = await project.table("package.json");
    const declared = MANAGERS.find((name) => textOf(manifest.packageManager).startsWith(`${name}@`));
    const manager = declared ?? MANAGERS.find((name) => project.first(...LOCKFILES[name])) ?? "npm";
    const install = await installLine(project, manager);
    const scripts = tableOf(manifest.scripts);
    const checks = Object.keys(scripts).filter(
      (key) => textOf(scripts[key]).trim() && !NO_CHECK.test(textOf(scripts[key])),
    );
    const found = Object.entries(SCRIPTS).flatMap(([name, candidates]) => {
      const [script] = candidates.flatMap((wanted) => checks.filter((key) => wordsOf(key) === wordsOf(wanted)));
      return script ? { name, script } : [];
    });
    const builds = found.some(({ name }) => name === "build");
    const setup = builds ? `${install} && ${manager} run build` : install;
    const commands = found.map(
      ({ name, script }): Command => ({
        name,
        ...reporting(`${manager} run ${script}`, textOf(scripts[script]).trim(), manager === "npm" ? " --" : "", setup),
        // The others may read what it writes, and must not run while it does.
        needs: builds && name !== "build" ? ["build"] : undefined,
      }),
    );
    const steps = [setUpNode(project), ...(await setUpManager(project, manager, declared)), { run: install }];
    return { tool: manager, steps, commands };
  },
};

function wordsOf(script: string): string {
  return script.split(/[:_-]/).sort().join(":");
}

function reporting(run: string, script: string, dashes: string, setup: string): Omit<Command, "name"> {
  const runsOnly = (program: RegExp): boolean =>
    program.test(script) && ALONE.test(script) && !/\s(-f|-o|--format|--output-?file|--reporters?)\b/i.test(script);
  if (runsOnly(/^eslint(\s|$)/)) {
    return {
      command: `${run}${dashes} --format json --output-file {report}`,
      format: "eslint",
      findings: "new",
      setup,
    };
  }
  if (runsOnly(/^vitest(\s(?!bench\b)|$)/)) {
    const command = `${run}${dashes} --reporter=default --reporter=junit --outputFile.junit={report}`;
    return { command, format: "junit", setup };
  }
  // Node takes no option after a file's name.
  if (runsOnly(/^node(?=.* --test( |$))(?!.*--test-reporter)( --\S+)+$/)) {
    return { command: `${run}${dashes} --test-reporter=tap`, format: "tap", setup };
  }
  return runsOnly(/^(vue-)?tsc(\s|$)/) ? { command: run, format: "text" } : { command: run };
}

async function installLine(project: Project, manager: Manager): Promise<string> {
  const lockfile = project.first(...LOCKFILES[manager]);
  if (manager === "npm") return lockfile ? "npm ci" : "npm install --no-package-lock";
  if (lockfile === undefined) return `${manager} install`;
  const modernYarn = manager === "yarn" && /^__metadata:/m.test(await project.text(lockfile));
  return `${manager} install ${modernYarn ? "--immutable" : "--frozen-lockfile"}`;
}

function setUpNode(project: Project): Step {
  const file = project.first(".nvmrc", ".node-version");
  const version: Record<string, string | number> = file
    ? { "node-version-file": project.fromRoot(file) }
    : { "node-version": 24 };
  return { uses: "actions/setup-node", with: { ...version, "package-manager-cache": false } };
}

async function setUpManager(project: Project, manager: Manager, declared?: Manager): Promise<Step[]> {
  if (manager === "npm") return [];
  if (manager === "bun") return [{ uses: "oven-sh/setup-bun" }];
  // Node 25 and later come without Corepack.
  if (declared || manager === "yarn") return [{ run: "npm install --global corepack && corepack enable" }];
  const lockfileVersion = /^lockfileVersion: ['"]?(\d+)/m.exec(await project.text("pnpm-lock.yaml"))?.[1] ?? "";
  return [{ run: `npm install --global pnpm@${{ 5: 7, 6: 8 }[lockfileVersion] ?? 10}` }];
}
