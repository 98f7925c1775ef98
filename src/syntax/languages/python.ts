import { chainOf } from "../chain.js";
import { type Declaration, type EffectTable, type Language, type Mark, marksOf, type ParsedFile } from "../language.js";
import type { Node } from "../node.js";

const MARKS: EffectTable = [
  [/^@?[\w.]*\b(skip(if|If)\((True|1)\b|skipUnless\(False\b)/, "skip"],
  [/^@?[\w.]*\b(skip_?(if|If|Unless|unless)\w*|importorskip)\(/, "skip-if"],
  [/^@?([\w.]+\.)?skip(\(|$)|^__test__=False$/, "skip"],
  [/^@?[\w.]*\bxfail\((condition=|(?!\)|["']|\w+=(?!=)|True\b))/, "xfail-if"],
  [/^@?[\w.]*\b(xfail|expectedFailure)(\(|$)/, "xfail"],
];

/** pytest and unittest. */
export const python: Language = {
  roles: {
    comment: "comment line_continuation",
    string: "string",
    literal: "integer float true false none",
    annotation: "decorator",
    function: "function_definition",
    closure: "lambda",
    class: "class_definition",
    block: "block",
    branch: "if_statement elif_clause match_statement",
    loop: "for_statement while_statement",
    return: "return_statement",
    throw: "raise_statement",
    try: "try_statement",
    catch: "except_clause",
    assert: "assert_statement",
    list: "list tuple set dictionary",
    binding: "assignment",
    import: "import_statement import_from_statement",
    wrapper: "expression_statement parenthesized_expression await",
  },
  links: { call: { on: "function", args: "arguments" }, attribute: { on: "object", name: "attribute" } },
  isComment: (node) =>
    node.parent?.type === "expression_statement" && /^\s*(async )?def test/m.test(node.text.slice(3)),
  declarations: ["function_definition", "class_definition"],
  declare,
  fileMarks: ({ root }) => blockMarks(root),
  skipCalls: [
    [/^(pytest\.skip|self\.skipTest|(unittest\.)?SkipTest)$/, "skip"],
    [/^(pytest\.)?importorskip$/, "skip-if"],
    [/^pytest\.xfail$/, "xfail"],
  ],
  laterNameWins: true,
  setUp: /^(setUp|setUpClass|setUpModule|setup_(method|class|module))$/,
  failCalls: /^(pytest|self)\.fail$/,
  asserters: /^pytest$/,
  expectedFirst: false,
  assertionErrors: /^(Exception|BaseException|AssertionError)$/,
  swallows: (node) =>
    node.type === "with_statement" &&
    /\bsuppress .*\b(Exception|BaseException|AssertionError)\b/.test(node.children[0]?.code ?? ""),
  caught: (handler) => (handler.children.length > 1 ? (handler.children[0]?.words("name") ?? []) : []),
  mockOf(chain) {
    const { name, args = [] } = chain.at(-1) ?? {};
    if (!/^(patch|object|setattr)$/.test(name ?? "") || args.some(({ tokens }) => tokens[0] === "wraps"))
      return undefined;
    const [first, second] = args;
    if (first?.role !== "string")
      return second?.role === "string" ? { name: second.value, owner: first?.tokens.at(-1) } : undefined;
    const path = first.value.split(".");
    return { name: path.at(-1) ?? "", owner: path.at(-2) };
  },
  imports(node) {
    if (node.role !== "import") return [];
    const typeOnly = node.above((outer) => outer.get("condition")?.tokens.at(-1) === "TYPE_CHECKING") !== undefined;
    const names = node.children.filter(({ field }) => field === "name").map((name) => (name.get("name") ?? name).text);
    const from = node.get("module_name")?.text;
    const specifiers =
      from === undefined ? names : names.map((name) => (from.endsWith(".") ? from + name : `${from}.${name}`));
    return (specifiers.length > 0 ? specifiers : [from ?? ""]).map((specifier) => ({ specifier, typeOnly }));
  },
  stub: /^raise NotImplemented(Error)?\b/,
  abstract(node) {
    if (decoratorsOf(node).some(({ text }) => /abstract|overload|singledispatch/.test(text))) return "declared";
    const owner = node.above(({ role }) => role === "class" || role === "function");
    if (owner?.role !== "class") return undefined;
    const bases = owner.get("superclasses")?.words("name") ?? [];
    if (bases.some((base) => /^(ABC|ABCMeta|Protocol)$/.test(base))) return "declared";
    return /^_?(\w*(Abstract|Base))|(Mixin|Interface)$/.test(owner.get("name")?.text ?? "") ? "implied" : undefined;
  },
};

function decoratorsOf({ parent }: Node): Node[] {
  return parent?.type === "decorated_definition" ? parent.children.filter(({ role }) => role === "annotation") : [];
}

function declare(node: Node, file: ParsedFile, inTest: boolean): Declaration | undefined {
  const name = node.get("name")?.text ?? "";
  const body = node.get("body");
  const decorators = decoratorsOf(node);
  if (inTest || node.above(({ role }) => role === "function")) return undefined;
  const tables = decorators.flatMap(({ children: [call] }) => {
    const { name = "", args = [] } = (call && chainOf(call, python).at(-1)) ?? {};
    const table = args[name === "parametrize" ? 1 : 0];
    return /^(parametrize|expand)$/.test(name) && table
      ? [(table.type === "keyword_argument" && table.get("value")) || table]
      : [];
  });
  const marks = marksOf(MARKS, decorators);
  const mocks = decorators.flatMap(({ children: [call] }) => (call && python.mockOf(chainOf(call, python))) ?? []);
  if (node.role !== "class") {
    const isTest = name.startsWith("test") && !decorators.some(({ text }) => /^@[\w.]*fixture\b/.test(text));
    return isTest ? { kind: "test", name, body, marks, tables, mocks } : undefined;
  }
  const collected = /^Test|Tests?$|Mixin|Base|Suite|Case/.test(name) || node.get("superclasses")?.size;
  const misnamed = !collected && /test/i.test(name) && file.root.tokens.filter((token) => token === name).length === 1;
  if (misnamed) marks.push({ effect: "misnamed", node });
  return { kind: "suite", name, body, marks: [...marks, ...blockMarks(body)], tables, mocks };
}

/** `pytestmark = ...`, `__test__ = False` and a skip of the whole module. */
function blockMarks(block: Node | undefined): Mark[] {
  return (block?.children ?? []).flatMap((statement) => {
    const { inner } = statement;
    if (inner.role === "branch")
      return blockMarks(inner.get("consequence")).map(({ node }) => ({ effect: "skip-if" as const, node }));
    if (statement.type !== "expression_statement") return [];
    const value = inner.get("right");
    if (inner.get("left")?.text === "pytestmark" && value)
      return marksOf(MARKS, value.role === "list" ? value.children : [value]);
    return marksOf(
      MARKS,
      [value?.tokens.includes("importorskip") ? value : inner].filter(
        ({ size }) => size < 40 && (!value || /__test__|importorskip/.test(inner.text)),
      ),
    );
  });
}
