import type { AssertionFacts, LoopFacts } from "../model/syntax.js";
import { chainOf } from "./chain.js";
import type { Language } from "./language.js";
import type { Node } from "./node.js";
import { bodyOf, isIdle, statementsOf } from "./statements.js";

type Bindings = readonly Map<string, Node>[];

/** They hand on every row of their argument. */
const VIEWS = /^(enumerate|entries|keys|values|sorted|reversed|list|tuple|asList|stream|All)$/;
const NARROWERS = /^(slice|splice|take|skip|drop|first|last|limit|sample|subList|step_by|filter|select|reject|where)$/i;
const PART = /^(subscript|element_reference|(index|element_access)_expression)$/;
const EXIT = /^(continue|next|break|return)$/;
const SPELT_OUT = /^(object|dictionary|hash|tuple|set)$/;
const LIST_MAKERS = /^(asList|of|vec)$/;
const MOST_STATEMENTS = 30;
const MOST_HOPS = 2;

const boundTo = (name: string, bindings: Bindings): Node | undefined =>
  bindings.find((names) => names.has(name))?.get(name);

/** Whether it is `rows[:1]`, `rows[1..]` or `rows[0, 2]`. */
function isSlice({ type, children }: Node): boolean {
  const isRange = ({ type }: Node): boolean => /^(slice|range(_expression)?)$/.test(type);
  return type === "slice_expression" || (PART.test(type) && (children.length > 2 || children.slice(1).some(isRange)));
}

/** What an expression takes its rows from, and whether it leaves some out. */
function sourceOf(table: Node, language: Language): { root: Node; narrowed: boolean } {
  let [root, narrowed] = [table.inner, false];
  for (;;) {
    const chain = chainOf(root, language);
    const viewed = chain.find(({ name, args }) => args?.length === 1 && VIEWS.test(name))?.args?.[0];
    const sliced = isSlice(root);
    narrowed ||= sliced && root.children.slice(1).some((bound) => bound.words().length > 0);
    // Ruby's `select` filters, and C#'s `Select` maps.
    narrowed ||= chain.some(({ name, args }) => args?.length && NARROWERS.test(name) && name !== "Select");
    const next = (sliced || root.type === "reference_expression" ? root.children[0] : (viewed ?? chain[0]?.node))
      ?.inner;
    if (next === undefined || next === root) return { root, narrowed };
    root = next;
  }
}

/** The literal list that an expression is, or names. */
export function listOf(table: Node, bindings: Bindings, language: Language): Node | undefined {
  const { root } = sourceOf(table, language);
  const value = ((root.size === 1 && boundTo(root.code, bindings)) || root).inner;
  const list = value.role === "list" ? value : value.children.at(-1);
  return list?.role === "list" && value.link === undefined ? list : undefined;
}

/** Whether the test's own text holds the rows that an expression starts from. An empty list is there to be filled. */
function isSpeltOut(rows: Node, bindings: Bindings, language: Language, hops = 0): boolean {
  if (chainOf(rows, language).some(({ name, args = [] }) => LIST_MAKERS.test(name) && args.length > 1)) return true;
  const { root } = sourceOf(rows, language);
  const value = root.size === 1 && root.role !== "list" ? boundTo(root.code, bindings) : undefined;
  if (value === undefined) {
    const list = SPELT_OUT.test(root.type) ? root : listOf(root, [], language);
    return list !== undefined && list.children.length > 0;
  }
  // `rows = rows[:2]` hides what the name held, which the base still shows.
  const source = sourceOf(value, language);
  if (source.root.code === root.code) return source.narrowed;
  return hops < MOST_HOPS && isSpeltOut(value, bindings, language, hops + 1);
}

/** `table` is what a loop runs over, or the start of a chain such as `rows.slice(1).forEach(...)`. */
export function loopFacts(
  table: Node,
  parametrises: boolean,
  bindings: Bindings,
  assertions: readonly AssertionFacts[],
  language: Language,
): Omit<LoopFacts, "listed"> {
  let whole = table;
  while (whole.parent && (whole.parent.role === "wrapper" || (whole.field && whole.parent.link?.on === whole.field)))
    whole = whole.parent;
  const { root, narrowed } = sourceOf(whole, language);
  const value = root.size === 1 ? boundTo(root.code, bindings) : undefined;
  const over = root.size === 1 ? root.code : "";
  const loop = whole.parent?.type === "range_clause" ? whole.parent.parent : whole.parent;
  const runner = loop?.role === "loop" ? loop : chainOf(whole, language).at(-1)?.args?.at(-1);
  const statements = runner ? statementsOf(bodyOf(runner)).slice(0, MOST_STATEMENTS) : [];
  const isTable =
    parametrises || statements.some((each) => subtestOf(each, language)) || isSpeltOut(whole, bindings, language);
  const facts = { over, isTable };
  if (narrowed) return { ...facts, cut: { cause: "slice", line: whole.line } };
  if (value && sourceOf(value, language).narrowed) return { ...facts, cut: { cause: "slice", line: value.line } };
  const exit = runner && exitOf(runner, assertions, language);
  return exit ? { ...facts, cut: { cause: "exit", line: exit.line } } : facts;
}

function subtestOf({ inner }: Node, language: Language): Node | undefined {
  const callback = language.isSubtest && inner.get("arguments")?.children.at(-1);
  return callback && language.isSubtest?.(callback) ? callback : undefined;
}

/** The statement that ends a row's turn before its checks, having checked nothing itself. */
function exitOf(loop: Node, assertions: readonly AssertionFacts[], language: Language): Node | undefined {
  const [from, to] = [loop.line, loop.endLine];
  const first = assertions.find(({ line }) => line >= from && line <= to)?.line;
  const last = assertions.findLast(({ line }) => line >= from && line <= to)?.line;
  if (first === undefined || last === undefined) return undefined;
  return statementsOf(bodyOf(loop))
    .slice(0, MOST_STATEMENTS)
    .flatMap((statement) => {
      const subtest = subtestOf(statement, language);
      return subtest ? statementsOf(bodyOf(subtest)) : [statement.inner];
    })
    .find((statement) => {
      if (statement.role !== "branch") return statement.size === 1 && statement.code === "break";
      const arm = statementsOf(statement.get("consequence") ?? statement.get("body"));
      const end = arm.at(-1);
      if (end?.size !== 1 || !EXIT.test(end.code) || statement.line > last) return false;
      // After a check, an exit usually ends a row that was meant to fail, unless it picks the row by a value.
      const picks = statement.line <= first || statement.get("condition")?.find(({ role }) => role === "string");
      return picks && arm.slice(0, -1).every((each) => isIdle(each, language));
    });
}
