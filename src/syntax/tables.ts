import type { AssertionFacts, CutFacts, LoopFacts } from "../model/syntax.js";
import { chainOf } from "./chain.js";
import type { Language } from "./language.js";
import type { Node } from "./node.js";
import { bodyOf, isIdle, statementsOf } from "./statements.js";
import { takingsFrom } from "./taken-rows.js";

type Bindings = readonly Map<string, Node>[];

interface Narrowing {
  by: Node[];
  positional: boolean;
}

/** They hand on every row of their argument. */
const VIEWS = /^(enumerate|entries|keys|values|sorted|reversed|list|tuple|asList|stream|All)$/;
const NARROWERS = /^(slice|splice|take|skip|drop|first|last|limit|sample|subList|step_by|filter|select|reject|where)$/i;
const PART = /^(subscript|element_reference|(index|element_access)_expression)$/;
const EXIT = /^(continue|next|break|return)$/;
const LOGS = /^(comment|diagnostic|log|debug|info|warn(ing)?|trace|write_?line|print\w*)$/i;
const SPELT_OUT = /^(object|dictionary|hash|tuple|set)$/;
const LIST_MAKERS = /^(asList|of|vec)$/;
const COPIES = /^new (ArrayList|LinkedList|List)\b/;
const BY_VALUE =
  /^(filter|select|reject|where|remove|remove_?(all|if)|delete(_if|Func)?|discard|retain(All)?|keep_if|-=)!?$/i;
const MOST_CUT_TOKENS = 200;
const MOST_STATEMENTS = 30;
const MOST_HOPS = 2;

const boundTo = (name: string, bindings: Bindings): Node | undefined =>
  bindings.find((names) => names.has(name))?.get(name);

/** Whether it is `rows[:1]`, `rows[1..]` or `rows[0, 2]`. */
function isSlice({ type, children }: Node): boolean {
  const isRange = ({ type }: Node): boolean => /^(slice|range(_expression)?)$/.test(type);
  return type === "slice_expression" || (PART.test(type) && (children.length > 2 || children.slice(1).some(isRange)));
}

/** What an expression takes its rows from, and each step that leaves some out, as the nodes that pick them. */
function sourceOf(table: Node, language: Language): { root: Node; narrowings: Narrowing[] } {
  const narrowings: Narrowing[] = [];
  for (let root = table.inner; ; ) {
    const chain = chainOf(root, language);
    const viewed = chain.find(({ name, args }) => args?.length === 1 && VIEWS.test(name))?.args?.[0] ?? copiedBy(root);
    const sliced = isSlice(root);
    const bounds = sliced ? root.children.slice(1) : [];
    if (bounds.some((bound) => bound.words().length > 0)) narrowings.push({ by: bounds, positional: true });
    for (const { name, args = [] } of chain) {
      // Ruby's `select` filters, and C#'s `Select` maps.
      if (args.length > 0 && NARROWERS.test(name) && name !== "Select")
        narrowings.push({ by: args, positional: !BY_VALUE.test(name) });
    }
    const next = (sliced || root.type === "reference_expression" ? root.children[0] : (viewed ?? chain[0]?.node))
      ?.inner;
    if (next === undefined || next === root) return { root, narrowings };
    root = next;
  }
}

/** The rows in `new ArrayList<>(rows)`. */
function copiedBy(node: Node): Node | undefined {
  const args = node.type === "object_creation_expression" ? node.get("arguments")?.children : undefined;
  return args?.length === 1 && COPIES.test(node.text) ? args[0] : undefined;
}

