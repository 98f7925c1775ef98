import type { AssertionFacts } from "../model/syntax.js";
import type { Node } from "./node.js";

/** Whether a branch's condition is true where this child of it runs. Undefined for the condition itself. */
export function holdsIn(branch: Node, child: Node): boolean | undefined {
  if (child.field === "condition" || child.field === "initializer" || child.field === "value") return undefined;
  return (child.field === "alternative") === branch.type.startsWith("unless");
}

/** The nearest arm of an `if` around a node, within a body. */
export function armOf(node: Node, body: Node | undefined): AssertionFacts["arm"] {
  for (let child = node; child !== body && child.parent; child = child.parent) {
    const own = child.parent;
    const holds = own.role === "branch" && own.get("condition") ? holdsIn(own, child) : undefined;
    // The condition of an `else if` that fails the test is no arm of the `if` before it.
    if (holds === undefined || (child.role === "branch" && child.field === "alternative")) continue;
    let first = own;
    while (first.parent && (first.field === "alternative" || first.parent.type === "else_clause")) first = first.parent;
    return { branch: first.line, condition: own.line, holds };
  }
  return undefined;
}
