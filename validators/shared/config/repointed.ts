import { posix } from "node:path";
import type { Change } from "../../../src/sdk/builtin.js";
import type { Quote } from "../documents/quote.js";
import { type FlagChange, flagsOf } from "../shell/flags.js";
import type { Run } from "../shell/project.js";
import { sectionsOf } from "./sections.js";
import { SettingsJudge } from "./settings.js";
import type { Tool } from "./tool.js";
import { eslint } from "./tools/eslint.js";
import { golangci } from "./tools/golangci.js";
import { jest, vitest } from "./tools/js-tests.js";
import { mypy, pytest } from "./tools/python.js";
import { ruff } from "./tools/ruff.js";
import { typescript } from "./tools/typescript.js";

const CONFIG = /^(-c|--config(-file)?)$/;
/** The programs that can be told which config to read. */
const READERS: [program: RegExp, Tool, flag: RegExp][] = [
  [/^(tsc|tsgo|vue-tsc)$/, typescript, /^(-[pb]|--project|--build)$/],
  [/^eslint$/, eslint, CONFIG],
  [/^jest$/, jest, CONFIG],
  [/^vitest$/, vitest, CONFIG],
  [/^py\.?test$/, pytest, CONFIG],
  [/^mypy$/, mypy, /^--config-file$/],
  [/^ruff$/, ruff, CONFIG],
  [/golangci-lint/, golangci, CONFIG],
];

/** How a new config that a command is pointed at is looser than the one that it read. */
export async function repointedChanges(old: Run, now: Run, change: Change, quote: Quote): Promise<FlagChange[]> {
  const reader = READERS.find(([program]) => [old, now].every(({ check }) => program.test(check?.tool ?? "")));
  if (reader === undefined) return [];
  const [, tool, flag] = reader;
  const [from, to] = [old, now].map(({ check, folder }) => {
    const path = check && flagsOf(check).findLast(([name]) => flag.test(name))?.[1];
    return path && posix.join(folder, path, tool === typescript && !path.endsWith(".json") ? "tsconfig.json" : "");
  });
  if (!to || !change.files.some(({ path, status }) => path === to && status === "added")) return [];
  const sections = sectionsOf(change);
  const base = await (from ? sections.inFile(tool, "base", from) : sections.inForce(tool, "base", old.folder));
  const head = await sections.inFile(tool, "head", to);
  if (!base || !head || base.document.fault || head.document.fault) return [];
  // Paths are relative to the config's folder.
  const isBeside = posix.dirname(base.path) === posix.dirname(to);
  return (await new SettingsJudge(sections, quote).compare(tool, base, head))
    .filter(({ rule, level }) => !level && (isBeside || !/^(ignore|selection)-/.test(rule)))
    .map(({ rule, what }) => ({ rule, what: `now reads ${quote(to)}, which is looser. ${what}`, inConfig: true }));
}
