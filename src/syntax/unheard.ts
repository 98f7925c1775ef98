import type { AssertionFacts } from "../model/syntax.js";
import { chainOf } from "./chain.js";
import type { Language } from "./language.js";
import type { Node } from "./node.js";
import { firstTokenOf } from "./origins.js";
import { tellsRunner } from "./promises.js";

const DECLARES = /^(variable_declarator|short_var_declaration|var_spec|let_declaration|assignment(_statement)?)$/;
const MOST_TOKENS = 5000;

/** Whether a call's result is thrown away: it is a statement of its own, or follows `void` or `_ =`. */
function isDiscarded({ parent }: Node): boolean {
  return parent?.type === "expression_statement" || /^(void|_)$/.test(parent?.source.tokens[parent.firstToken] ?? "");
}

/** What becomes of the promises that carry an assertion's failure: its own, and those of the callbacks around it. */
export function waitingFor(
  assertion: Node,
  own: Node | undefined,
  body: Node | undefined,
  language: Language,
): Pick<AssertionFacts, "awaited" | "unheard"> | undefined {
  const promises = own ? [own] : [];
  for (let node = assertion.parent; node !== undefined && node !== body; node = node.parent) {
    if (node.role !== "closure") continue;
    if (isDetached(node, language)) return { unheard: "detached" };
    const promise = language.promiseOf?.(node);
    if (promise) promises.push(promise);
  }
  if (promises.length === 0) return undefined;
  return promises.some(isDiscarded) ? { unheard: "unawaited" } : { awaited: true };
}

/** Whether an async callback is run for each item by a loop that drops its promises, or whose list of them is dropped. */
function isDetached(callback: Node, language: Language): boolean {
  const call = firstTokenOf(callback) === "async" ? callback.above(({ link }) => link?.args !== undefined) : undefined;
  if (call === undefined || tellsRunner(call)) return false;
  const chain = chainOf(call, language);
  const { name = "", args } = chain.at(-1) ?? {};
  // A promise library's own `map` waits.
  if (!args?.includes(callback) || /Promise|Bluebird/.test(chain[0]?.name ?? "")) return false;
  // A list's own `forEach` returns nothing to wait for. A library's, which is handed the list, may.
  if (/^[fF]orEach$/.test(name)) return args[0] === callback || isDiscarded(call);
  const awaits = call.parent?.type === "await_expression";
  return /^(map|flatMap|Select)$/.test(name) && isDiscarded(awaits ? (call.parent as Node) : call);
}

/** Whether a node is a function that the rest of this body neither calls nor hands to anything. */
export function isUncalled(node: Node, body: Node): boolean {
  if (node.role === "function") {
    const isLocal = node.parent?.role === "block" && node.parent.parent?.role !== "class";
    return isLocal && isUnused(node.get("name"), body);
  }
  if (node.role !== "closure") return false;
  // Ruby makes one with a call.
  const value = /^(lambda|proc)$/.test(node.parent?.get("method")?.code ?? "") ? (node.parent as Node) : node;
  let holder = value.parent;
  while (holder?.role === "wrapper" && holder.type !== "expression_statement") holder = holder.parent;
  if (holder === body || holder?.type === "expression_statement") return body !== node;
  if (holder === undefined || !DECLARES.test(holder.type)) return false;
  return holder.tokens.slice(0, 2).includes("_") || isUnused(holder.children[0], body);
}

/** `_ = name` and `void name` only quiet a compiler. */
function isUnused(name: Node | undefined, body: Node): boolean {
  if (name?.inner.type !== "identifier" || body.size > MOST_TOKENS) return false;
  const { code } = name;
  const quieted =
    body.text.split(new RegExp(String.raw`(?:\b_ =|\bvoid) ${code.replaceAll("$", "\\$")};?$`, "m")).length - 1;
  return body.tokens.filter((token) => token === code).length - quieted === 1;
}
