import sax from "sax";
import { BrokenReport } from "./reading.js";

export type Attributes = Readonly<Record<string, string | undefined>>;

export interface XmlVisitor {
  open(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

const MAX_DEPTH = 200;
const ROOT_CLOSED = Symbol("root closed");

/**
 * Visits each document with one of these roots. What stands around them is never parsed: neither a package
 * manager's chatter nor a DOCTYPE, so no entity can be declared, let alone fetched.
 */
export function visitXml(text: string, roots: readonly string[], visitor: XmlVisitor): void {
  const opening = new RegExp(String.raw`<(${roots.join("|")})(?![\w.:-])`, "g");
  let end = 0;
  for (let root = opening.exec(text); root !== null; root = opening.exec(text)) {
    end = opening.lastIndex = root.index + visitDocument(text.slice(root.index), visitor);
  }
  if (end === 0) throw new BrokenReport(`has no <${roots[0]}> element`);
  if (text.includes("<?xml", end)) throw new BrokenReport("is cut off");
}

/** Returns the document's length. */
function visitDocument(text: string, visitor: XmlVisitor): number {
  const parser = sax.parser(true);
  let depth = 0;
  parser.onopentag = ({ name, attributes }) => {
    if (++depth > MAX_DEPTH) throw new BrokenReport(`nests more than ${MAX_DEPTH} elements`);
    visitor.open(name, attributes as Attributes);
  };
  parser.ontext = parser.oncdata = (content) => visitor.text?.(content);
  parser.onclosetag = (name) => {
    visitor.close?.(name);
    if (--depth === 0) throw ROOT_CLOSED;
  };
  parser.onerror = (error) => {
    throw new BrokenReport(`is not valid XML (${error.message.split("\n")[0]}, ${parser.line} lines below its root)`);
  };
  try {
    parser.write(text);
  } catch (thrown) {
    if (thrown === ROOT_CLOSED) return parser.position;
    throw thrown;
  }
  throw new BrokenReport("is cut off");
}
