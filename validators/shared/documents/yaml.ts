import { isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments, visit } from "yaml";
import { type Parsed, SyntaxFault } from "./document.js";
import type { KeyPath } from "./values.js";

/** The library searches the document anew for each alias. */
const MAX_ALIASES = 2000;

export function parse(text: string): Parsed {
  const [first = { value: undefined }, ...rest] = parseAll(text);
  return { ...first, following: rest.filter(({ value }) => value !== null) };
}

function parseAll(text: string): Parsed[] {
  const lineCounter = new LineCounter();
  // The library's search for repeated keys is quadratic.
  const options = { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false, logLevel: "error" } as const;
  return parseAllDocuments(text, options).map((document) => {
    const [fault] = document.errors;
    if (fault) throw new SyntaxFault(fault.message, lineCounter.linePos(fault.pos[0]).line);
    const lineOf = (path: KeyPath): number | undefined => {
      const offset = offsetOf(document.contents, path);
      return offset === undefined ? undefined : lineCounter.linePos(offset).line;
    };
    const anchors = new Set<string | undefined>();
    let aliases = 0;
    if (text.includes("*"))
      visit(document, {
        Value: (_, { anchor }) => void anchors.add(anchor),
        Alias(_, { source, range }) {
          if (++aliases > MAX_ALIASES) throw new SyntaxFault(`it has more than ${MAX_ALIASES} aliases`);
          const cause = `*${source} is read as an alias unless it has quotes around it`;
          if (!anchors.has(source)) throw new SyntaxFault(cause, lineCounter.linePos(range?.[0] ?? 0).line);
        },
      });
    const value: unknown = document.toJS({ maxAliasCount: MAX_ALIASES });
    // An alias inside its own anchor makes a cycle, which no reader of the value should have to expect.
    if (text.includes("&")) JSON.stringify(value);
    const repeatedKeys: Parsed["repeatedKeys"] = () => {
      const repeated: { key: string; line: number }[] = [];
      visit(document, {
        Map(_, { items }) {
          const seen = new Set<string>();
          // A merge key's value is a symbol.
          for (const { value, range } of items.map(({ key }) => key).filter(isScalar)) {
            if (typeof value === "symbol") continue;
            const key = String(value);
            if (seen.has(key)) repeated.push({ key, line: lineCounter.linePos(range?.[0] ?? 0).line });
            seen.add(key);
          }
        },
      });
      return repeated;
    };
    return { value, lineOf, repeatedKeys };
  });
}

function offsetOf(node: unknown, [key, ...rest]: KeyPath): number | undefined {
  if (key === undefined) return undefined;
  const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.source === `${key}`) : undefined;
  const child = isSeq(node) ? node.items[Number(key)] : pair?.value;
  const start = pair?.key ?? child;
  return offsetOf(child, rest) ?? (isNode(start) ? start.range?.[0] : undefined);
}
