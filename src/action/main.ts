import * as core from "@actions/core";
import { failureReport } from "../gate-failure.js";
import { EXIT_CODES } from "../model/report.js";
import { plain } from "../render/safe-text.js";
import { openCheckout } from "./checkout.js";
import { readInputs, readTokens, type Tokens } from "./inputs.js";
import { readJob } from "./job.js";

export async function runAction(): Promise<void> {
  const { env } = process;
  const tokens = readTokens();
  // A run that ends without a verdict must not look like a pass.
  process.exitCode = EXIT_CODES.error;
  try {
    await run(env, tokens);
  } catch (thrown) {
    const report = failureReport(thrown, env, Object.values(tokens));
    const { showVerdict, unsteered } = await import("./output.js");
    // Showing it fails in turn when the runner's own files cannot be written.
    await showVerdict(unsteered(report), env).catch(() => core.error(plain(report.errors[0]?.message ?? "")));
  }
}

async function run(env: NodeJS.ProcessEnv, tokens: Tokens): Promise<void> {
  const inputs = readInputs(tokens);
  const job = readJob(env);
  // Origin answers while the rest loads. Whoever awaits the checkout later hears of its failure.
  const checkout = openCheckout(job, inputs.rules["working-directory"], tokens.token, env);
  await checkout.catch(() => {});
  const given = { env, job, inputs, tokens, checkout };
  if (inputs.mode === "refresh") return (await import("./refresh.js")).runRefresh(given);
  return (await import("./check.js")).runCheck(given);
}
