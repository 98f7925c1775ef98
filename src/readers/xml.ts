import sax from "sax";
import { BrokenReport } from "./reading.js";

export type Attributes = Readonly<Record<string, string | undefined>>;

export interface XmlVisitor {
  open(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

const MAX_DEPTH = 200;
/** Together below the 64 KiB at which sax refuses an attribute or a comment. */
const CHUNK = 16_384;
const LONGEST_ATTRIBUTE = 32_768;
const ROOT_CLOSED = Symbol("root closed");

/** XML forbids references to control characters, but reporters write colour codes so. */
const CONTROL_REFERENCES = Object.fromEntries(
  Array.from({ length: 32 }, (_, code) => code).flatMap((code) => {
    const hex = code.toString(16);
    return [code, `x${hex}`, `x${hex.padStart(2, "0")}`, `x${hex.padStart(4, "0")}`].map((name) => [
      `#${name}`,
      String.fromCharCode(code),
    ]);
  }),
);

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
  const parser = sax.parser(true) as sax.SAXParser & { attribValue: string; comment: string };
  Object.assign(parser.ENTITIES, CONTROL_REFERENCES);
  let depth = 0;
  parser.onopentag = ({ name, attributes }) => {
    if (++depth > MAX_DEPTH) throw new BrokenReport(`nests more than ${MAX_DEPTH} elements`);
    // sax builds a value a character at a time, which takes 32 bytes each until V8 is made to join them.
    for (const key in attributes) attributes[key] = (attributes[key] as string).trim();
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
    for (let start = 0; start < text.length; start += CHUNK) {
      parser.write(text.slice(start, start + CHUNK));
      parser.attribValue = parser.attribValue.slice(0, LONGEST_ATTRIBUTE);
      parser.comment = "";
    }
  } catch (thrown) {
    if (thrown === ROOT_CLOSED) return parser.position;
    throw thrown;
  }
  throw new BrokenReport("is cut off");
}
