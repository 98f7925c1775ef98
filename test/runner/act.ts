import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import type { JobOptions, Scenario } from "../support/action.js";
import { tempFolder } from "../support/environment.js";
import { JOB_TOKEN, STEER_TOKEN } from "../support/github/index.js";
import { standIns } from "./stand-in-actions.js";
import { tool } from "./tools.js";

interface RunOptions extends Pick<JobOptions, "event" | "payload"> {
  token?: string;
  /** A folder, for a run that takes another's. */
  artifacts?: string;
}

/** Runs the workflow's jobs, with only what GitHub would download of the Action. */
export async function act(job: Scenario, more: string[] = [], options: RunOptions = {}) {
  const { event = "pull_request", payload, token = JOB_TOKEN, artifacts = tempFolder("artifacts") } = options;
  const action = tempFolder("action");
  for (const path of ["action.yml", "dist"]) cpSync(path, join(action, path), { recursive: true });
  const runner = job.prepare({ event, payload });
  const home = tempFolder("home");
  const passed = ["API_URL", "GRAPHQL_URL", "SERVER_URL", "REPOSITORY", "WORKFLOW_REF"].map((name) => `GITHUB_${name}`);
  const args = [
    ...[event, "--eventpath", runner.GITHUB_EVENT_PATH, "--platform", "ubuntu-latest=-self-hosted", "--json"],
    ...["--action-offline-mode", "--no-cache-server", "--container-daemon-socket", "-"],
    ...["--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"],
    ...["--secret", `GITHUB_TOKEN=${token}`, "--secret", `STEER_TOKEN=${STEER_TOKEN}`],
    ...["--local-repository", `OWNER/steergate@v1=${action}`],
    ...standIns(runner.GITHUB_WORKSPACE, artifacts),
    ...passed.flatMap((name) => ["--env", `${name}=${runner[name]}`]),
    ...more,
  ];
  const env = {
    HOME: home,
    PATH: `${dirname(tool("node"))}:/usr/bin:/bin`,
    ACT_DISABLE_VERSION_CHECK: "1",
    DOCKER_HOST: `unix://${home}/none.sock`,
  };
  const { failed, log } = await new Promise<{ failed: boolean; log: string }>((resolve) => {
    execFile(tool("act"), args, { cwd: runner.GITHUB_WORKSPACE, env }, (error, stdout, stderr) =>
      resolve({ failed: error !== null, log: stdout + stderr }),
    );
  });
  const records = log.split("\n").flatMap((line) => (line.startsWith("{") ? JSON.parse(line) : []));
  const commands = (name: string) => records.filter(({ command }) => command === name);
  const outputs = Object.fromEntries(commands("set-output").map(({ name, arg }) => [name, arg]));
  const jobs = Object.fromEntries(
    records.flatMap(({ job, jobResult }) => (jobResult ? [[job.split("/")[1].trim(), jobResult]] : [])),
  );
  return { failed, log, jobs, outputs, errors: commands("error"), summary: commands("summary").at(-1)?.content };
}
