import { problemOf } from "./model/errors.js";
import { createRedactor, redactAll, secretsIn } from "./model/redact.js";
import { errorReport, type Report } from "./model/report.js";

/** The redacted report of a run that could not open its gate. */
export function failureReport(thrown: unknown, env: NodeJS.ProcessEnv, secrets: readonly string[] = []): Report {
  return errorReport([redactAll(problemOf(thrown), createRedactor([...secrets, ...secretsIn(env)]))]);
}
