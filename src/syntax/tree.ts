import type * as TreeSitter from "web-tree-sitter";
import { lineFinder } from "../model/text.js";
import type { Cursor } from "./cursor.js";
import type { Language } from "./language.js";
import { Node, type NodeType, type Role, type Source } from "./node.js";

/** Keeps every recursive reader of the tree inside Node's stack. */
const MAX_DEPTH = 1000;
const PUNCTUATION = new Set([",", ";", "(", ")", "{", "}", "[", "]", "\n", "\0"]);

export interface Tree {
  root: Node;
  comments: Node[];
}

interface CopiedType extends NodeType {
  punctuation: boolean;
  /** It is one token, whatever the grammar finds inside it. */
  leaf: boolean;
}

/** Copies a tree out of WebAssembly in one walk. Undefined when it nests too deeply. */
export function copyTree(
  tree: TreeSitter.Tree,
  walk: (tree: TreeSitter.Tree) => Cursor,
  text: string,
  language: Language,
): Tree | undefined {
  const source: Source = { text, tokens: [], kinds: [], lineAt: lineFinder(text) };
  const comments: Node[] = [];
  const types = new Map<number, CopiedType>();
  const roles = rolesOf(language);
  const { hasError } = tree.rootNode;
  const { types: names, fields } = tree.language;
  const cursor = walk(tree);
  let tooDeep = false;

  const learn = (id: number): CopiedType => {
    const name = names[id] || "ERROR";
    const named = cursor.current_node_is_named() === 1;
    const role = named ? roles.get(name) : undefined;
    const leaf =
      !named || role === "string" || role === "literal" || /^((field|type|property)_)?identifier$/.test(name);
    const type = {
      name,
      named,
      role,
      link: named ? language.links[name] : undefined,
      punctuation: !named && PUNCTUATION.has(name),
      leaf,
    };
    types.set(id, type);
    return type;
  };

  const copy = (parent: Node | undefined, depth: number): Node | undefined => {
    const id = cursor.current_node_type_id();
    const type = types.get(id) ?? learn(id);
    const { name, named, role, punctuation } = type;
    const broken = hasError && (name === "ERROR" || cursor.current_node_is_missing() === 1);
    if (broken && parent) parent.hasError = true;

    // A macro's arguments are not parsed, so only their commas tell them apart.
    if (punctuation && !(name === "," && parent?.type === "token_tree")) return undefined;

    const node = new Node(source, type);
    node.firstToken = source.tokens.length;
    if (named) {
      node.start = cursor.start_index();
      node.end = cursor.end_index();
      node.field = fields[cursor.current_field_id()] ?? null;
    }
    if (node.role === "comment") {
      comments.push(node);
      return undefined;
    }
    if (depth > MAX_DEPTH) tooDeep = true;
    else if (!type.leaf && cursor.goto_first_child()) {
      do {
        const part = copy(node, depth + 1);
        if (part !== undefined) node.add(part);
      } while (cursor.goto_next_sibling());
      cursor.goto_parent();
      language.reshape?.(node);
    } else if (!punctuation && (!named || node.end > node.start)) {
      source.tokens.push(node.role === "string" ? quoted(node) : node.text);
      source.kinds.push(!named ? undefined : role === "string" || role === "literal" ? "literal" : "name");
    }
    node.endToken = source.tokens.length;
    if (node.hasError && parent) parent.hasError = true;
    return node;
  };

  try {
    const root = copy(undefined, 0);
    return tooDeep || root === undefined ? undefined : { root, comments };
  } finally {
    cursor.delete();
  }
}

function rolesOf({ roles }: Language): Map<string, Role> {
  return new Map(
    Object.entries(roles).flatMap(([role, types]) => types.split(" ").map((type) => [type, role as Role] as const)),
  );
}

/** One spelling for a string, whichever quotes, prefix, escapes and indentation it was written with. */
function quoted({ text, type }: Node): string {
  const opening = /^[\w@$]{0,3}(#*)("""|'''|["'`])/.exec(text);
  const closing = opening ? (opening[1]?.length ?? 0) + (opening[2]?.length ?? 0) : 0;
  const content = opening ? text.slice(opening[0].length, -closing) : text;
  const even = content.includes("\n") ? content.replace(/\s+/g, " ").trim() : content;
  if (!even.includes("\\")) return `"${even}"`;
  if (/^(raw|verbatim)_/.test(type) || /^\w?r\w?["']/i.test(text)) return `"${even.replaceAll("\\", "\\\\")}"`;
  // A backslash that starts no escape stands for itself.
  return `"${even.replace(/\\(["'`])|(\\[\\\dabefnrtuvxNU$ ])|(\\)/g, "$1$2$3$3")}"`;
}
