import { jsonDocuments, listOf, objectOf, textOf } from "./json.js";
import { BrokenReport, type Diagnostic, type Edit, position, type Reader } from "./reading.js";

/** ESLint's `json` and `json-with-metadata`. */
export const readEslint: Reader = (text) => ({
  diagnostics: jsonDocuments(text).flatMap((document) => {
    const files = Array.isArray(document) ? document : objectOf(document).results;
    if (!Array.isArray(files)) throw notEslint();
    return files.flatMap(diagnosticsOf);
  }),
});

function diagnosticsOf(file: unknown): Diagnostic[] {
  const { filePath, messages, source } = objectOf(file);
  if (typeof filePath !== "string" || !Array.isArray(messages)) throw notEslint();
  return messages.map((item) => {
    const { message, ruleId, severity, line, endLine, column, endColumn, fatal, fix } = objectOf(item);
    const last = position(endLine);
    return {
      message: textOf(message) ?? "ESLint gave no message.",
      path: filePath,
      line: position(line),
      endLine: last !== undefined && endColumn === 1 ? last - 1 : last,
      column: position(column),
      level: severity === 1 ? "warn" : undefined,
      rule: textOf(ruleId),
      fatal: fatal === true || undefined,
      fix: editsOf(fix, textOf(source)),
    };
  });
}

/** Only `fix` is taken: ESLint's `suggestions` may change what the code does. */
function editsOf(fix: unknown, source: string | undefined): Edit[] | undefined {
  const { range, text } = objectOf(fix);
  const [start, end] = listOf(range);
  if (typeof start !== "number" || typeof end !== "number" || typeof text !== "string") return undefined;
  const fileLength = source?.startsWith("\uFEFF") ? source.length - 1 : source?.length;
  return [{ offset: start, length: end - start, text, fileLength }];
}

function notEslint(): BrokenReport {
  return new BrokenReport("is not ESLint's JSON, a list of files with `filePath` and `messages`");
}
