import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { Scenario } from "../support/action.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { JOB_TOKEN, startGitHub } from "../support/github/index.js";
import { TestRepo } from "../support/repo.js";
import { tool } from "./tools.js";

const EXAMPLE = resolve("examples/org-policy");

test("the ruleset workflow applies the org's policy through its composite action", async () => {
  const hub = await startGitHub();
  const scenario = new Scenario(hub, {
    base: { ".steergate/policy.yml": "validators: { acme:licence: off }" },
    change: { "src/a.ts": `// SPDX-License-Identifier: ${"GPL"}-3.0\nexport const a = 1;\n` },
  });
  const job = scenario.prepare();
  // act copies no empty folder, and git needs its refs folder.
  new TestRepo(job.GITHUB_WORKSPACE).git("tag", "checked-out");
  const action = tempFolder("action");
  for (const name of ["action.yml", "package.json", "dist"]) cpSync(name, join(action, name), { recursive: true });
  const variables = ["GITHUB_API_URL", "GITHUB_GRAPHQL_URL", "GITHUB_SERVER_URL", "GITHUB_REPOSITORY"] as const;
  const args = [
    ...["pull_request", "-e", job.GITHUB_EVENT_PATH, "-W", join(EXAMPLE, ".github/workflows/ruleset.yml")],
    ...[
      "-P",
      "ubuntu-latest=-self-hosted",
      "--action-offline-mode",
      "--no-cache-server",
      "--container-daemon-socket",
      "-",
    ],
    ...["--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1", "-s", `GITHUB_TOKEN=${JOB_TOKEN}`],
    ...variables.flatMap((name) => ["--env", `${name}=${job[name]}`]),
    ...["--local-repository", `OWNER/steergate@v1=${action}`, "--local-repository", `acme/ci-policy@main=${EXAMPLE}`],
  ];
  const env = cleanEnv({
    PATH: [dirname(tool("node")), process.env.PATH].join(delimiter),
    ACT_DISABLE_VERSION_CHECK: "1",
    DOCKER_HOST: `unix://${join(tempFolder(), "none.sock")}`,
  });
  const log = await new Promise<string>((done) => {
    execFile(tool("act"), args, { cwd: job.GITHUB_WORKSPACE, env }, (_error, stdout, stderr) => done(stdout + stderr));
  });
  expect(log).toContain("Policy managed by Acme platform team");
  expect(log).toContain("Acme cannot ship its licence");
  expect(log).toContain("Job succeeded");
});
