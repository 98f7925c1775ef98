import sax from "sax";
import { BrokenReport } from "./reading.js";

export type Attributes = Readonly<Record<string, string | undefined>>;

export interface XmlVisitor {
  open(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

/** Fields of the parser that its types leave out. `q` is the quote that opened the value being read. */
interface Buffers {
  state: number;
  q: string;
  attribValue: string;
  comment: string;
}

const IN_VALUE = (sax as unknown as { STATE: Record<string, number> }).STATE.ATTRIB_VALUE_QUOTED;
const LONG_VALUE = /="[^"&]{24}/;
const PLAIN = /[^"&]*/y;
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
    end = opening.lastIndex = visitDocument(text, root.index, visitor);
  }
  if (end === 0) throw new BrokenReport(`has no <${roots[0]}> element`);
  if (text.includes("<?xml", end)) throw new BrokenReport("is cut off");
}

/** Returns where the document ends. */
function visitDocument(text: string, start: number, visitor: XmlVisitor): number {
  const parser = sax.parser(true) as sax.SAXParser & Buffers;
  Object.assign(parser.ENTITIES, CONTROL_REFERENCES);
  let depth = 0;
  /** How much of the text before the parser's place it was not given. */
  let passedBy = start;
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
    const line = text.slice(0, passedBy + parser.position).split("\n").length;
    throw new BrokenReport(`is not valid XML (${error.message.split("\n")[0]}, line ${line})`);
  };
  try {
    for (let at = start; at < text.length; at = passedBy + parser.position) {
      const chunk = text.slice(at, at + CHUNK);
      const value = chunk.search(LONG_VALUE);
      parser.write(value === -1 ? chunk : chunk.slice(0, value + 2));
      parser.comment = "";
      // Handing sax the plain part of a long value in one piece is several times as fast.
      PLAIN.lastIndex = passedBy + parser.position;
      const plain = parser.state === IN_VALUE && parser.q === '"' ? (PLAIN.exec(text)?.[0] ?? "") : "";
      parser.attribValue = (parser.attribValue + plain).slice(0, LONGEST_ATTRIBUTE);
      passedBy += plain.length;
    }
  } catch (thrown) {
    if (thrown === ROOT_CLOSED) return passedBy + parser.position;
    throw thrown;
  }
  throw new BrokenReport("is cut off");
}
