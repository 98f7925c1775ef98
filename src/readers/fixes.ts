import type { Finding } from "../model/finding.js";
import { lazy } from "../model/memoize.js";
import type { Edit, Position } from "./reading.js";

const MAX_LINES = 100;
const MAX_CHARS = 20_000;

type Suggestion = Required<Pick<Finding, "endLine" | "suggestion">>;

/** A file's text, for turning a tool's edits into whole replacement lines. */
export class FixableText {
  readonly #starts = [0];
  /** As a checkout that converts line endings has it. */
  readonly #withCrlf = lazy(() => new FixableText(this.text.replace(/\r?\n/g, "\r\n")));

  constructor(private readonly text: string) {
    for (let end = text.indexOf("\n"); end !== -1; end = text.indexOf("\n", end + 1)) this.#starts.push(end + 1);
  }

  /** The lines from `line` on, as the edits leave them. Nothing when the edits do not fit, overlap or start above it. */
  suggest(edits: readonly Edit[], line: number): Suggestion | undefined {
    const [first] = edits;
    const seenLength = first && "offset" in first ? (first.fileLength ?? this.text.length) : this.text.length;
    const source = seenLength === this.text.length ? this : this.#withCrlf();
    return seenLength === source.text.length ? source.#suggest(edits, line) : undefined;
  }

  #suggest(edits: readonly Edit[], line: number): Suggestion | undefined {
    const from = this.#starts[line - 1];
    if (from === undefined || from === this.text.length) return undefined;
    let done = from;
    let fixed = "";
    for (const { start, end, text } of edits.map((edit) => this.#spanOf(edit)).sort((a, b) => a.start - b.start)) {
      if (!(done <= start && start <= end && end <= this.text.length)) return undefined;
      fixed += this.text.slice(done, start) + text;
      done = end;
    }
    let endLine = line;
    while (endLine - line < MAX_LINES && this.#startOf(endLine + 1) < done) endLine++;
    // An edit that takes a line break away joins the next line on.
    const joins = done === this.#startOf(endLine + 1) && done < this.text.length && /[^\n]$/.test(fixed);
    if (joins) endLine++;
    const to = this.#startOf(endLine + 1);
    if (endLine - line >= MAX_LINES || fixed.length + to - done > MAX_CHARS) return undefined;
    fixed += this.text.slice(done, to);

    const asLines = (text: string): string => text.replaceAll("\r\n", "\n").replace(/\n$/, "");
    const suggestion = asLines(fixed);
    // A suggestion cannot spell one blank line, nor a change of line endings alone.
    if (fixed !== "" && (suggestion === "" || suggestion === asLines(this.text.slice(from, to)))) return undefined;
    return { endLine, suggestion };
  }

  #startOf(line: number): number {
    return this.#starts[line - 1] ?? this.text.length;
  }

  #spanOf(edit: Edit): { start: number; end: number; text: string } {
    const { text } = edit;
    if ("offset" in edit) return { start: edit.offset, end: edit.offset + edit.length, text };
    const start = this.#offsetOf({ line: edit.start.line, column: edit.start.column ?? 1 }, edit.unit);
    return { start, end: this.#offsetOf(edit.end, edit.unit), text };
  }

  #offsetOf({ line, column }: Position, unit: "bytes" | "codePoints" | undefined): number {
    if (line > this.#starts.length + 1) return Number.NaN;
    const start = this.#startOf(line);
    const whole = this.text.slice(start, Math.min(this.#startOf(line + 1), start + MAX_CHARS));
    if (column === undefined) return start + whole.replace(/\r?\n$/, "").length;
    if (unit === "bytes") return start + Buffer.from(whole).toString("utf8", 0, column - 1).length;
    if (unit === "codePoints") return start + [...whole].slice(0, column - 1).join("").length;
    return start + Math.min(column - 1, whole.length);
  }
}
