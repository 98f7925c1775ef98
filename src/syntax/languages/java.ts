import { chainOf } from "../chain.js";
import { type Declaration, type EffectTable, type Language, marksOf } from "../language.js";
import type { Node } from "../node.js";

const TEST = /^@([\w.]+\.)?((?!Before|After)\w*Test|TestFactory|TestTemplate|Theory|Property)\b/;
const MARKS: EffectTable = [
  [/^@([\w.]+\.)?(Disabled|Ignore)(\(|$)|^@Test\(.*enabled=false/, "skip"],
  [/^@([\w.]+\.)?(Disabled|Enabled)(On|If|For|In)/, "skip-if"],
  [/^@Test\(.*expected(Exceptions)?=/, "throws"],
];
/** What TestNG calls for other ends than to run a test. */
const NO_TEST = /^@([\w.]+\.)?(Before|After|DataProvider|(Object)?Factory|Override)/;

/** JUnit 3 to 5 and TestNG, with AssertJ, Truth, Hamcrest and Mockito. */
export const java: Language = {
  roles: {
    comment: "line_comment block_comment",
    string: "string_literal",
    literal:
      "decimal_integer_literal hex_integer_literal decimal_floating_point_literal character_literal true false null_literal",
    annotation: "annotation marker_annotation",
    function: "method_declaration",
    closure: "lambda_expression",
    class: "class_declaration interface_declaration enum_declaration record_declaration",
    block: "block",
    branch: "if_statement ternary_expression switch_expression",
    loop: "for_statement enhanced_for_statement while_statement",
    return: "return_statement",
    throw: "throw_statement",
    try: "try_statement try_with_resources_statement",
    catch: "catch_clause",
    assert: "assert_statement",
    list: "array_initializer element_value_array_initializer",
    binding: "variable_declarator assignment_expression",
    import: "import_declaration",
    wrapper: "expression_statement parenthesized_expression",
  },
  links: {
    method_invocation: { on: "object", name: "name", args: "arguments" },
    field_access: { on: "object", name: "field" },
  },
  declarations: ["method_declaration", "class_declaration"],
  declare,
  skipCalls: [
    [/^((org\.[\w.]+\.)?(Assume|Assumptions)\.)?assum(e|ing)(True|False|That|NotNull|NoException)?(\.|$)/, "skip-if"],
    [/^Assumptions\.abort$/, "skip"],
  ],
  setUp: /^(setUp|setup|before(Each|All|Class)?)$/,
  setUpMark: /^@Before(Each|All|Class|Method)?\s/,
  failCalls: /^((Assert|Assertions)\.)?fail$/,
  asserters: /^(Assert|Assertions)$/,
  expectedFirst: true,
  assertionErrors: /^(Throwable|Error|AssertionError|AssertionFailedError)$/,
  caught: (handler) => handler.children[0]?.part("catch_type")?.words("name") ?? [],
  mockOf(chain) {
    const stubbed = chain.find(({ name }) => name === "when" || name === "given")?.args?.[0];
    const [owner, method] =
      stubbed && /^(then|will)Return$/.test(chain.at(-1)?.name ?? "") ? chainOf(stubbed, java) : [];
    return method && { name: method.name, owner: owner?.name };
  },
  imports: (node) => (node.role === "import" ? [{ specifier: node.children[0]?.text ?? "" }] : []),
  stub: /^throw new NotImplementedException\b/,
  abstract(node) {
    const owner = node.above(({ role }) => role === "class");
    return owner?.type === "interface_declaration" || owner?.part("modifiers")?.part("abstract")
      ? "declared"
      : undefined;
  },
};

function annotationsOf(node: Node | undefined): Node[] {
  return node?.part("modifiers")?.children.filter(({ role }) => role === "annotation") ?? [];
}

/** The rows that a `@MethodSource` of the same class lists. */
function providedRows(test: Node, annotations: Node[]): Node[] {
  const source = annotations.find(({ text }) => text.startsWith("@MethodSource"));
  if (source === undefined) return [];
  const name = (source.find(({ role }) => role === "string") ?? test.get("name"))?.value;
  const provider = test.parent?.children.find((member) => member !== test && member.get("name")?.code === name);
  const list = provider?.get("body")?.children.at(-1)?.children[0];
  return /^(of|asList)$/.test(list?.get("name")?.text ?? "") ? (list?.get("arguments")?.children ?? []) : [];
}

function declare(node: Node, _file: unknown, inTest: boolean): Declaration | undefined {
  if (inTest || node.get("body") === undefined) return undefined;
  const name = node.get("name")?.text ?? "";
  const annotations = annotationsOf(node);
  const declaration = { name, body: node.get("body"), marks: marksOf(MARKS, annotations) };
  if (node.role === "class") return { ...declaration, kind: "suite" };

  const owner = node.parent?.parent;
  const isPublic = node.part("modifiers")?.part("public") !== undefined && node.get("parameters")?.size === 0;
  // JUnit 3 runs the `test` methods of a TestCase, and TestNG every public void method of an annotated class.
  const inherits =
    name.startsWith("test") && owner?.get("superclass") !== undefined && !node.source.text.includes("@Test");
  const isPlain = node.get("type")?.text === "void" && !annotations.some(({ text }) => NO_TEST.test(text));
  const byClass = isPublic && (inherits || (isPlain && annotationsOf(owner).some(({ text }) => TEST.test(text))));
  if (!byClass && !annotations.some(({ text }) => TEST.test(text))) return undefined;
  if (node.part("modifiers")?.part("private")) declaration.marks.push({ effect: "hidden", node });
  declaration.marks.push(...providedRows(node, annotations).map((row) => ({ effect: "case" as const, node: row })));
  const sources = annotations.filter(({ text }) => /^@(Value|Csv)Source/.test(text));
  return {
    ...declaration,
    kind: "test",
    tables: sources.flatMap((source) => source.find(({ role }) => role === "list") ?? []),
  };
}
