import { findNodeAtLocation, getNodeValue, type ParseError, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { lineFinder } from "../../../src/sdk/builtin.js";
import { type Parsed, SyntaxFault } from "./document.js";

/** Comments and trailing commas are allowed, as most tools allow them. */
export function parse(text: string): Parsed {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const lineAt = lineFinder(text);
  const [first] = errors;
  if (first) {
    const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
    throw new SyntaxFault(cause.toLowerCase(), lineAt(first.offset));
  }
  const lineOf: Parsed["lineOf"] = (path) => {
    for (let depth = path.length; root && depth > 0; depth--) {
      const node = findNodeAtLocation(root, path.slice(0, depth));
      if (node) return lineAt((node.parent?.type === "property" ? node.parent : node).offset);
    }
    return undefined;
  };
  const repeatedKeys: Parsed["repeatedKeys"] = () => {
    const repeated: { key: string; line: number }[] = [];
    const open: Set<string>[] = [];
    visit(text, {
      onObjectBegin: () => void open.push(new Set()),
      onObjectEnd: () => void open.pop(),
      onObjectProperty(key, offset) {
        // Many files use the key "//" for comments.
        if (key !== "//" && open.at(-1)?.has(key)) repeated.push({ key, line: lineAt(offset) });
        open.at(-1)?.add(key);
      },
    });
    return repeated;
  };
  // The clone has ordinary prototypes, which schema validation relies on.
  return { value: root && structuredClone(getNodeValue(root)), lineOf, repeatedKeys };
}
