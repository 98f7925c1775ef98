import { account, MemoryHub, type MemoryPull } from "../../src/demo/memory-forge.js";
import type { RunRequest } from "../../src/gate-request.js";
import { readMarker } from "../../src/loop/marker.js";
import { refresh } from "../../src/loop/refresh.js";
import type { LoopGate, LoopRequest, RefreshCause } from "../../src/loop/request.js";
import { runLoop } from "../../src/loop.js";
import { digest } from "../../src/model/digest.js";
import { createRedactor } from "../../src/model/redact.js";
import { type Report, type Result, verdictOf } from "../../src/model/report.js";
import { scopeMatcher } from "../../src/model/scope.js";
import { NO_PLUGINS } from "../../src/plugins/host.js";
import { resolveLoop } from "../../src/policy/sections/loop.js";
import type { Entry, Policy } from "../../src/policy/types.js";
import { withWaivers } from "../../src/run/accept.js";

export const WORKFLOW = ".github/workflows/steergate.yml";
export const SECRET = "s3cret-value-0123";

/** What a commit holds, as far as the scripted gate can tell. */
export interface Content {
  /** Tests that fail. */
  failing?: string[];
  /** Tests that would fail, had they not been deleted. Only the memory of an earlier attempt shows these. */
  hidden?: string[];
  /** Findings that need review. */
  doubtful?: string[];
  paths?: string[];
  /** The output of a command that fails with no findings. */
  output?: string;
  broken?: boolean;
}

/** Stands in for the validators, and obeys the task, the waivers and the memory that the loop hands it. */
export function scriptedReport(head: string, content: Content, { task, attempt }: RunRequest): Report {
  const { failing = [], hidden = [], doubtful = [], paths = ["src/a.ts"], output, broken } = content;
  const earlier = attempt?.previous?.failures.map(({ key }) => key) ?? [];
  const evaded = hidden.filter((name) => earlier.includes(name));
  const inScope = scopeMatcher([task.scope, ...(task.scopeLimits ?? [])]);
  const outside = paths.filter((path) => !inScope(path));
  const resultOf = (id: string, names: string[], level: "fail" | "review" = "fail"): Result[] => {
    const findings = names.map((name) => ({
      path: name,
      line: 1,
      message: `Mend ${name}.`,
      level,
      fingerprint: `v1-${digest(name)}`,
    }));
    const result = { id, status: level, summary: `${names.length} to mend`, findings, durationMs: 0 };
    return names.length > 0 ? [withWaivers(result, { waivable: true } as Entry, task)] : [];
  };
  const results = [
    ...resultOf("custom:unit", failing),
    ...resultOf("regression:evasion", evaded),
    ...resultOf("boundary:scope", outside),
    ...resultOf("contract:no-stubs", doubtful, "review"),
    ...(output
      ? [
          {
            id: "custom:build",
            status: "fail",
            summary: "Failed",
            details: output,
            findings: [],
            durationMs: 0,
          } as Result,
        ]
      : []),
  ];
  const open = [...failing, ...evaded, ...outside, ...(output ? ["build"] : [])];
  const errors = broken ? [{ code: "crash", message: "A validator crashed.", fix: "Mend it." }] : [];
  const fateOf = (key: string) => (evaded.includes(key) ? "evaded" : open.includes(key) ? "still-failing" : "fixed");
  return {
    ...{
      version: 1,
      verdict: verdictOf(results, errors),
      base: "b".repeat(40),
      head,
      changedFiles: paths.length,
      results,
      errors,
    },
    outcomes: earlier.map((key) => ({ id: "custom:unit", key, label: key, outcome: fateOf(key) })),
    memory: attempt && {
      version: 1,
      failures: open.map((key) => ({ id: "custom:unit", key, label: key, paths: [] })),
      total: open.length,
      signature: digest([open, evaded, output]),
      loosenings: [],
    },
  };
}

export interface WorldOptions extends Partial<Pick<MemoryPull, "headRef" | "labels" | "body" | "fork" | "open">> {
  author?: string;
  policy?: Parameters<typeof resolveLoop>[0];
  /** The labels of issue 1, which the pull request closes. */
  issue?: string[];
  content?: Content;
}

/** One pull request in memory, with the real loop over a scripted gate. */
export class World {
  readonly hub = new MemoryHub();
  readonly contents = new Map<string, Content>();
  readonly pull: MemoryPull;
  readonly gate: Omit<LoopGate, "run">;
  /** What the gate was last asked. */
  asked: RunRequest;

  constructor({ policy = {}, issue = [], content = { failing: ["a"] }, ...pull }: WorldOptions = {}) {
    this.hub.openIssue("Task", issue);
    this.pull = this.hub.openPull({ author: "Copilot", body: "Closes #1", ...pull, head: this.commit(content) });
    const settings = { ...resolveLoop(policy), entries: new Map(), skillDirs: [], restrictions: [] };
    this.gate = { policy: settings as unknown as Policy, plugins: NO_PLUGINS, redact: createRedactor([SECRET]) };
  }

  commit(content: Content) {
    const head = digest(this.contents.size, 40);
    this.contents.set(head, content);
    return head;
  }

  push(content: Content, options?: Parameters<MemoryHub["push"]>[2]) {
    this.hub.push(this.pull, this.commit(content), options);
    return this;
  }

  say(by: string, body: string) {
    return this.hub.comment(this.pull.number, by, body);
  }

  async run(request: Partial<LoopRequest> = {}) {
    const { forge = this.hub.forge(), head = this.pull.head } = request;
    const run = async (asked: RunRequest) => {
      this.asked = asked;
      return scriptedReport(head, this.contents.get(head), asked);
    };
    const pull = await forge.pull(this.pull.number);
    const context = { forge, steerForge: this.hub.forge("steerer"), pull, head, clock: this.hub.clock };
    return runLoop({ ...context, gate: { ...this.gate, run }, workflow: WORKFLOW, ...request });
  }

  /** Pushes each, and runs the gate on it. */
  async attempts(...contents: Content[]) {
    const results = [];
    for (const content of contents)
      results.push(await this.push(content).run({ pushedBy: account(this.pull.author.login) }));
    return results;
  }

  refresh(cause: RefreshCause = { kind: "schedule" }, forge = this.hub.forge()) {
    const { gate, hub } = this;
    return refresh({ gate, forge, steerForge: hub.forge("steerer"), cause, clock: hub.clock, workflows: [WORKFLOW] });
  }

  /** The gate's own comments of one kind. */
  posted(kind: "status" | "steer" | "handoff") {
    const own = ["steerer", "github-actions[bot]"];
    return this.pull.comments.filter(
      ({ author, body }) => own.includes(author.login) && readMarker(body)?.kind === kind,
    );
  }

  get status() {
    return this.posted("status")[0]?.body;
  }

  remove(comments: { id: number }[]) {
    this.pull.comments = this.pull.comments.filter((comment) => !comments.includes(comment));
  }

  wait(minutes: number) {
    this.hub.time += minutes * 60_000;
  }
}
