import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { distFile } from "../../src/installation.js";
import { lazy } from "../../src/model/memoize.js";
import type { Report } from "../../src/model/report.js";
import { runNode } from "./cli.js";
import { tempFolder } from "./environment.js";
import { type GitHubStandIn, JOB_TOKEN } from "./github/server.js";
import * as shape from "./github/shapes.js";
import type { Pull } from "./github/state.js";
import { type Edits, TestRepo, writeFiles } from "./repo.js";

export const WORKFLOW = ".github/workflows/steergate.yml";

export interface JobOptions {
  /** `token` defaults to the job's. */
  inputs?: Record<string, string>;
  /** Default: `pull_request`. */
  event?: string;
  /** Merged over the `repository` and `sender`, and for pull request events over the `pull_request` too. */
  payload?: Record<string, unknown>;
  /** The ref to check out. Default: what actions/checkout takes for the event. `false` checks out nothing. */
  checkout?: string | false;
  /** A folder to use as it is, instead of a new checkout. */
  workspace?: string;
  env?: Record<string, string | undefined>;
}

/** A repository on the stand-in with one pull request, whose workflow jobs run the built Action. */
export class Scenario {
  /** What `origin` serves. `main` is the base, and `work` is checked out and is the pull request's branch. */
  readonly repo: TestRepo;
  readonly pull: Pull;
  /** Of each checkout. At 2, the Action has a test merge's parents and need not fetch them. */
  readonly fetchDepth: number;

  constructor(
    readonly hub: GitHubStandIn,
    {
      base,
      change = { "src/new.ts": "export const one = 1;\n" },
      fetchDepth = 1,
      ...pull
    }: { base?: Edits; change?: Edits; labelledBy?: string; fetchDepth?: number } & Partial<Pull> = {},
  ) {
    this.fetchDepth = fetchDepth;
    this.repo = TestRepo.create(base, change);
    hub.gitFolder = this.repo.dir;
    const [baseSha, headSha] = this.repo.git("rev-parse", "main", "work").split("\n");
    this.pull = hub.openPull({ baseSha, headSha, changedFiles: Object.keys(change).length, ...pull });
  }

  /** A new commit on the pull request. `force` replaces its last commit. */
  push(edits: Edits, options: Parameters<GitHubStandIn["push"]>[2] = {}) {
    if (options.force) this.repo.git("reset", "-q", "--soft", "HEAD^");
    const sha = this.repo.commit(edits, options.message);
    this.hub.push(this.pull.number, sha, options);
    return sha;
  }

  /** A new commit on another branch, which starts at `main` if it is new. */
  commitOn(branch: string, edits: Edits) {
    const exists = this.repo.git("branch", "--list", branch) !== "";
    this.repo.git("checkout", "-q", ...(exists ? [branch] : ["-b", branch, "main"]));
    const sha = this.repo.commit(edits);
    this.repo.git("checkout", "-q", "work");
    return sha;
  }

  /** Makes GitHub's test merge, and returns its ref. */
  testMerge() {
    const { baseRef, headSha, number } = this.pull;
    const ref = `refs/pull/${number}/merge`;
    const parents = ["-p", baseRef, "-p", headSha];
    // A re-run checks out the same merge, so it is made again only when a side has moved.
    const sides = this.repo.git("rev-parse", baseRef, headSha);
    if (sides !== this.#merged) {
      const tree = this.repo.git("merge-tree", "--write-tree", baseRef, headSha);
      this.repo.git("update-ref", ref, this.repo.git("commit-tree", ...parents, "-m", "Merge", tree));
    }
    this.#merged = sides;
    return ref;
  }
  #merged?: string;

  /** As actions/checkout leaves it with `persist-credentials: false`. */
  checkOut(ref: string) {
    const clone = TestRepo.empty();
    const tracking = `refs/remotes/${ref.startsWith("refs/pull/") ? ref.slice(5) : `origin/${ref.replace("refs/heads/", "")}`}`;
    clone.git("remote", "add", "origin", `${this.hub.url}/${this.hub.fullName}`);
    const source = pathToFileURL(this.repo.dir).href;
    clone.git("fetch", "-q", `--depth=${this.fetchDepth}`, "--no-tags", source, `${ref}:${tracking}`);
    clone.git("checkout", "-q", "--detach", "FETCH_HEAD");
    return clone;
  }

