import { attemptOf, withAttempt } from "../model/history.js";
import { redactAll } from "../model/redact.js";
import type { Report } from "../model/report.js";
import { readTask } from "../task/read.js";
import { withDecisions } from "./decisions.js";
import { publishStatus } from "./publish.js";
import type { RefreshRequest } from "./request.js";
import { type Session, warn } from "./session.js";
import type { Thread } from "./thread.js";

/** A fork's run cannot write, so its report is shown from here. It is the fork's word: nothing is sent on it. */
export async function publishForFork(
  session: Session,
  { policy, plugins }: RefreshRequest["gate"],
  thread: Thread,
  artifact: Report,
): Promise<string[]> {
  const { head, clock, redact, warnings } = session;
  if (artifact.head !== head && artifact.head !== "") {
    warnings.push("The report is of another commit, so it was not published.");
    return [];
  }
  const report = redactAll({ ...artifact, memory: undefined }, redact);
  const decided = await withDecisions(session, thread, { policy, plugins });
  const read = await readTask({ ...session, frozen: decided.task, sources: plugins.taskSources }).catch((thrown) => {
    warn(session, "The task was not read", thrown);
  });
  const task = read ? redactAll(read.frozen, redact) : decided.task;
  const history = withAttempt({ ...decided, task }, attemptOf(report, head, clock.now()));
  const earlier = warnings.length;
  await publishStatus(session, thread, history, report, { waiversBy: policy.waivers.by });
  return warnings.length > earlier ? [] : ["published the fork's report."];
}
