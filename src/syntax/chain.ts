import type { Language } from "./language.js";
import type { Node } from "./node.js";

/** One step of `a.b(c).d`. */
export interface Link {
  /** Empty for a value that has no name, and for a call of a call's result. */
  name: string;
  /** Set when it is called. */
  args?: Node[];
  /** The expression up to and including this step. */
  node: Node;
}

/** Reads an expression as names and calls, in the order in which they are written. */
export function chainOf(expression: Node, language: Language): Link[] {
  const node = expression.inner;
  const fields = node.link;
  if (fields === undefined) return [{ name: node.size === 1 && node.role === undefined ? node.text : "", node }];

  const receiver = fields.on === undefined ? undefined : node.get(fields.on);
  const links = receiver ? chainOf(receiver, language) : [];
  const name = fields.name && node.get(fields.name);
  if (name) links.push({ name: name.source.tokens[name.firstToken] ?? "", node });
  if (fields.args === undefined) return links;

  const list = node.get(fields.args);
  const plain = list?.role === "string" ? [list] : (list?.children ?? []);
  const args = language.argumentsOf?.(list ?? node, node) ?? plain;
  const last = links.at(-1);
  if (last === undefined || last.args !== undefined) links.push({ name: "", args, node });
  else links[links.length - 1] = { name: last.name, args, node };
  return links;
}

/** Reads a chain that starts with `a["b"]` as if it started with `a.b`. Undefined for any other. */
export function unbracketed([first, ...rest]: Link[], language: Language): Link[] | undefined {
  const access = first?.args ? first.node.get("function")?.inner : first?.node;
  const [owner, key] = access?.type === "subscript_expression" ? access.children : [];
  if (first === undefined || owner === undefined || key?.role !== "string") return undefined;
  const before = chainOf(owner, language);
  return [...(unbracketed(before, language) ?? before), { ...first, name: key.value }, ...rest];
}

export function dotted(chain: readonly Link[]): string {
  return chain.map(({ name }) => name).join(".");
}
