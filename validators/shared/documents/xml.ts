import sax from "sax";
import { type Parsed, SyntaxFault } from "./document.js";

interface Element {
  text: string;
  children: Map<string, unknown[]>;
}

/** An element becomes its text, or a table of its children, with a list for a repeated name. Attributes are dropped. */
export function parse(text: string): Parsed {
  const root: Element = { text: "", children: new Map() };
  const open: Element[] = [];
  const parser = sax.parser(true);
  parser.onerror = (error) => {
    throw new SyntaxFault(error.message, parser.line + 1);
  };
  parser.onopentag = () => open.push({ text: "", children: new Map() });
  parser.ontext = parser.oncdata = (part: string) => {
    (open.at(-1) ?? root).text += part;
  };
  parser.onclosetag = (name) => {
    const value = plain(open.pop() ?? root);
    const { children } = open.at(-1) ?? root;
    if (!children.get(name)?.push(value)) children.set(name, [value]);
  };
  parser.write(text).close();
  return { value: plain(root) };
}

function plain({ text, children }: Element): unknown {
  if (children.size === 0) return text.trim();
  return Object.fromEntries([...children].map(([name, values]) => [name, values.length === 1 ? values[0] : values]));
}
