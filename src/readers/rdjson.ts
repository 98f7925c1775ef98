import { type Fields, isFields } from "../model/fields.js";
import { jsonDocuments, listOf, objectOf, textOf } from "./json.js";
import { BrokenReport, type Diagnostic, type Edit, type Position, position, type Reader } from "./reading.js";

/** Protocol Buffers' JSON gives an enum by name or by number. */
const MILD: readonly unknown[] = ["WARNING", "INFO", 2, 3];
const RESULT_KEYS = ["diagnostics", "source", "severity"];

/** reviewdog's format: one result with `diagnostics`, or one diagnostic a line. */
export const readRdjson: Reader = (text) => ({
  diagnostics: jsonDocuments(text).flatMap((document) => {
    if (!isFields(document)) throw notRdjson();
    if (Array.isArray(document.diagnostics)) return document.diagnostics.map((item) => diagnosticOf(item, document));
    if ("location" in document || "message" in document) return diagnosticOf(document, {});
    // An empty list is left out, or null.
    if (document.diagnostics == null && Object.keys(document).every((key) => RESULT_KEYS.includes(key))) return [];
    throw notRdjson();
  }),
});

function diagnosticOf(item: unknown, result: Fields): Diagnostic {
  if (!isFields(item)) throw notRdjson();
  const location = objectOf(item.location);
  const { start, end } = rangeOf(location.range);
  return {
    message: textOf(item.message) ?? "The tool gave no message.",
    path: textOf(location.path),
    line: start?.line,
    endLine: end?.column === 1 ? end.line - 1 : end?.line,
    column: start?.column,
    level: MILD.includes(item.severity ?? result.severity) ? "warn" : undefined,
    rule: textOf(objectOf(item.code).value),
    fix: editsOf(listOf(item.suggestions)),
  };
}

/** Tools list both the parts of one fix and rival fixes here. Rivals start at the same place, and the first is taken. */
function editsOf(suggestions: readonly unknown[]): Edit[] | undefined {
  const edits = new Map<string, Edit>();
  for (const suggestion of suggestions) {
    const { range, text } = objectOf(suggestion);
    const { start, end = start } = rangeOf(range);
    if (start === undefined || end === undefined) return undefined;
    const replacement = textOf(text) ?? "";
    const wholeLines = start.column === undefined && end.column === undefined;
    const edit: Edit =
      wholeLines && replacement === ""
        ? { start, end: { line: end.line + 1, column: 1 }, text: "" }
        : { start, end, text: replacement, unit: "bytes" };
    const place = `${start.line}:${start.column}`;
    if (!edits.has(place)) edits.set(place, edit);
  }
  return edits.size === 0 ? undefined : [...edits.values()];
}

function rangeOf(range: unknown): { start?: Position; end?: Position } {
  const [start, end] = [objectOf(range).start, objectOf(range).end].map((point) => {
    const line = position(objectOf(point).line);
    return line === undefined ? undefined : { line, column: position(objectOf(point).column) };
  });
  return { start, end };
}

function notRdjson(): BrokenReport {
  return new BrokenReport("is not rdjson: it has neither `diagnostics` nor one diagnostic a line");
}
