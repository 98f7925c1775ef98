import sax from "sax";
import { BrokenReport } from "./reading.js";

export type Attributes = Readonly<Record<string, string | undefined>>;

export interface XmlVisitor {
  open(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

/** Fields of the parser that its types leave out. */
type Internals = { state: number } & Record<"attribValue" | "textNode" | "cdata" | "comment", string>;

const { STATE } = sax as unknown as { STATE: Record<string, number> };
/** By the parser's state: the buffer that it is filling, and the characters that it would only copy there. */
const PLAIN = new Map([
  [STATE.ATTRIB_VALUE_QUOTED, ["attribValue", /[^"'&]*/y] as const],
  [STATE.TEXT, ["textNode", /[^<&]*/y] as const],
  [STATE.CDATA, ["cdata", /[^\]]*/y] as const],
]);
const LONG_RUN = /="[^"'&]{24}|[>[][^<>&[\]]{100}/;
const MAX_DEPTH = 200;
/** Together below the 64 KiB at which sax refuses an attribute or a comment. */
const CHUNK = 16_384;
const LONGEST_ATTRIBUTE = 32_768;
const ROOT_CLOSED = Symbol("root closed");

/** XML forbids references to control characters and surrogates, but reporters write colour codes and emoji so. */
const ENTITIES = new Proxy(sax.parser(true).ENTITIES, {
  get(named, name: string): string | undefined {
    const code = name.startsWith("#") ? Number(`0${name.slice(1)}`) : Number.NaN;
    return code <= 0xffff ? String.fromCharCode(code) : named[name];
  },
});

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
  if (/<\?xml|<[\w?]*$/.test(text.slice(end))) throw new BrokenReport("is cut off");
}

/** Returns where the document ends. */
function visitDocument(text: string, start: number, visitor: XmlVisitor): number {
  const parser = sax.parser(true) as sax.SAXParser & Internals;
  parser.ENTITIES = ENTITIES;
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
      const run = chunk.search(LONG_RUN);
      parser.write(run === -1 ? chunk : chunk.slice(0, run + 2));
      passedBy += copyPlain(parser, text, passedBy + parser.position);
      parser.attribValue = parser.attribValue.slice(0, LONGEST_ATTRIBUTE);
      parser.comment = "";
    }
  } catch (thrown) {
    if (thrown === ROOT_CLOSED) return passedBy + parser.position;
    throw thrown;
  }
  throw new BrokenReport("is cut off");
}

/** sax steps through every character, which makes a large report several times as slow. Returns how many it was spared. */
function copyPlain(parser: Internals, text: string, at: number): number {
  const [buffer, plain] = PLAIN.get(parser.state) ?? [];
  if (buffer === undefined || plain === undefined) return 0;
  plain.lastIndex = at;
  const run = plain.exec(text)?.[0] ?? "";
  parser[buffer] += run;
  return run.length;
}
