import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit, type YAMLError } from "yaml";
import { messageOf } from "../model/errors.js";
import { MAX_ALIASES, walkYaml, YAML_OPTIONS } from "../readers/yaml-walk.js";
import type { KeyPath, Marker } from "./document.js";
import { type Place, policyError } from "./errors.js";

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
  const document = parseDocument(text, { ...YAML_OPTIONS, lineCounter, resolveKnownTags: false });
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

  const markAll = (node: unknown, path: KeyPath, start: unknown): void => {
    const offset = isNode(start) ? start.range?.[0] : undefined;
    if (path.length > 0) mark(path, { line: lineAt(offset), typed: isScalar(node) ? node.source : undefined });
    if (isSeq(node)) {
      for (const [index, item] of node.items.entries()) markAll(item, [...path, index], item);
    } else if (isMap(node)) {
      for (const { key, value } of node.items) {
        if (!isScalar(key)) throw refuse(node.range?.[0], "a key must be plain text", QUOTE_IT);
        markAll(value, [...path, key.source ?? ""], key);
      }
    }
  };
  // The marker refuses repeated keys, as it does in JSON, and nesting that the walk could not follow.
  markAll(document.contents, [], undefined);
  if (text.includes("*"))
    walkYaml({ visit, isMap, isScalar }, document, {
      strayAlias({ source, range }) {
        throw refuse(range?.[0], `*${source} is read as an alias, and no anchor has that name`, QUOTE_IT);
      },
      tooManyAliases: (cause, { range }) => refuse(range?.[0], cause, "Use fewer aliases."),
    });

  try {
    return document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch (thrown) {
    const cause = thrown instanceof RangeError ? "a map is merged into itself" : messageOf(thrown);
    throw refuse(0, cause, "Use fewer aliases, and merge only maps with `<<`.");
  }
}

/** A last `---`, as frontmatter ends, starts a second document with nothing in it. */
function isClosingFence({ code, pos }: YAMLError, text: string): boolean {
  const rest = code === "MULTIPLE_DOCS" ? text.slice(pos[0]).split("\n") : undefined;
  return rest?.every((line) => /^(---)?\s*(#.*)?$/.test(line)) ?? false;
}
