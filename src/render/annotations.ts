import { LEVELS, type ReportedFinding } from "../model/finding.js";
import type { Report } from "../model/report.js";
import { clip } from "../model/text.js";
import { findingsOf } from "./outline.js";
import { oneLine, plain } from "./safe-text.js";

export interface Annotation {
  level: "failure" | "warning" | "notice";
  title: string;
  message: string;
  path?: string;
  line?: number;
  endLine?: number;
  column?: number;
}

/** The runner keeps this many of each level from one step, and cuts each message to this length. */
const LOG_LIMIT = 10;
const MESSAGE_LIMIT = 4096;
const TITLE_LIMIT = 255;
/** More than are ever posted. */
const MOST_OF_A_LEVEL = 2000;

/** The most urgent first. Validators take turns, so that a noisy one cannot crowd the others out. */
export function annotationsOf({ errors, results, notices = [] }: Report): Annotation[] {
  const all = results.flatMap((result) =>
    findingsOf(result).map((finding, turn) => ({ id: result.id, finding, turn })),
  );
  const ranked = LEVELS.toReversed().flatMap((level) =>
    all
      .filter(({ finding }) => finding.level === level)
      .sort((first, second) => first.turn - second.turn)
      .slice(0, MOST_OF_A_LEVEL),
  );
  return [
    ...errors.map(({ message, fix }) => annotation("failure", "Steergate could not tell", `${message}\n${fix}`)),
    ...ranked.map(({ id, finding }) => ofFinding(id, finding)),
    ...notices.map(({ message, path, line }) => ({ ...annotation("notice", "Steergate", message), path, line })),
  ];
}

export function forTheLog(annotations: readonly Annotation[]): Annotation[] {
  const seen = { failure: 0, warning: 0, notice: 0 };
  return annotations.filter(({ level }) => ++seen[level] <= LOG_LIMIT).map(printable);
}

/** A file whose name a log or a terminal would act on is named in the message. */
function printable(given: Annotation): Annotation {
  const { level, title, message, path } = given;
  return path === undefined || plain(path) === path ? given : annotation(level, title, `${path}: ${message}`);
}

export function overflowsLog(annotations: readonly Annotation[]): boolean {
  return forTheLog(annotations).length < annotations.length;
}

function ofFinding(
  id: string,
  { level, message, rule, path, line, endLine, column, side }: ReportedFinding,
): Annotation {
  const title = `${id}${rule ? ` (${rule})` : ""}${level === "review" ? ": needs a maintainer's review" : ""}`;
  const text = annotation(level === "warn" ? "warning" : "failure", title, message.trim() || id);
  // Only the head's lines can be annotated, so a removed line is shown on its file.
  if (path === undefined || line === undefined || side === "base") return { ...text, path };
  const last = Math.max(line, endLine ?? line);
  return { ...text, path, line, endLine: last, column: last === line ? column : undefined };
}

function annotation(level: Annotation["level"], title: string, message: string): Annotation {
  return { level, title: clip(oneLine(plain(title)), TITLE_LIMIT), message: clip(plain(message), MESSAGE_LIMIT) };
}
