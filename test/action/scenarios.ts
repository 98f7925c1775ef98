import { existsSync } from "node:fs";
import { join } from "node:path";
import { Scenario } from "../support/action.js";
import { tempFolder } from "../support/environment.js";
import { POLICY } from "../support/gate.js";
import { STEER_TOKEN, startGitHub } from "../support/github/index.js";

export { POLICY };
export const NO_TODO = "preset: none\nvalidators:\n  contract:patterns: { options: { forbid: [TODO] } }\n";
export const COPILOT = { author: "Copilot", headRef: "copilot/work" };
export const STEER = { "steer-token": STEER_TOKEN };

export async function scenario(options: ConstructorParameters<typeof Scenario>[1] = {}) {
  const base = { [POLICY]: NO_TODO, ...options.base };
  return new Scenario(await startGitHub(), { change: { "src/a.ts": "ok\n// TODO\n" }, ...options, base });
}

/** For tests that are not about reaching the commits, which is a quarter of a run. */
export const fetched: typeof scenario = (options) => scenario({ fetchDepth: 2, ...options });

export const writes = ({ requests }) => requests.filter(({ route }) => !/^GET|graphql/.test(route));

/** A command that leaves a file behind, so that a test can tell whether the change's code ran. */
export function tracer() {
  const trace = join(tempFolder("trace"), "ran");
  const command = `node -e "require('fs').writeFileSync(process.env.TRACE, '')"`;
  const entry = JSON.stringify({ command, env: { TRACE: trace } });
  return { policy: `${NO_TODO}  custom:trace: ${entry}\n`, ran: () => existsSync(trace) };
}
