import { sameLogin } from "../model/agents.js";
import type { Handoff, History } from "../model/history.js";
import { redactAll } from "../model/redact.js";
import { renderHandoff } from "../render/status-comment.js";
import { writeMarker } from "./marker.js";
import { postOnce } from "./post.js";
import type { Checkpoint } from "./records.js";
import { type Session, warn } from "./session.js";
import { withRecord } from "./thread.js";

/** The comment is the record, so it comes last: a run that dies before it is repeated whole. */
export async function handOff(
  session: Session,
  history: History,
  reason: Handoff,
  kept: Checkpoint = {},
): Promise<History> {
  const { forge, pull, settings } = session;
  const { label, reviewers } = settings.automation.handoff;
  const handoff = redactAll(reason, session.redact);
  await forge.addLabel(pull.number, label).catch((thrown) => warn(session, "The hand-off label was not added", thrown));
  // GitHub refuses the whole request when it names the author.
  const asked = reviewers.map((name) => name.replace(/^@/, "")).filter((name) => !sameLogin(name, pull.author.login));
  if (asked.length > 0) {
    await forge
      .requestReviewers(pull.number, asked)
      .catch((thrown) => warn(session, "No review was requested", thrown));
  }
  const checkpoint = { ...kept, handoff };
  const body = `${writeMarker("handoff", session.name, checkpoint)}\n${renderHandoff(handoff)}`;
  return withRecord(history, { comment: await postOnce(session, forge, body, history.seen), checkpoint });
}
