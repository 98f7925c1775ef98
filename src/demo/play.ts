import { devNull } from "node:os";
import { delimiter, dirname } from "node:path";
import { openGate } from "../gate.js";
import { gitEnvironment, runGit } from "../git/command.js";
import { localRange } from "../git/range.js";
import { Repository } from "../git/repository.js";
import { writeBelow } from "../git/trees.js";
import { runLoop } from "../loop.js";
import type { Report } from "../model/report.js";
import { MemoryHub, type MemoryPull } from "./memory-forge.js";
import { ATTEMPTS, BASE, type Edits, ISSUE } from "./script.js";

export interface PlayedAttempt {
  story: string;
  report: Report;
  /** The comments that the gate posted to send the agent back. */
  steers: string[];
  /** The status comment as it now stands. */
  status?: string;
}

const STEERER = "maintainer";

/** Plays the scripted pull request in an empty folder. The engine and the loop are real; GitHub is a model in memory. */
export async function* playDemo(folder: string, callerEnv: NodeJS.ProcessEnv): AsyncGenerator<PlayedAttempt> {
  const env = {
    PATH: [dirname(process.execPath), callerEnv.PATH].join(delimiter),
    SystemRoot: callerEnv.SystemRoot,
    GIT_CONFIG_GLOBAL: process.platform === "win32" ? "NUL" : devNull,
    GIT_CONFIG_NOSYSTEM: "1",
  };
  const git = async (...args: string[]): Promise<string> =>
    (
      await runGit(["-c", "user.name=Demo", "-c", "user.email=demo@example.invalid", ...args], {
        cwd: folder,
        env: gitEnvironment(env),
      })
    )
      .toString()
      .trim();
  const commit = async (edits: Edits): Promise<string> => {
    for (const [path, text] of Object.entries(edits)) writeBelow(folder, path, Buffer.from(text), false);
    await git("add", "-A");
    await git("commit", "-m", "Change");
    return git("rev-parse", "HEAD");
  };
  await git("init", "-b", "main");
  await commit(BASE);
  const headRef = "copilot/discount";
  await git("checkout", "-b", headRef);

  const hub = new MemoryHub();
  const body = `Closes #${hub.openIssue(ISSUE.title, ISSUE.labels)}`;
  let pull: MemoryPull | undefined;
  for (const { story, edits } of ATTEMPTS) {
    const head = await commit(edits);
    if (pull) hub.push(pull, head);
    pull ??= hub.openPull({ author: "Copilot", title: ISSUE.title, body, headRef, head });
    const seen = pull.comments.length;
    const report = await runWorkflow(folder, env, hub, pull);
    const steers = pull.comments
      .slice(seen)
      .filter(({ author }) => author.login === STEERER)
      .map((comment) => comment.body);
    yield { story, report, steers, status: pull.comments.find(({ author }) => author.login !== STEERER)?.body };
  }
}

/** As the two jobs of a workflow do it: one runs the change's code, and the other holds the tokens. */
async function runWorkflow(
  folder: string,
  env: NodeJS.ProcessEnv,
  hub: MemoryHub,
  { number, head }: MemoryPull,
): Promise<Report> {
  const repository = await Repository.open(folder, env);
  try {
    const gate = await openGate({
      repository,
      range: await localRange(repository, { base: "main", head }),
      env,
      policy: {},
    });
    const forge = hub.forge();
    const job = { gate, forge, pull: await forge.pull(number), head, clock: hub.clock };
    const executed = await runLoop({
      ...job,
      readOnly: true,
      run: { part: { mode: "execute", shard: { index: 1, count: 1 } } },
    });
    const judged = await runLoop({
      ...job,
      steerForge: hub.forge(STEERER),
      run: { part: { mode: "judge", shardReports: [executed.report] } },
    });
    await gate.close();
    return judged.report;
  } finally {
    repository.close();
  }
}
