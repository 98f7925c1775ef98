import { join } from "node:path";
import { pathMatcher } from "../../model/globs.js";
import { count } from "../../model/text.js";
import { stampOf } from "../disk.js";
import type { Refusal } from "../event.js";
import { checkCommand } from "../gate.js";
import { gateFiles, SUMMARY_FILE } from "../guards/protected.js";
import type { Moment } from "../moment.js";
import { bestEffort } from "../session.js";

const CHECKED = "gate-files-checked";
const SUMMARY_WORDS = 12;
const MAX_NAMED = 20;

function gateFilesStamp(moment: Moment): string {
  return gateFiles(moment)
    .map((path) => stampOf(join(moment.worktree.root, path)))
    .join();
}

export function noteFreshRun(moment: Moment): void {
  bestEffort(() => moment.session.write(CHECKED, gateFilesStamp(moment)));
}

/** The agent's account of its work: its last message or, on hosts that do not pass that on, a file. */
export function summaryOf({ incoming, session }: Moment): string | undefined {
  const words = (text: string): number =>
    [...new Intl.Segmenter([], { granularity: "word" }).segment(text.slice(0, 2000))].filter(
      ({ isWordLike }) => isWordLike,
    ).length;
  return [incoming.lastMessage, session.read(SUMMARY_FILE)].find(
    (text) => text !== undefined && words(text) >= SUMMARY_WORDS,
  );
}

/** What the policy's `hooks.stop` options ask for and the agent has not done. */
export function unmetDuties(moment: Moment, changed: readonly string[], uncommitted: readonly string[]): Refusal[] {
  const { snapshot, session, incoming } = moment;
  const { requireCleanTree, requireSummary, requireFreshRun } = snapshot.hooks.stop;
  const unmet: Refusal[] = [];
  const edited = requireFreshRun ? changed.filter(pathMatcher(gateFiles(moment))) : [];
  if (edited.length > 0 && session.read(CHECKED) !== gateFilesStamp(moment)) {
    const reason = `The gate's own files changed (${listed(edited)}) and it has not been run since. Run \`${checkCommand(moment)} --policy-from worktree\`, and read what it says.`;
    unmet.push({ guard: "fresh-run", reason });
  }
  if (requireCleanTree && uncommitted.length > 0) {
    const reason = `${count(uncommitted.length, "file is", "files are")} not committed: ${listed(uncommitted)}. Commit your work.`;
    unmet.push({ guard: "clean-tree", reason });
  }
  if (requireSummary && summaryOf(moment) === undefined) {
    const how = incoming.lastMessage === undefined ? `Write to ${session.file(SUMMARY_FILE)}` : "End with";
    const reason = `${how} a summary of your work, of at least ${SUMMARY_WORDS} words: what you changed, why, and how you checked it.`;
    unmet.push({ guard: "summary", reason });
  }
  return unmet;
}

export function listed(paths: readonly string[]): string {
  const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : "";
  return paths.slice(0, MAX_NAMED).join(", ") + more;
}
