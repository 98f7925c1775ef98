/** What a node is for, whatever its grammar calls it. */
export type Role =
  | "annotation"
  | "assert"
  | "binding"
  | "block"
  | "branch"
  | "catch"
  | "class"
  | "closure"
  | "comment"
  | "function"
  | "import"
  | "list"
  | "literal"
  | "loop"
  | "return"
  | "string"
  | "throw"
  | "try"
  | "wrapper";

export interface Source {
  text: string;
  /** Every token but comments and punctuation, with strings in double quotes. */
  tokens: string[];
  /** For each token, whether it is a name, a literal or neither. */
  kinds: ("name" | "literal" | undefined)[];
  lineAt(offset: number): number;
}

/** What all nodes of one type share. */
export interface NodeType {
  name: string;
  named: boolean;
  role?: Role;
  /** For a call or a member access, the fields that hold its receiver, name and arguments. */
  link?: { on?: string; name?: string; args?: string };
}

/** Shared by all leaves. */
const NONE: Node[] = [];

/** A syntax node in plain JavaScript: every look at a tree-sitter node is a call into WebAssembly. */
export class Node {
  /** Its children with keywords and operators. */
  parts = NONE;
  /** Its named children. */
  children = NONE;
  parent: Node | undefined = undefined;
  /** Its place among its parent's children. */
  index = -1;
  field: string | null = null;
  start = 0;
  end = 0;
  firstToken = 0;
  endToken = 0;
  hasError = false;

  readonly type: string;
  readonly named: boolean;
  readonly role: Role | undefined;
  readonly link: NodeType["link"];

  constructor(
    readonly source: Source,
    { name, named, role, link }: NodeType,
  ) {
    this.type = name;
    this.named = named;
    this.role = role;
    this.link = link;
  }

  get text(): string {
    return this.named ? this.source.text.slice(this.start, this.end) : this.type;
  }

  get tokens(): string[] {
    return this.source.tokens.slice(this.firstToken, this.endToken);
  }

  /** Its tokens joined by spaces. */
  get code(): string {
    return this.size === 1 ? (this.source.tokens[this.firstToken] as string) : this.tokens.join(" ");
  }

  get size(): number {
    return this.endToken - this.firstToken;
  }

  get line(): number {
    return this.source.lineAt(this.start);
  }

  get endLine(): number {
    return this.source.lineAt(Math.max(this.start, this.end - 1));
  }

  /** A string's content, or else its text. */
  get value(): string {
    return this.role === "string" ? this.code.slice(1, -1) : this.text;
  }

  /** Itself without the parentheses, `await` or statement around it. */
  get inner(): Node {
    const first = this.children[0];
    return this.role === "wrapper" && first !== undefined ? first.inner : this;
  }

  get(field: string): Node | undefined {
    return this.children.find((child) => child.field === field);
  }

  /** Its first direct part of this type, such as a keyword. */
  part(type: string): Node | undefined {
    return this.parts.find((part) => part.type === type);
  }

  above(matches: (node: Node) => boolean): Node | undefined {
    let node = this.parent;
    while (node !== undefined && !matches(node)) node = node.parent;
    return node;
  }

  /** The first match at or below it. */
  find(matches: (node: Node) => boolean): Node | undefined {
    if (matches(this)) return this;
    for (const child of this.children) {
      const found = child.find(matches);
      if (found !== undefined) return found;
    }
    return undefined;
  }

  /** Its tokens of one kind, or of either. */
  words(kind?: "name" | "literal"): string[] {
    const { kinds, tokens } = this.source;
    const words: string[] = [];
    for (let at = this.firstToken; at < this.endToken; at++) {
      if (kind ? kinds[at] === kind : kinds[at]) words.push(tokens[at] as string);
    }
    return words;
  }

  add(part: Node): void {
    part.parent = this;
    if (this.parts === NONE) this.parts = [part];
    else this.parts.push(part);
    if (!part.named) return;
    part.index = this.children.length;
    if (this.children === NONE) this.children = [part];
    else this.children.push(part);
  }
}

const GROUP: NodeType = { name: "group", named: true };

/** A view of neighbouring parts as one node. They keep their parent. */
export function group(parts: readonly Node[], type: NodeType = GROUP): Node | undefined {
  const [first, last] = [parts[0], parts.at(-1)];
  if (first === undefined || last === undefined) return undefined;
  if (first === last && type === GROUP) return first;
  const node = new Node(first.source, type);
  node.parts = [...parts];
  node.children = parts.filter((part) => part.named);
  node.parent = first.parent;
  node.start = node.children[0]?.start ?? first.parent?.start ?? 0;
  node.end = node.children.at(-1)?.end ?? node.start;
  node.firstToken = first.firstToken;
  node.endToken = last.endToken;
  return node;
}