  /** The folders, files and variables that a runner prepares for a step. */
  prepare({ event = "pull_request", inputs, payload, checkout, workspace, env }: JobOptions = {}) {
    const { hub, pull } = this;
    const onPull = event.startsWith("pull_request");
    const merges = onPull && event !== "pull_request_target";
    const ref = checkout || (merges && checkout !== false ? this.testMerge() : `refs/heads/${hub.defaultBranch}`);
    const folder = workspace ?? (checkout === false ? tempFolder("workspace") : this.checkOut(ref).dir);
    const whole = {
      repository: shape.repository(hub),
      sender: shape.user(pull.commits.at(-1)?.committer ?? pull.author),
      ...(onPull && { action: "synchronize", number: pull.number, pull_request: shape.pull(hub, pull, hub.url) }),
      ...payload,
    };
    return {
      ...stepEnvironment(event, whole, { token: JOB_TOKEN, ...inputs }),
      GITHUB_API_URL: hub.apiUrl,
      GITHUB_GRAPHQL_URL: hub.graphqlUrl,
      GITHUB_SERVER_URL: hub.url,
      GITHUB_REPOSITORY: hub.fullName,
      GITHUB_REF: ref,
      GITHUB_SHA: this.repo.git("rev-parse", ref),
      GITHUB_WORKFLOW_REF: `${hub.fullName}/${WORKFLOW}@${ref}`,
      GITHUB_WORKSPACE: folder,
      ...env,
    };
  }

  /** Runs dist/action.js as one step of a new job. */
  async run(options: JobOptions = {}) {
    const firstRequest = this.hub.requests.length;
    return { ...(await runStep(this.prepare(options))), requests: this.hub.requests.slice(firstRequest) };
  }
}

/** The variables and files that a step gets on any host. */
export function stepEnvironment(event: string, payload: object, inputs: Record<string, string>) {
  const temp = writeFiles(tempFolder("runner"), { "event.json": JSON.stringify(payload), output: "", summary: "" });
  const given = Object.entries({ ...defaultInputs(), ...inputs });
  return {
    ...Object.fromEntries(given.map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value])),
    CI: "true",
    GITHUB_ACTIONS: "true",
    GITHUB_EVENT_NAME: event,
    GITHUB_EVENT_PATH: join(temp, "event.json"),
    GITHUB_WORKFLOW: "Steergate",
    GITHUB_JOB: "gate",
    GITHUB_RUN_ID: "500",
    GITHUB_RUN_ATTEMPT: "1",
    GITHUB_OUTPUT: join(temp, "output"),
    GITHUB_STEP_SUMMARY: join(temp, "summary"),
    RUNNER_NAME: "runner-1",
    RUNNER_TEMP: temp,
  };
}

export async function runStep(env: Record<string, string>) {
  const run = await runNode([distFile("action.js")], { cwd: env.GITHUB_WORKSPACE, env });
  const written = readFileSync(env.GITHUB_OUTPUT, "utf8").matchAll(/^(.+)<<(.+)\r?\n([\s\S]*?)\r?\n\2$/gm);
  const outputs: Record<string, string> = Object.fromEntries([...written].map(([, name, , value]) => [name, value]));
  const reported = outputs["report-path"] !== undefined;
  if (!reported && (run.code !== 0 || env.INPUT_MODE !== "refresh")) {
    throw new Error(`No report was written:\n${run.stdout}${run.stderr}`);
  }
  const report: Report = reported ? JSON.parse(readFileSync(outputs["report-path"], "utf8")) : { results: [] };
  return {
    ...run,
    outputs,
    report,
    statuses: Object.fromEntries(report.results.map(({ id, status }) => [id, status])),
    summary: readFileSync(env.GITHUB_STEP_SUMMARY, "utf8"),
    annotations: logCommands(run.stdout + run.stderr).filter(({ name }) => /^(error|warning|notice)$/.test(name)),
    workspace: env.GITHUB_WORKSPACE,
  };
}

const defaultInputs = lazy(() => {
  const { inputs } = parse(readFileSync(distFile("..", "action.yml"), "utf8"));
  const defaults = Object.entries<{ default?: string }>(inputs).map(([name, input]) => [name, input.default ?? ""]);
  return Object.fromEntries(defaults.map(([name, value]) => [name, value.startsWith("${{") ? "" : value]));
});

/** The commands that the runner would obey in this log, in both of its syntaxes. */
export function logCommands(log: string) {
  const decode = (text: string) => text.replace(/%(25|0D|0A|3A|2C)/g, decodeURIComponent);
  return log.split(/\r\n|\r|\n/).flatMap((line) => {
    const match = /^\s*::([\w-]+) ?(.*?)::(.*)$/.exec(line) ?? /##\[([\w-]+) ?(.*?)\](.*)$/.exec(line);
    if (!match) return [];
    const properties = [...match[2].matchAll(/(\w+)=([^,]*)/g)].map(([, key, value]) => [key, decode(value)]);
    return [{ ...Object.fromEntries(properties), name: match[1], message: decode(match[3]) } as Record<string, string>];
  });
}
