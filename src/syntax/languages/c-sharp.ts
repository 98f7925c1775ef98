import { chainOf } from "../chain.js";
import { type Declaration, type EffectTable, type Language, marksOf } from "../language.js";
import type { Node } from "../node.js";
import { bodyOf } from "../statements.js";

const TEST =
  /^([\w.]+\.)?(\w*(Fact|Theory)([A-Z]\w*)?|Test|TestCase|TestCaseSource|(Data)?TestMethod)(Attribute)?(\(|$)/;
const MARKS: EffectTable = [
  [/^\w*(Fact|Theory)\(.*\bSkip(When|Unless)=|^(Platform|SkipOn\w+|Conditional(Fact|Theory))\(/, "skip-if"],
  [/^\w*(Fact|Theory)\((.*,)?(Skip=(?!null)|Explicit=true)|^(Ignore|Explicit)(\(|$)/, "skip"],
  [/^ExpectedException\b/, "throws"],
  // A row that is skipped counts as dropped.
  [/^(InlineData|TestCase|DataRow)\((?!.*,(Skip|Ignore)=)/, "case"],
];

/** xUnit, NUnit and MSTest, with FluentAssertions, Shouldly, Moq and NSubstitute. */
export const cSharp: Language = {
  roles: {
    comment: "comment preproc_region preproc_endregion",
    string: "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression",
    literal: "integer_literal real_literal character_literal boolean_literal null_literal",
    annotation: "attribute preproc_pragma preproc_nullable",
    function: "method_declaration local_function_statement property_declaration",
    closure: "lambda_expression anonymous_method_expression",
    class: "class_declaration struct_declaration interface_declaration record_declaration",
    block: "block",
    branch: "if_statement conditional_expression switch_statement preproc_if preproc_elif",
    loop: "for_statement foreach_statement while_statement",
    return: "return_statement",
    throw: "throw_statement throw_expression",
    try: "try_statement",
    catch: "catch_clause",
    list: "initializer_expression collection_expression",
    binding: "variable_declarator assignment_expression",
    import: "using_directive",
    wrapper: "expression_statement parenthesized_expression await_expression arrow_expression_clause",
  },
  links: {
    invocation_expression: { on: "function", args: "arguments" },
    member_access_expression: { on: "expression", name: "name" },
  },
  argumentsOf: (list) => list.children.map((argument) => argument.children.at(-1) ?? argument),
  declarations: ["method_declaration", "class_declaration"],
  declare,
  skipCalls: [
    [/^Assert\.(Ignore|Inconclusive|Skip)$/, "skip"],
    [/^(Skip\.If(Not)?|Assume\.That|Assert\.Skip(When|Unless))$/, "skip-if"],
  ],
  isAsync(chain) {
    const { name = "", node } = chain.at(-1) ?? {};
    if (!name.endsWith("Async")) return false;
    // NUnit's `Assert.ThrowsAsync` waits by itself.
    const method = node?.above(({ type }) => type === "method_declaration");
    const isNUnit = method && attributesOf(method).some(({ text }) => /^Test(Case(Source)?)?\b/.test(text));
    return !(isNUnit && chain[0]?.name === "Assert");
  },
  setUp: /^Set[uU]p$/,
  setUpMark: /^\[(SetUp|OneTimeSetUp|TestInitialize)\]/,
  failCalls: /^Assert\.Fail$/,
  asserters: /^((Classic|Collection|String)?Assert|Should)$/,
  expectedFirst: true,
  assertionErrors: /^(Exception|\w*(Xunit|Assert\w*)Exception)$/,
  caught: (handler) =>
    handler.part("catch_filter_clause")
      ? ["filtered"]
      : (handler.part("catch_declaration")?.get("type")?.words("name") ?? []),
  mockOf(chain) {
    const [owner, first] = chain;
    if (first === undefined || !/^Returns(Async)?$/.test(chain.at(-1)?.name ?? "")) return undefined;
    const lambda = first.name === "Setup" ? first.args?.[0] : undefined;
    if (lambda === undefined) return { name: first.name, owner: owner?.name };
    return { name: chainOf(bodyOf(lambda) ?? lambda, cSharp).at(-1)?.name ?? "", owner: "Object" };
  },
  imports: (node) => (node.role === "import" ? [{ specifier: node.children.at(-1)?.text ?? "" }] : []),
  stub: /^(=> )?throw new (System \. )?NotImplementedException\b/,
  abstract(node) {
    const owner = node.above(({ role }) => role === "class");
    if (owner?.type === "interface_declaration") return "declared";
    return node.children.some(({ type, text }) => type === "modifier" && text === "virtual") ? "implied" : undefined;
  },
};

function attributesOf({ children }: Node): Node[] {
  return children.filter(({ type }) => type === "attribute_list").flatMap((list) => list.children);
}

/** MSTest runs only the public methods of a `[TestClass]`, or of a class that one derives from. */
function hidingOf(method: Node, attributes: Node[]): Node | undefined {
  if (!attributes.some(({ text }) => /^(Data)?TestMethod\b/.test(text))) return undefined;
  const has = (node: Node, modifier: RegExp): boolean =>
    node.children.some(({ type, text }) => type === "modifier" && modifier.test(text));
  if (has(method, /private/)) return method;
  const owner = method.above(({ role }) => role === "class");
  if (owner === undefined || has(owner, /abstract|partial/) || /Base/.test(owner.get("name")?.text ?? ""))
    return undefined;
  return attributesOf(owner).some(({ text }) => /TestClass/.test(text)) ? undefined : owner;
}

function declare(node: Node): Declaration | undefined {
  const attributes = attributesOf(node);
  const declaration = { name: node.get("name")?.text ?? "", body: node.get("body"), marks: marksOf(MARKS, attributes) };
  if (node.role === "class") return { ...declaration, kind: "suite" };
  const hiding = hidingOf(node, attributes);
  if (hiding) declaration.marks.push({ effect: "hidden", node: hiding });
  return declaration.body && attributes.some(({ text }) => TEST.test(text))
    ? { ...declaration, kind: "test" }
    : undefined;
}
