import { parse as parseValue, printParseErrorCode, visit } from "jsonc-parser";
import type { KeyPath, Marker } from "./document.js";
import { type Place, policyError } from "./errors.js";

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

export function parse(text: string, mark: Marker, placeAt: (line: number) => Place): unknown {
  const markItem = (line: number, path: KeyPath): void => {
    if (typeof path.at(-1) === "number") mark(path, { line: line + 1 });
  };
  // This pass comes first, as the marker stops it before deep nesting can exhaust the stack.
  visit(
    text,
    {
      onObjectProperty: (key, _offset, _length, line, _column, path) => mark([...path(), key], { line: line + 1 }),
      onObjectBegin: (_offset, _length, line, _column, path) => markItem(line, path()),
      onArrayBegin: (_offset, _length, line, _column, path) => markItem(line, path()),
      onLiteralValue: (_value, _offset, _length, line, _column, path) => markItem(line, path()),
      onError: (code, _offset, _length, line) => {
        const cause = printParseErrorCode(code)
          .replace(/\B[A-Z]/g, " $&")
          .toLowerCase();
        const fix = "Check the quotes, commas and brackets. Comments and trailing commas are fine.";
        throw policyError(placeAt(line + 1), `This is not valid JSON: ${cause}.`, fix);
      },
    },
    OPTIONS,
  );
  return parseValue(text, [], OPTIONS);
}
