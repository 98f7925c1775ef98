import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sax from "sax";
import { describe, expect, test } from "vitest";
import { readMarker } from "../../src/loop/marker.js";
import { Scenario } from "../support/action.js";
import { steergate } from "../support/cli.js";
import { tempFolder } from "../support/environment.js";
import { JOB_TOKEN, READ_TOKEN, STEER_TOKEN, startGitHub } from "../support/github/index.js";
import { TestRepo } from "../support/repo.js";
import {
  BRANCH,
  base,
  CHANGE,
  contentsOf,
  DIFF_SECRET,
  ENV_SECRET,
  expectInertLog,
  expectInertMarkdown,
  expectNoLeak,
  FILE,
  HOSTILE,
  loaded,
  TOKENS,
} from "./canary.js";

const QUOTING = [
  "boundary:secrets",
  "contract:patterns",
  "regression:test-integrity",
  "custom:output",
  "custom:lint",
  "custom:tests",
  "custom:binary",
  "custom:plugin",
];
const BROKEN = ["custom:crash", "custom:broken"];

// Windows allows no such file name.
describe.skipIf(process.platform === "win32")("secrets and hostile text in every input", { timeout: 180_000 }, () => {
  test("reach no output of the CLI, hooks or MCP, nor the cache", async () => {
    const repo = TestRepo.create(base());
    repo.git("branch", "-m", BRANCH);
    repo.commit(CHANGE, `${ENV_SECRET} ${DIFF_SECRET} ${HOSTILE.replaceAll("\n", " ")}\n${HOSTILE}`);
    const cache = tempFolder("cache");
    const run = async (args: string[], input?: string) => {
      const env = { DEPLOY_TOKEN: ENV_SECRET, STEERGATE_CACHE_DIR: cache };
      const { stdout, stderr } = await steergate(args, { cwd: repo.dir, env, input });
      const name = args.join(" ").slice(0, 40);
      expectInertLog(`${name}: stderr`, stderr);
      // MCP is a protocol, whose results are looked at below.
      (args[0] === "mcp" ? expectNoLeak : expectInertLog)(name, stdout);
      if (args[0] !== "hook") expect(stdout, name).toContain("PWNED");
      return stdout;
    };
    const each = (flag: string, ids: string[]) => ids.flatMap((id) => [flag, id]);
    const check = (
      format: string,
      ids = each("--only", ["custom:binary", "custom:lint", "custom:crash", "contract:patterns", "boundary:scope"]),
    ) => run(["check", "--format", format, "--author", "agent", ...ids]);

    // First, while the cache is empty: a run that leaves `boundary:secrets` out.
    await check("text");
    const { results } = JSON.parse(await check("json", each("--validator", BROKEN)));
    expect(Object.fromEntries(results.map(({ id, status }) => [id, status]))).toMatchObject(
      Object.fromEntries([...QUOTING.map((id) => [id, "fail"]), ...BROKEN.map((id) => [id, "error"])]),
    );
    expectInertMarkdown("markdown", await check("markdown"));
    expect(JSON.parse(await check("sarif")).version).toBe("2.1.0");
    const [xml, tags] = [sax.parser(true), new Set()];
    xml.onopentag = ({ name }) => tags.add(name);
    xml.write(await check("junit")).close();
    expect([...tags].sort()).toEqual(["error", "failure", "system-out", "testcase", "testsuite", "testsuites"]);
    for (const format of ["text", "json"]) await run(["replay", "--format", format]);
    await run(["explain", "contract:patterns"]);
    await run(["policy"]);

    const calls = [
      { name: "check", arguments: { only: ["custom:binary"] } },
      { name: "check", arguments: { format: "json", only: ["custom:tests"] } },
      { name: "explain", arguments: { id: loaded([ENV_SECRET]) } },
    ];
    const lines = calls.map(
      (params, id) => `${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params })}\n`,
    );
    const replies = (await run(["mcp"], lines.join(""))).trim().split("\n");
    for (const reply of replies) expectInertLog("an MCP result", JSON.parse(reply).result.content[0].text);
    expect(replies).toHaveLength(calls.length);

    const text = loaded([ENV_SECRET, DIFF_SECRET]);
    const hook = async (event: string, fields: object) => {
      const reply = JSON.parse(
        await run(["hook", "claude", event], JSON.stringify({ session_id: "../PWNED", cwd: repo.dir, ...fields })),
      );
      expectInertLog(`the reply to ${event}`, reply.reason ?? reply.hookSpecificOutput.permissionDecisionReason);
    };
    await hook("pre-tool", {
      tool_name: "Write",
      tool_input: { file_path: `.steergate/${FILE}${ENV_SECRET}`, content: text },
    });
    await hook("pre-tool", {
      tool_name: "Bash",
      tool_input: { command: `git push --force origin main PWNED ${ENV_SECRET} # ${JSON.stringify(text)}` },
    });
    repo.write({ "src/more.js": "// PWNED\n" });
    await hook("stop", { last_assistant_message: text });

    for (const folder of [cache, join(repo.dir, ".git", "steergate")]) {
      expect(contentsOf(folder)).toContain("PWNED");
      expectNoLeak(folder, contentsOf(folder));
    }
  });

  test("reach nothing that the Action logs, stores or posts", async () => {
    const hub = await startGitHub();
    const given = { [JOB_TOKEN]: TOKENS.token, [STEER_TOKEN]: TOKENS.steer, [READ_TOKEN]: TOKENS.org };
    for (const [usual, canary] of Object.entries(given)) hub.tokens.set(canary, hub.tokens.get(usual));
    const text = loaded([ENV_SECRET, DIFF_SECRET, TOKENS.token, TOKENS.org], 3);
    const issue = hub.openIssue({ title: text, body: text, labels: ["scope:`@PWNED<PWNED>'$(PWNED)"] });
    const job = new Scenario(hub, {
      base: base({ "external:reviews": { options: { reviewers: ["writer"] } }, "external:checks": "on" }),
      author: "Copilot",
      headRef: BRANCH,
      title: text,
      body: `Closes #${issue.number}\n${text}`,
      labels: ["::error::PWNED @PWNED"],
    });
    job.push(CHANGE, { message: text });
    hub.addCheck({
      name: FILE,
      sha: job.pull.headSha,
      app: "other",
      conclusion: "failure",
      title: text,
      summary: text,
    });
    hub.comment(job.pull.number, "stranger", text);
    hub.review(job.pull.number, "writer", "CHANGES_REQUESTED", { body: text });
    hub.reviewComment(job.pull.number, { author: "writer", body: text, path: FILE, line: 1 });

    const cache = tempFolder("cache");
    const run = async (name: string, inputs: Record<string, string>) => {
      const env = { DEPLOY_TOKEN: ENV_SECRET, STEERGATE_CACHE_DIR: cache, NO_COLOR: "1", RUNNER_DEBUG: "1" };
      const step = await job.run({ inputs: { token: TOKENS.token, "org-policy-token": TOKENS.org, ...inputs }, env });
      // This is how the runner learns of a secret, and it prints no such line.
      const log = (step.stdout + step.stderr).replace(/^::add-mask::\w+$/gm, "");
      expectInertLog(`${name}: the log`, log, ({ name, title }) => name === "debug" || title !== undefined);
      expectInertMarkdown(`${name}: the summary`, step.summary);
      expectNoLeak(`${name}: the report`, readFileSync(step.outputs["report-path"], "utf8"));
      expect(Object.keys(step.outputs)).toEqual(["verdict", "report-path", "attempt", "steered"]);
      for (const { route, body } of step.requests) {
        const posted = body as { body?: string; comments?: { body: string }[]; output?: { summary: string } };
        expectNoLeak(`${name}: ${route}`, JSON.stringify([body, readMarker(posted?.body ?? "")?.data()]));
        for (const markdown of [
          posted?.body,
          posted?.output?.summary,
          ...(posted?.comments ?? []).map(({ body }) => body),
        ])
          expectInertMarkdown(`${name}: ${route}`, markdown ?? "");
      }
      return step;
    };

    const shard = (await run("execute", { mode: "execute" })).outputs["report-path"];
    // The change's code can write whatever it likes into its job's report.
    const forged = JSON.parse(readFileSync(shard, "utf8"));
    Object.assign(
      forged.results.find(({ id }) => id === "custom:output"),
      { summary: text, details: text + TOKENS.steer },
    );
    writeFileSync(shard, JSON.stringify(forged));
    const judge = { mode: "judge", "steer-token": TOKENS.steer, "shard-reports": shard };
    const judged = await run("judge", judge);
    expect(judged.statuses).toMatchObject(
      Object.fromEntries(
        [...QUOTING, "boundary:scope", "external:reviews", "external:checks"].map((id) => [id, "fail"]),
      ),
    );
    expect(judged.outputs.steered).toBe("true");
    const posted = [job.pull.comments.slice(1), job.pull.reviewComments.slice(1), hub.checkRuns.slice(1)];
    for (const kind of posted) expect(JSON.stringify(kind)).toContain("PWNED");

    const steer = job.pull.comments.find(({ author }) => author === "maintainer")?.body ?? "";
    const [reproduce] = /^steergate check .*/m.exec(steer) ?? [];
    const words = execFileSync("sh", ["-c", `steergate() { printf '%s\\n' "$@"; }; ${reproduce}`], {
      encoding: "utf8",
    });
    expect(words).toContain("<PWNED>'$(PWNED)\n");

    hub.label(job.pull.number, "validator:`@PWNED<PWNED>");
    writeFileSync(shard, text);
    const broken = await run("errors", { ...judge, validators: BROKEN.join("\n") });
    expect(broken.report.errors.map(({ code }) => code)).toContain("bad-shard-report");
    expect(broken.report.results.flatMap(({ waived = [] }) => waived)).toEqual([]);
    expect((await run("a bad policy", { "policy-inline": JSON.stringify({ [text]: text }) })).code).toBe(2);
    expectNoLeak("the cache", contentsOf(cache));
  });
});
