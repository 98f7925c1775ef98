import * as z from "zod/mini";
import { messageOf } from "../../model/errors.js";
import { setting } from "./setting.js";

export const TEST_FORMATS = ["junit", "tap"] as const;
export const COVERAGE_FORMATS = ["lcov", "cobertura"] as const;
const LINT_FORMATS = ["sarif", "checkstyle", "eslint", "rdjson", "rdjsonl", "text", "diff"] as const;
const FORMATS = [...LINT_FORMATS, ...TEST_FORMATS, ...COVERAGE_FORMATS] as const;
export type Format = (typeof FORMATS)[number];

const MAX_RETRIES = 10;

const text = (): z.ZodMiniString<string> => z.string().check(z.minLength(1));

export const commandShape = {
  command: setting(text(), "A shell line, run in the checkout. `{files}`, `{base}` and `{report}` expand safely."),
  cwd: setting(text(), "The folder in which the command runs, from the repository root."),
  env: setting(
    z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
    "Variables to add to the command's environment.",
  ),
  setup: setting(text(), "A shell line that prepares another tree, such as the base, before the command runs there."),
  expect: setting(
    text(),
    "What stdout must be: `empty_output`, `not_empty`, `contains:TEXT`, `equals:TEXT`, `regex:PATTERN`, or a plugin's form.",
  ),
  format: setting(z.enum(FORMATS), "How to read the command's report."),
  reportFile: setting(text(), "The report's path or glob, from `cwd`. Without it, the report is the command's output."),
  pattern: setting(
    text(),
    "With `format: text`: a regular expression with the named groups `message`, `path`, `line`, `endLine`, `column`, `severity` and `rule`.",
  ),
  findings: setting(
    z.enum(["all", "changed-files", "added-lines", "new"]),
    "Which findings count: `all` (the default), those in `changed-files`, those on `added-lines`, or those that are `new` since the base.",
  ),
  retries: setting(
    z.int().check(z.minimum(0), z.maximum(MAX_RETRIES)),
    "How often to run a failing command again. What fails and then passes is a warning.",
  ),
  baseFailures: setting(
    z.enum(["review", "warn", "fail"]),
    "What a test counts as when it fails at the base in the same way. Default: `review`, or `warn` with `findings: new`. With `fail`, failures are not compared.",
  ),
  inputs: setting(
    z.array(text()).check(z.minLength(1)),
    "Globs, from the root, of all the files that the command reads. It is not run again while they are unchanged.",
  ),
  envInputs: setting(z.array(text()), "Names of inherited variables whose values a cached result depends on."),
};

export type CommandSettings = z.infer<z.ZodMiniObject<typeof commandShape>>;

export function isCommand(entry: CommandSettings): boolean {
  return entry.command !== undefined || entry.reportFile !== undefined;
}

export function isOneOf(formats: readonly Format[], format: Format | undefined): boolean {
  return format !== undefined && formats.includes(format);
}

