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
  // JavaScript may call `a.b` as `a["b"]`.
  const key = node.field === "function" && node.type === "subscript_expression" ? node.get("index") : undefined;
  if (key?.role === "string") return [...chainOf(node.get("object") as Node, language), { name: key.value, node }];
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

export function dotted(chain: readonly Link[]): string {
  return chain.map(({ name }) => name).join(".");
}
