import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type YAMLError } from "yaml";
import { messageOf } from "../model/errors.js";
import type { KeyPath, Marker } from "./document.js";
import { type Place, policyError } from "./errors.js";

const MAX_ALIASES = 2000;
const QUOTE_IT = "Put quotes around a value that starts with *, !, &, @, % or {, or that holds a colon and a space.";
const CAUSES: Partial<Record<YAMLError["code"], string>> = {
  MULTIPLE_DOCS: "it holds more than one document",
  RESOURCE_EXHAUSTION: "its values nest too deeply",
};
const FIXES: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "Indent with spaces.",
  BAD_DQ_ESCAPE: "Use single quotes around a value with backslashes.",
  MULTIPLE_DOCS: "Remove the `---` line, or move what follows it to another file.",
  RESOURCE_EXHAUSTION: "Nest values less deeply.",
};

export function parse(text: string, mark: Marker, placeAt: (line: number) => Place): unknown {
  const lineCounter = new LineCounter();
  // The marker finds repeated keys in linear time, which the library does not.
  const options = { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false, resolveKnownTags: false };
  const document = parseDocument(text, { ...options, logLevel: "error" });
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  const refuse = (offset: number | undefined, cause: string, fix: string): Error =>
    policyError(placeAt(lineAt(offset)), `This is not valid YAML: ${cause.replace(/\.$/, "")}.`, fix);

  // Text pasted from a web page has these, and would parse as other keys than it shows.
  const pasted = /^ *(?:- *)?(?:[\w:$-]+:)?\u00A0/m.exec(text);
  if (pasted) throw refuse(pasted.index, "a no-break space stands where a space belongs", "Retype the line's spaces.");

  // An unquoted `!src/**` is only a warning about a tag, and would be read as an empty string.
  const fault =
    document.errors.find((error) => !isClosingFence(error, text)) ??
    document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (fault) {
    const cause = CAUSES[fault.code] ?? fault.message;
    throw refuse(fault.pos[0], cause, FIXES[fault.code] ?? `Check the indentation and brackets. ${QUOTE_IT}`);
  }

  const anchors = new Set<string>();
  const visit = (node: unknown, path: KeyPath, start: unknown): void => {
    const offset = isNode(start) ? start.range?.[0] : undefined;
    if (path.length > 0) mark(path, { line: lineAt(offset), typed: isScalar(node) ? node.source : undefined });
    if (!isNode(node)) return;
    if (node.anchor) anchors.add(node.anchor);
    if (isSeq(node)) {
      for (const [index, item] of node.items.entries()) visit(item, [...path, index], item);
    } else if (isMap(node)) {
      for (const { key, value } of node.items) {
        if (!isScalar(key)) throw refuse(node.range?.[0], "a key must be plain text", QUOTE_IT);
        visit(value, [...path, key.source ?? ""], key);
      }
    } else if (!isScalar(node) && !anchors.has(node.source)) {
      throw refuse(node.range?.[0], `*${node.source} is read as an alias, and no anchor has that name`, QUOTE_IT);
    }
  };
  visit(document.contents, [], undefined);

  try {
    return document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch (thrown) {
    throw refuse(0, messageOf(thrown), "Use fewer aliases, and merge only maps with `<<`.");
  }
}

/** A last `---`, as frontmatter ends, starts a second document with nothing in it. */
function isClosingFence({ code, pos }: YAMLError, text: string): boolean {
  const rest = code === "MULTIPLE_DOCS" ? text.slice(pos[0]).split("\n") : undefined;
  return rest?.every((line) => /^(---)?\s*(#.*)?$/.test(line)) ?? false;
}
