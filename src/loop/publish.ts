import { ForgeError } from "../model/forge.js";
import type { History } from "../model/history.js";
import type { Report } from "../model/report.js";
import { renderStatus, type StatusView } from "../render/status-comment.js";
import { shownOf } from "../task/commands.js";
import { postOnce } from "./post.js";
import { statusMarker } from "./records.js";
import { type Session, warn } from "./session.js";
import type { Thread } from "./thread.js";

const MAX_COMMENT_LENGTH = 65_000;

/** Writes the status comment. A failure is only a warning. */
export async function publishStatus(
  session: Session,
  { status }: Thread,
  latest: History,
  report: Report,
  view: Pick<StatusView, "next" | "budget" | "waiversBy"> = {},
): Promise<void> {
  const { forge, head, runUrl, workflow = latest.workflow } = session;
  // A run that checked nothing leaves the last findings, so that a waiver given for them is not lost to an outage.
  const history = {
    ...latest,
    shown: report.results.length > 0 || report.errors.length === 0 ? shownOf(report) : latest.shown,
    workflow,
  };
  const marker = statusMarker(session.name, history);
  const blobUrl = `${forge.serverUrl}/${forge.repository}/blob/${head}`;
  const maxBytes = MAX_COMMENT_LENGTH - marker.length;
  const body = `${marker}\n${renderStatus({ ...view, report, history, blobUrl, runUrl, maxBytes })}`;
  if (body === status?.body) return;
  try {
    if (!status || !(await edit(session, status.id, body))) await postOnce(session, forge, body, history.seen);
  } catch (thrown) {
    warn(session, "The status comment was not written", thrown);
  }
}

/** False when the comment has been deleted since it was read. */
async function edit({ forge }: Session, id: number, body: string): Promise<boolean> {
  try {
    await forge.editComment(id, body);
    return true;
  } catch (thrown) {
    if (thrown instanceof ForgeError && thrown.status === 404) return false;
    throw thrown;
  }
}
