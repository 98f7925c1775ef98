import { join } from "node:path";
import { runProcess } from "../process/run.js";
import type { ValidatorContext } from "../sdk/validator.js";

interface ExecPlace {
  root: string;
  env: Record<string, string>;
  signal: AbortSignal;
  redact(text: string): string;
}

/** The `exec` of a validator's context. */
export function execIn({ root, env, signal, redact }: ExecPlace): NonNullable<ValidatorContext["exec"]> {
  return async (command, options = {}) => {
    const request = { command, cwd: join(root, options.cwd ?? ""), env: { ...env, ...options.env }, signal };
    const { exitCode, stdout, stderr } = await runProcess(request);
    return { exitCode, stdout: redact(stdout), stderr: redact(stderr) };
  };
}