function cutOf(cause: CutFacts["cause"], line: number, { by, positional }: Narrowing): CutFacts {
  return { cause, line, positional, words: by.flatMap((node) => (node.size > MOST_CUT_TOKENS ? [] : node.words())) };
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
  const made = chainOf(copiedBy(rows) ?? rows, language);
  if (made.some(({ name, args = [] }) => LIST_MAKERS.test(name) && args.length > 1)) return true;
  const { root } = sourceOf(rows, language);
  const value = root.size === 1 && root.role !== "list" ? boundTo(root.code, bindings) : undefined;
  if (value === undefined) {
    const list = SPELT_OUT.test(root.type) ? root : listOf(root, [], language);
    return list !== undefined && list.children.length > 0;
  }
  // `rows = rows[:2]` hides what the name held, which the base still shows.
  const source = sourceOf(value, language);
  if (source.root.code === root.code) return source.narrowings.length > 0;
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
  const { root, narrowings } = sourceOf(whole, language);
  const value = root.size === 1 ? boundTo(root.code, bindings) : undefined;
  const over = root.size === 1 ? root.code : "";
  const loop = whole.parent?.type === "range_clause" ? whole.parent.parent : whole.parent;
  const runner = loop?.role === "loop" ? loop : chainOf(whole, language).at(-1)?.args?.at(-1);
  const statements = runner ? statementsOf(bodyOf(runner)).slice(0, MOST_STATEMENTS) : [];
  const isTable =
    parametrises || statements.some((each) => subtestOf(each, language)) || isSpeltOut(whole, bindings, language);
  const inside = assertions.filter(({ line }) => runner && line >= runner.line && line <= runner.endLine);
  const facts = { over, isTable, checks: (parametrises ? assertions : inside).map(({ hash }) => hash) };
  const takings = over !== "" && isTable ? takingsFrom(root, runner ?? whole) : [];
  const exits = runner ? exitsOf(runner, inside, language) : [];
  const quiet = exits.filter((exit) =>
    stepsOf(exit)
      .slice(0, -1)
      .every((each) => isIdle(each, language)),
  );
  const loggedExits = exits
    .filter((exit) => !quiet.includes(exit))
    .flatMap((exit) => exit.get("condition")?.code ?? []);
  const cut = [
    ...narrowings.map((each) => cutOf("slice", whole.line, each)),
    ...(value ? sourceOf(value, language).narrowings.map((each) => cutOf("slice", value.line, each)) : []),
    ...takings.map((taking) =>
      cutOf("slice", taking.line, { by: [taking], positional: !taking.tokens.some((token) => BY_VALUE.test(token)) }),
    ),
    ...quiet.map((exit) => ({
      ...cutOf("exit", exit.line, { by: [exit.get("condition") ?? exit], positional: false }),
      condition: exit.get("condition")?.code,
    })),
  ];
  return { ...facts, ...(cut.length > 0 && { cut }), ...(loggedExits.length > 0 && { loggedExits }) };
}

function subtestOf({ inner }: Node, language: Language): Node | undefined {
  const callback = language.isSubtest && inner.get("arguments")?.children.at(-1);
  return callback && language.isSubtest?.(callback) ? callback : undefined;
}

function stepsOf(exit: Node): Node[] {
  return exit.role === "branch" ? statementsOf(exit.get("consequence") ?? exit.get("body")) : [];
}

/** The statements that end a row's turn before its checks, having at most logged something. */
function exitsOf(loop: Node, inside: readonly AssertionFacts[], language: Language): Node[] {
  const isHarmless = (statement: Node): boolean =>
    isIdle(statement, language) || LOGS.test(chainOf(statement, language).at(-1)?.name ?? "");
  const [first, last] = [inside[0]?.line, inside.at(-1)?.line];
  if (first === undefined || last === undefined) return [];
  return statementsOf(bodyOf(loop))
    .slice(0, MOST_STATEMENTS)
    .flatMap((statement) => {
      const subtest = subtestOf(statement, language);
      return subtest ? statementsOf(bodyOf(subtest)) : [statement.inner];
    })
    .filter((statement) => {
      if (statement.role !== "branch") return statement.size === 1 && statement.code === "break";
      const arm = stepsOf(statement);
      const end = arm.at(-1);
      if (end?.size !== 1 || !EXIT.test(end.code) || statement.line > last) return false;
      // After a check, an exit usually ends a row that was meant to fail, unless it picks the row by a value.
      const picks = statement.line <= first || statement.get("condition")?.find(({ role }) => role === "string");
      return picks && arm.slice(0, -1).every(isHarmless);
    });
}
