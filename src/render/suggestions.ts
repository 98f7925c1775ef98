import { toMarkdown } from "mdast-util-to-markdown";
import { digest } from "../model/digest.js";
import type { ReportedFinding } from "../model/finding.js";
import type { Hunk } from "../model/hunks.js";
import type { Result } from "../model/report.js";
import { clip } from "../model/text.js";
import { code, defuse, inline } from "./safe-markdown.js";

/** GitHub shows this many unchanged lines around each change, and takes comments on them. */
const CONTEXT_LINES = 3;
const MAX_SUGGESTIONS = 30;
const MAX_MESSAGE = 500;
const MAX_SUGGESTION = 20_000;
const MARKER = /^<!-- steergate:suggestion v1 ([\da-f]+) -->/;

/** One comment of a review, in the shape of GitHub's API. */
export interface SuggestedChange {
  path: string;
  line: number;
  side: "RIGHT";
  start_line?: number;
  start_side?: "RIGHT";
  body: string;
}

export interface Review {
  /** The pull request's own diff, with no context, by path. */
  hunks: ReadonlyMap<string, readonly Hunk[]>;
  /** The bodies of the review comments that the gate has already posted. */
  posted: readonly string[];
}

/** The fixes that can be applied from the diff and were not offered before. One bad anchor would sink a whole review. */
export function suggestedChanges(results: readonly Result[], { hunks, posted }: Review): SuggestedChange[] {
  const seen = new Set(posted.map((body) => MARKER.exec(body)?.[1]));
  const comments: SuggestedChange[] = [];
  for (const { id, findings } of results) {
    for (const finding of findings) {
      const { path, line, side, suggestion, fingerprint } = finding;
      if (path === undefined || line === undefined || side === "base" || suggestion === undefined) continue;
      const last = finding.endLine ?? line;
      if (!isPostable(suggestion) || !withinOneHunk(hunks.get(path) ?? [], line, last)) continue;
      // Two rules often make one and the same fix. The second is marked as seen even when the first was posted earlier.
      const [key, place] = [digest([fingerprint, suggestion]), digest([path, line, last, suggestion])];
      const repeated = seen.has(key) || seen.has(place);
      seen.add(key).add(place);
      if (repeated) continue;
      const range = last > line ? { start_line: line, start_side: "RIGHT" as const } : {};
      comments.push({ path, line: last, side: "RIGHT", ...range, body: bodyOf(id, finding, suggestion, key) });
      if (comments.length === MAX_SUGGESTIONS) return comments;
    }
  }
  return comments;
}

/** Code cannot be defused without changing it, so a fix is left out if it holds what a bot would act on, or a masked secret. */
function isPostable(suggestion: string): boolean {
  // In a code block, decorators and HTML comments are harmless.
  const rest = suggestion.replaceAll("@", "_@").replace(/<!--(?!\s*steergate)/gi, "");
  return suggestion.length <= MAX_SUGGESTION && defuse(rest) === rest && !/(?<![/*])\*\*\*(?![/*])/.test(suggestion);
}

function withinOneHunk(hunks: readonly Hunk[], first: number, last: number): boolean {
  let shown = { from: 0, to: -1 };
  for (const { headStart, headCount } of hunks) {
    const start = headCount === 0 ? headStart + 1 : headStart;
    const [from, to] = [start - CONTEXT_LINES, start + headCount - 1 + CONTEXT_LINES];
    shown = { from: from <= shown.to + 1 ? shown.from : from, to };
    if (to >= last) return shown.from <= first && first <= last;
  }
  return false;
}

function bodyOf(id: string, { message, rule }: ReportedFinding, suggestion: string, key: string): string {
  const source = code(rule === undefined ? id : `${id} ${clip(rule, 100)}`);
  const block = toMarkdown({ type: "code", lang: "suggestion", value: suggestion });
  return `<!-- steergate:suggestion v1 ${key} -->\n${source}: ${inline(clip(message, MAX_MESSAGE))}\n\n${block}`;
}