/** Why a merged entry's command settings make no sense together, with the fix. */
export function commandSettingsProblem(entry: CommandSettings): string | undefined {
  const { command, cwd, expect, format, reportFile, pattern, findings = "all" } = entry;
  const firstSet = (keys: readonly string[]): string | undefined =>
    keys.find((key) => entry[key as keyof CommandSettings] !== undefined);

  const stray = isCommand(entry) ? undefined : firstSet(Object.keys(commandShape));
  if (stray) return `\`${stray}\` applies only to a command. Add \`command\`, or remove \`${stray}\`.`;
  const idle =
    command === undefined ? firstSet(["env", "setup", "expect", "retries", "baseFailures", "inputs"]) : undefined;
  if (idle) return `\`${idle}\` needs a command to run. Add \`command\`, or remove \`${idle}\`.`;
  if (command?.trim() === "") return "`command` is blank. Give it a shell line.";
  if ([command, entry.setup].some((line) => line !== undefined && quotesFiles(line))) {
    return "`{files}` stands inside a quoted string, where a file's name could become code. Move it out: the gate quotes each name itself.";
  }
  if (cwd !== undefined && /^([/\\]|[a-z]:)|(^|[/\\])\.\.([/\\]|$)/i.test(cwd)) {
    return "`cwd` leads out of the repository. Give a folder from the root, such as `packages/web`.";
  }
  if (expect !== undefined && format !== undefined) return "`expect` and `format` both judge the output. Keep one.";
  if (reportFile !== undefined && format === undefined)
    return "`reportFile` needs a `format` to be read with. Add one.";
  if (usesReport(command) && (format === undefined || reportFile !== undefined)) {
    return "`{report}` is the file that `format` reads. Set a `format`, and no `reportFile`.";
  }
  if (pattern !== undefined && format !== "text") return "`pattern` is read only with `format: text`. Set that.";
  if (entry.envInputs && !entry.inputs) return "`envInputs` adds to `inputs`. List the command's `inputs` too.";
  if (entry.baseFailures && !isOneOf(TEST_FORMATS, format)) {
    return "`baseFailures` is about tests. Set `format` to `junit` or `tap`, or remove it.";
  }
  if (findings !== "all") {
    if (format === undefined) return `\`findings: ${findings}\` needs findings to choose from. Add a \`format\`.`;
    if (isOneOf(COVERAGE_FORMATS, format)) {
      return "A coverage report gives no findings of its own. Remove `findings`, and name this entry in `options.suite` of regression:diff-coverage.";
    }
    if (findings === "new" && command === undefined)
      return "`findings: new` runs a command on the base. Add `command`.";
  }
  return expectProblem(expect) ?? patternProblem(pattern);
}

/** `{files}`, alone in quotes or bare. `${files}` is the shell's own. */
export const FILES = /"\{files\}"|'\{files\}'|(?<!\$)\{files\}/g;

export const REPORT = /(?<!\$)\{report\}/g;

export function usesReport(command: string | undefined): boolean {
  return command !== undefined && command.search(REPORT) !== -1;
}

function quotesFiles(line: string): boolean {
  const open: string[] = [];
  for (const [token] of line
    .replace(FILES, "\0")
    .matchAll(/(?<!\S)#[^\n"']*(?:'\w[^\n"']*)*$|\\[^'\0]|\$\(|[\0"'`()]/gm)) {
    const inside = open.at(-1);
    const quoted = inside === "'" || inside === '"';
    if (token === "\0" && quoted) return true;
    if (token === inside) open.pop();
    else if (inside === "'") continue;
    else if (token === "$(" || (token === "(" && !quoted)) open.push(")");
    else if (token === "`" || (!quoted && (token === '"' || token === "'"))) open.push(token);
  }
  return false;
}

/** `contains:ok` is the form `contains` with the argument `ok`. */
export function splitExpect(expect: string): { form: string; argument: string } {
  const [form = "", ...rest] = expect.split(":");
  return { form: form.trim(), argument: rest.join(":") };
}

function expectProblem(expect: string | undefined): string | undefined {
  const { form, argument } = splitExpect(expect ?? "");
  if ((form === "contains" || form === "regex") && argument.trim() === "") {
    return `\`expect: ${form}\` would accept any output. Put what to look for after the colon.`;
  }
  return form === "regex" ? regexProblem("expect", argument) : undefined;
}

function patternProblem(pattern: string | undefined): string | undefined {
  if (pattern === undefined) return undefined;
  if (/\(\?<(message|path|file)>/.test(pattern)) return regexProblem("pattern", pattern);
  return "`pattern` names no group. Mark at least `(?<message>...)` or `(?<path>...)`.";
}

function regexProblem(key: string, source: string): string | undefined {
  try {
    new RegExp(source);
    return undefined;
  } catch (thrown) {
    return `\`${key}\` cannot be compiled (${messageOf(thrown)}). Write it as a JavaScript regular expression.`;
  }
}
