import { posix } from "node:path";
import * as z from "zod/mini";
import {
  type Change,
  count,
  defineValidator,
  described,
  failureExcerpt,
  GateError,
  messageOf,
  readCompilerText,
} from "../../src/sdk/builtin.js";

const MANAGERS = ["pnpm", "yarn", "bun", "npm"] as const;
type Manager = (typeof MANAGERS)[number];

const LOCKFILES: [string, Manager][] = [
  ["pnpm-lock.yaml", "pnpm"],
  ["yarn.lock", "yarn"],
  ["bun.lock", "bun"],
  ["bun.lockb", "bun"],
  ["package-lock.json", "npm"],
];
const NOT_FOUND_EXIT_CODE = 127;
const MAX_DETAILS = 4000;

interface Manifest {
  scripts?: Record<string, string>;
  packageManager?: string;
}

export default defineValidator({
  id: "std:typecheck",
  category: "contract",
  description: "The package's typecheck script passes",
  requires: ["exec"],
  options: z.strictObject({
    script: described(z._default(z.string().check(z.regex(/^\w[\w:.-]*$/)), "typecheck"), "The script to run."),
    directory: described(z.optional(z.string()), "The package's folder. Default: the package in which the gate runs."),
  }),
  async run({ change, options: { script, directory }, exec, monorepoRoot, workspaceRoot }) {
    const pointedAt = monorepoRoot?.slice(workspaceRoot.length + 1).replaceAll("\\", "/");
    const folder = directory === undefined ? await packageAround(change, pointedAt ?? ".") : posix.normalize(directory);
    const path = posix.join(folder, "package.json");
    if (!(await manifestAt(change, "head", path))?.scripts?.[script]) {
      const hadIt = (await manifestAt(change, "base", path))?.scripts?.[script] !== undefined;
      const message = `${path} ${await whyNoScript(change, path, script)}.`;
      if (hadIt) return { passed: false, summary: message, findings: [{ path, message: `${message} Restore it.` }] };
      throw new GateError(
        "no-script",
        message,
        `Add one, such as "${script}": "tsc --noEmit", or set this validator's \`script\` or \`directory\`.`,
      );
    }

    const command = `${await managerOf(change, folder)} run ${script}`;
    const { exitCode, stdout, stderr } = await (exec as NonNullable<typeof exec>)(command, { cwd: folder });
    if (exitCode === 0) return { passed: true, summary: `${command} passed.` };
    const output = `${stdout}\n${stderr}`;
    if (exitCode === NOT_FOUND_EXIT_CODE) {
      const message = `${command} could not find a program: ${failureExcerpt(output, 400)}`;
      throw new GateError(
        "not-installed",
        message,
        "Install the package manager and the dependencies before the gate runs.",
      );
    }
    const files = new Set(await change.list("head"));
    const findings = readCompilerText(output).map(({ path: printed = "", ...finding }) => {
      const inRepository = [posix.join(folder, printed), posix.normalize(printed)].find((candidate) =>
        files.has(candidate),
      );
      return inRepository
        ? { ...finding, path: inRepository }
        : { rule: finding.rule, message: `${printed} ${finding.message}`.trim() };
    });
    return findings.some((finding) => !("level" in finding) || finding.level !== "warn")
      ? { passed: false, summary: `${command} found ${count(findings.length, "problem")}.`, findings }
      : { passed: false, summary: `${command} exited with ${exitCode}.`, details: failureExcerpt(output, MAX_DETAILS) };
  },
});

/** The nearest package. It goes up by the base, so that deleting a manifest does not lead to another one. */
async function packageAround(change: Change, start: string): Promise<string> {
  if ((await manifestAt(change, "head", posix.join(start, "package.json"))) !== undefined) return start;
  let folder = start;
  while (folder !== "." && (await change.read("base", posix.join(folder, "package.json"))) === undefined) {
    folder = posix.dirname(folder);
  }
  return folder;
}

async function whyNoScript(change: Change, path: string, script: string): Promise<string> {
  const text = await change.read("head", path);
  if (text === undefined) return "does not exist";
  try {
    JSON.parse(text);
    return `has no ${script} script`;
  } catch (thrown) {
    return `is not valid JSON (${messageOf(thrown)})`;
  }
}

async function manifestAt(change: Change, side: "base" | "head", path: string): Promise<Manifest | undefined> {
  const text = await change.read(side, path);
  try {
    return text === undefined ? undefined : (JSON.parse(text) as Manifest);
  } catch {
    return undefined;
  }
}

/** The nearest `packageManager` field or lockfile, from the package up to the root. */
async function managerOf(change: Change, folder: string): Promise<Manager> {
  const declared = (await manifestAt(change, "head", posix.join(folder, "package.json")))?.packageManager;
  const named = MANAGERS.find((manager) => declared?.startsWith(`${manager}@`));
  if (named) return named;
  const files = await change.list("head");
  const locked = LOCKFILES.find(([name]) => files.includes(posix.join(folder, name)))?.[1];
  const parent = posix.dirname(folder);
  return locked ?? (parent === folder ? "npm" : managerOf(change, parent));
}
