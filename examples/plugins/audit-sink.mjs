import { appendFile } from "node:fs/promises";
import { definePlugin } from "steergate";

/** What was judged, under which policy, and what was waived. It holds no text from the change. */
function recordOf({ verdict, base, head, author, policy, results, errors }) {
  return {
    version: 1,
    time: new Date().toISOString(),
    repository: process.env.GITHUB_REPOSITORY,
    verdict,
    base,
    head,
    author,
    policy: { digest: policy?.digest, version: policy?.policyVersion },
    results: results.map(({ id, status, durationMs, findings, waived = [] }) => ({
      id,
      status,
      durationMs,
      findings: findings.length,
      waivedBy: [...new Set(waived.map(({ by }) => by))],
    })),
    errors: errors.map(({ code }) => code),
  };
}

export default definePlugin({
  name: "audit",
  version: "1.0.0",
  description: "Records each run as a line of JSON, in a file or at a collector",
  env: ["AUDIT_FILE", "AUDIT_URL", "AUDIT_TOKEN", "GITHUB_REPOSITORY"],
  middleware: {
    async "run.complete"({ report }) {
      const { AUDIT_FILE, AUDIT_URL, AUDIT_TOKEN } = process.env;
      const body = JSON.stringify(recordOf(report));
      if (AUDIT_FILE) await appendFile(AUDIT_FILE, `${body}\n`);
      if (!AUDIT_URL) return;
      const headers = { "content-type": "application/json" };
      if (AUDIT_TOKEN) headers.authorization = `Bearer ${AUDIT_TOKEN}`;
      const response = await fetch(AUDIT_URL, { method: "POST", headers, body, signal: AbortSignal.timeout(5000) });
      // A throw is logged as plugin.error, and leaves the verdict as it is.
      if (!response.ok) throw new Error(`The collector answered ${response.status}`);
    },
  },
});
