import { writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import type { ChangedFile } from "../model/change.js";
import { GateError } from "../model/errors.js";
import type { ValidatorResult } from "../model/report.js";
import type { Entry } from "../policy/types.js";
import { type ProcessOutput, runProcess } from "../process/run.js";
import { failureExcerpt } from "../render/excerpt.js";
import { checkResult } from "../sdk/checked.js";
import type { ValidatorContext } from "../sdk/validator.js";
import { environmentFor } from "./child-env.js";
import type { Binary } from "./registry.js";
import type { RunServices } from "./services.js";

const MAX_RESULT_BYTES = 64 * 1024 ** 2;
const PROTOCOL =
  'Print one JSON result, { "passed": …, "summary": "…" }, on stdout and exit 0 (pass), 1 (fail) or 2 (error). Logs go to stderr.';
/** Of Node, the JVM and .NET, and all but Python's last. What is left names the error, and mostly its place. */
const STACK_FRAMES =
  /^([ \t]+at .*\n?|Traceback \(most recent call last\):\n| {2}File .*\n( {4}.*\n){0,4}(?= {2}File ))/gm;

export function checkExecutable({ path, executable }: Binary): void {
  if (executable) return;
  const fix = `Run \`git add --chmod=+x ${path}\` and commit that to the base branch.`;
  throw Object.assign(new GateError("not-executable", `${path} is not executable.`, fix), { executable: path });
}

/** Runs an executable of the trusted commit in the checkout. */
export async function runBinary(
  entry: Entry,
  binary: Binary,
  services: RunServices,
  context: ValidatorContext,
): Promise<ValidatorResult> {
  checkExecutable(binary);
  const { path, folder } = binary;
  const contextFile = join(services.scratch.folder("context"), "context.json");
  writeFileSync(contextFile, JSON.stringify(await contextData(entry.id, context)));
  const { workspaceRoot, signal } = context;
  const variables = {
    STEERGATE_WORKSPACE: workspaceRoot,
    RIG_TASK_WORKSPACE: workspaceRoot,
    STEERGATE_CONTEXT: contextFile,
  };
  const unpacked = await folder.source.unpack([folder.path]);
  // People know the file by its path in the repository.
  const asCommitted = (text: string): string => text.replaceAll(unpacked + sep, "");
  const output = await runProcess({
    command: join(unpacked, path),
    args: [],
    cwd: workspaceRoot,
    env: { ...(await environmentFor(entry, services)), ...variables },
    signal,
    maxOutputBytes: MAX_RESULT_BYTES,
    stdoutFile: join(services.scratch.folder("result"), "result.json"),
  }).catch((thrown: unknown) => {
    throw thrown instanceof GateError ? new GateError(thrown.code, asCommitted(thrown.message), thrown.fix) : thrown;
  });
  return resultFrom(path, output, (text) => asCommitted(services.redact(text)).replace(STACK_FRAMES, ""));
}

async function contextData(id: string, context: ValidatorContext): Promise<object> {
  const { taskId, workspaceRoot, monorepoRoot, artifactsDir, scope, taskConfig, options, author, pullRequest } =
    context;
  const { base, head, files } = context.change;
  const change = { base, head, files: await Promise.all(files.map(fileData)) };
  return {
    version: 1,
    id,
    taskId,
    workspaceRoot,
    monorepoRoot,
    artifactsDir,
    scope,
    taskConfig,
    options,
    author,
    pullRequest,
    change,
  };
}

async function fileData(file: ChangedFile): Promise<object> {
  const { path, oldPath, status, kind, size, binary } = file;
  return {
    path,
    oldPath,
    status,
    kind,
    size,
    binary,
    addedLines: await file.addedLines(),
    removedLines: await file.removedLines(),
  };
}

function resultFrom(
  path: string,
  { exitCode, stdout, stderr }: ProcessOutput,
  shown: (text: string) => string,
): ValidatorResult {
  const said = (text: string): string => (text.trim() === "" ? "" : ` It said: ${failureExcerpt(shown(text), 1000)}`);
  const printed = parsed(stdout);
  if (exitCode > 1) {
    const cause = typeof printed?.summary === "string" ? printed.summary : `${stdout}\n${stderr}`;
    throw new GateError(
      "binary-error",
      `${path} exited with ${exitCode}.${said(cause)}`,
      "Mend what it reports, then run the gate again.",
    );
  }
  if (printed === undefined) {
    throw new GateError(
      "no-json",
      `${path} exited with ${exitCode} and printed no JSON result.${said(`${stdout}\n${stderr}`)}`,
      PROTOCOL,
    );
  }
  const result = checkResult(printed);
  if (result.passed === (exitCode === 0)) return result;
  throw new GateError(
    "contradictory-exit",
    `${path} exited with ${exitCode} but printed passed: ${result.passed}.`,
    PROTOCOL,
  );
}

function parsed(stdout: string): { summary?: unknown } | undefined {
  try {
    return JSON.parse(stdout) ?? undefined;
  } catch {
    return undefined;
  }
}
