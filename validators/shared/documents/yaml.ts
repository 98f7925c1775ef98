import { isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments, visit } from "yaml";
import { MAX_ALIASES, walkYaml, YAML_OPTIONS } from "../../../src/sdk/builtin.js";
import { type Parsed, SyntaxFault } from "./document.js";
import type { KeyPath } from "./values.js";

const LIBRARY = { visit, isMap, isScalar };

export function parse(text: string): Parsed {
  const [first = { value: undefined }, ...rest] = parseAll(text);
  return { ...first, following: rest.filter(({ value }) => value !== null) };
}

function parseAll(text: string): Parsed[] {
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  return parseAllDocuments(text, { ...YAML_OPTIONS, lineCounter }).map((document) => {
    const [fault] = document.errors;
    if (fault) throw new SyntaxFault(fault.message, lineAt(fault.pos[0]));
    const lineOf = (path: KeyPath): number | undefined => {
      const offset = offsetOf(document.contents, path);
      return offset === undefined ? undefined : lineAt(offset);
    };
    if (text.includes("*"))
      walkYaml(LIBRARY, document, {
        strayAlias({ source, range }) {
          throw new SyntaxFault(`*${source} is read as an alias unless it has quotes around it`, lineAt(range?.[0]));
        },
      });
    const value: unknown = document.toJS({ maxAliasCount: MAX_ALIASES });
    // An alias inside its own anchor makes a cycle, which no reader of the value should have to expect.
    if (text.includes("&")) JSON.stringify(value);
    const repeatedKeys: Parsed["repeatedKeys"] = () => {
      const repeated: { key: string; line: number }[] = [];
      walkYaml(LIBRARY, document, {
        repeatedKey: ({ value: key, range }) => repeated.push({ key: String(key), line: lineAt(range?.[0]) }),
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
