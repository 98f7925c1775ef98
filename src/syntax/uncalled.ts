import { memoizeWeakly } from "../model/memoize.js";
import type { SkipFacts } from "../model/syntax.js";
import type { Node, Source } from "./node.js";

const repeatedIn = memoizeWeakly(({ tokens }: Source): Set<string> => {
  const seen = new Set<string>();
  return new Set(tokens.filter((token) => seen.has(token) || !seen.add(token)));
});

/** A test that is declared inside a function is registered only when something calls that function. */
export function uncalledAround(test: Node): SkipFacts | undefined {
  const holder = test.above(isNeverCalled);
  return holder && { cause: "uncalled", conditional: false, line: holder.line };
}

function isNeverCalled(node: Node): boolean {
  if (node.role !== "function" && node.role !== "closure") return false;
  const holder = node.above(({ type }) => type !== "parenthesized_expression");
  if (/^(arrow_function|function_expression)$/.test(node.type)) {
    if (holder?.type === "expression_statement") return true;
    const isLocal = holder?.type === "variable_declarator" && holder.parent?.parent?.type !== "export_statement";
    return isLocal && isNamedOnce(holder.children[0]);
  }
  // Another file may call what is exported, what a Ruby module holds, and any function of its Go package.
  const isLocal =
    node.type === "function_declaration"
      ? holder?.type !== "export_statement" && holder?.type !== "source_file"
      : /^(singleton_)?method$/.test(node.type) && !node.above(({ type }) => type === "module" || type === "class");
  return isLocal && isNamedOnce(node.get("name"));
}

function isNamedOnce(name: Node | undefined): boolean {
  return name !== undefined && !repeatedIn(name.source).has(name.code);
}
