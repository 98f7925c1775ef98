import * as core from "@actions/core";
import { failureReport } from "../gate-failure.js";
import { EXIT_CODES } from "../model/report.js";
import { plain } from "../render/safe-text.js";
import { check, unsteered } from "./check.js";
import { readTokens } from "./inputs.js";
import { showRefresh, showVerdict } from "./output.js";
import { readStep, type Step } from "./step.js";

export async function runAction(): Promise<void> {
  const { env } = process;
  const tokens = readTokens();
  // A run that ends without a verdict must not look like a pass.
  process.exitCode = EXIT_CODES.error;
  let step: Step | undefined;
  try {
    step = readStep(env, tokens);
    if (step.inputs.mode !== "refresh") return await showVerdict(await check(step), env, step);
    await showRefresh(await (await import("./refresh.js")).runRefresh(step), env);
    process.exitCode = EXIT_CODES.pass;
  } catch (thrown) {
    const report = failureReport(thrown, env, Object.values(tokens));
    // Showing it fails in turn when the runner's own files cannot be written.
    await showVerdict(unsteered(report), env, step).catch(() => core.error(plain(report.errors[0]?.message ?? "")));
  }
}
