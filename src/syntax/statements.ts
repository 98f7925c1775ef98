import { chainOf, dotted } from "./chain.js";
import type { Language } from "./language.js";
import type { Node } from "./node.js";

export const PRINTS =
  /^(console\.\w+|e?print(ln|f)?|puts|p|pp|dbg|fmt\.Print\w*|[tb]\.(Logf?|Parallel|Helper)|System\.(out|err)\.print\w*|(Console|Debug)\.Write\w*|done)$/;
const FILLER = /^(pass|\.\.\.|continue|nil|return( null| nil| None| undefined)?|)$/;
/** Code above them can use them, so they need not be reached. */
const HOISTED =
  /^((generator_)?function_declaration|local_function_statement|(function|struct|enum|impl|const)_item|(interface|type_alias)_declaration|empty_statement)$/;

/** A body's statements. An expression that stands for a body is its only one. */
export function statementsOf(body: Node | undefined): Node[] {
  if (body === undefined) return [];
  if (body.role !== "block") return [body];
  const [only] = body.children;
  return body.children.length === 1 && only?.role === "block" ? statementsOf(only) : body.children;
}

export function bodyOf(node: Node): Node | undefined {
  return node.get("body") ?? node.children.find(({ role }) => role === "block");
}

/** Whether anything that would have to be reached follows a node inside `outer`. */
export function isFollowed(node: Node, outer: Node | undefined): boolean {
  for (let own = node; own !== outer && own.parent; own = own.parent) {
    const { children } = own.parent;
    for (let at = own.index + 1; at < children.length; at++)
      if (!HOISTED.test((children[at] as Node).type)) return true;
  }
  return false;
}

/** Whether a statement does nothing at all: `pass`, a docstring, a bare return. */
export function isFiller(statement: Node): boolean {
  const { role, size } = statement.inner;
  return role === "string" || role === "literal" || (size < 3 && FILLER.test(statement.code));
}

/** Whether a statement cannot fail: it is filler, prints, or stores a literal. */
export function isIdle(statement: Node, language: Language): boolean {
  if (isFiller(statement)) return true;
  const chain = chainOf(statement, language);
  const args = chain.at(-1)?.args;
  if (args !== undefined) {
    const calls = args.some((arg) => arg.find((node) => node.link?.args !== undefined || node.type === "token_tree"));
    return PRINTS.test(dotted(chain)) && !calls && !(chain[0]?.name === "done" && args.length > 0);
  }
  const binding = statement.size < 6 ? statement.find(({ role }) => role === "binding") : undefined;
  return binding?.children.length === 2 && /^(literal|string)$/.test(bindingOf(binding)?.value.role ?? "");
}

/** The name and value of `name = value`. */
export function bindingOf(node: Node): { name: string; value: Node } | undefined {
  const [target, value] = [node.children.find(({ type }) => type !== "mutable_specifier"), node.children.at(-1)?.inner];
  return target?.size === 1 && value !== undefined && node.children.at(-1) !== target
    ? { name: target.code, value }
    : undefined;
}

export function handlersOf(attempt: Node): Node[] {
  return attempt.children.filter(({ role }) => role === "catch");
}

/** Whether a handler lets a failed assertion pass. */
export function swallowsAssertions(handler: Node, language: Language): boolean {
  const caught = language.caught?.(handler) ?? [];
  const catches = caught.length === 0 || caught.some((name) => language.assertionErrors.test(name));
  return (
    catches && statementsOf(bodyOf(handler)).every((statement) => isFiller(statement) || isPrint(statement, language))
  );
}

function isPrint(statement: Node, language: Language): boolean {
  const name = dotted(chainOf(statement, language));
  return name !== "done" && (PRINTS.test(name) || /^(log|logger|logging)\.|\.printStackTrace$/.test(name));
}
