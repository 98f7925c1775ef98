import { stripVTControlCharacters } from "node:util";
import { clip, count, splitLines } from "../model/text.js";

const LINES_BEFORE = 2;
const LINES_AFTER = 8;
const LAST_LINES = 6;
const LONGEST_LINE = 400;
/** Room kept for each note of what was left out. */
const NOTE_CHARS = 32;

const FAILURE =
  /\b(errors?|fail(s|ed|ures?|ing)?|fatal|panic(ked)?|traceback|not ok|not found|denied|assert\w*)\b|\w(error|exception)\b|ERR!|[✖✗✘×●]/i;
/** A runner's own word that a test failed. Passing tests may log any number of errors ahead of it. */
const VERDICT = /^\s*(not ok\b(?!.*# TODO)|--- FAIL|FAIL(ED)?\b|[✖✗✘×]|● (?!Console))/;
const NO_FAILURE = /^\s*([✓✔√]|ok\b|PASS\b|--- PASS|=== RUN|# Subtest)|\bPASSED\b|^\W*(fail|errors?)\W+0\b/;
const NONE_COUNTED = /\b(0|no) (errors?|fail\w*)/gi;

/** The lines of an output, as a terminal would have left them. */
export function visibleLines(output: string): string[] {
  const lines = splitLines(output.includes("\u001B") ? stripVTControlCharacters(output) : output);
  return lines.map((line) => line.trimEnd()).map((line) => line.slice(line.lastIndexOf("\r") + 1));
}

/** The lines around the first failures and the closing lines, within a budget. Redact the output first. */
export function failureExcerpt(output: string, maxChars: number): string {
  const lines = visibleLines(output).filter((line, index, all) => line !== "" || (all[index - 1] ?? "") !== "");
  if (lines.at(-1) === "") lines.pop();
  if (lines.reduce((chars, line) => chars + line.length + 1, -1) <= maxChars) return lines.join("\n");

  const longest = Math.min(LONGEST_LINE, Math.ceil(maxChars / 3));
  const kept = new Map<number, string>();
  let spent = NOTE_CHARS;
  const keep = (index: number, budget: number): boolean => {
    const line = lines[index];
    if (line === undefined || kept.has(index)) return true;
    const text = clip(line, longest);
    const cost = text.length + 1 + (kept.has(index - 1) || kept.has(index + 1) ? 0 : NOTE_CHARS);
    if (spent + cost > budget) return false;
    spent += cost;
    kept.set(index, text);
    return true;
  };
  const keepLast = (most: number, budget: number): void => {
    for (let index = lines.length - 1; index >= Math.max(lines.length - most, 0) && keep(index, budget); index--);
  };

  const keepAround = (matches: (line: string) => boolean, budget: number): void => {
    for (const [index, line] of lines.entries()) {
      if (!matches(line.slice(0, LONGEST_LINE))) continue;
      if (!keep(index, budget)) break;
      for (let after = 1; after <= LINES_AFTER && keep(index + after, budget); after++);
      for (let before = 1; before <= LINES_BEFORE && keep(index - before, budget); before++);
    }
  };

  keepLast(LAST_LINES, maxChars / 3);
  keepAround((line) => VERDICT.test(line), maxChars / 2);
  keepAround(namesFailure, maxChars);
  if (kept.size <= LAST_LINES) keepLast(lines.length, maxChars);
  return clip(withGapsNoted(kept, lines.length), maxChars);
}

function namesFailure(line: string): boolean {
  return FAILURE.test(line) && !NO_FAILURE.test(line) && FAILURE.test(line.replace(NONE_COUNTED, ""));
}

function withGapsNoted(kept: ReadonlyMap<number, string>, total: number): string {
  const rows: string[] = [];
  let next = 0;
  for (const index of [...kept.keys(), total].sort((first, second) => first - second)) {
    if (index > next) rows.push(`[${count(index - next, "line")} left out]`);
    if (index < total) rows.push(kept.get(index) ?? "");
    next = index + 1;
  }
  return rows.join("\n");
}
