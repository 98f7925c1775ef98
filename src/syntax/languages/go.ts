import { chainOf } from "../chain.js";
import { type Declaration, type EffectTable, type Language, type Mark, marksOf, type ParsedFile } from "../language.js";
import type { Node } from "../node.js";
import { bodyOf } from "../statements.js";

const HANDLE = String.raw`(t\d?|tt|tb|b|f|c|\w+\.T|\w+\.t)`;
const GINKGO = /^([FPX]?)(It|Specify|DescribeTable|Describe|Context|When)$/;
const GINKGO_MARKS: EffectTable = [
  [/^(ginkgo\.)?Pending$/, "skip"],
  [/^(ginkgo\.)?(Focus$|FEntry\()/, "focus"],
  // An entry that is pending counts as dropped.
  [/^(ginkgo\.)?Entry\(/, "case"],
];

/** testing, with its subtests, testify and Ginkgo. */
export const go: Language = {
  roles: {
    comment: "comment",
    string: "interpreted_string_literal raw_string_literal",
    literal: "int_literal float_literal rune_literal true false nil",
    function: "function_declaration method_declaration",
    closure: "func_literal",
    block: "block statement_list",
    branch: "if_statement expression_switch_statement type_switch_statement select_statement",
    loop: "for_statement",
    return: "return_statement",
    list: "literal_value",
    binding: "short_var_declaration var_spec assignment_statement",
    import: "import_spec",
    wrapper: "expression_statement parenthesized_expression expression_list",
  },
  links: {
    call_expression: { on: "function", args: "arguments" },
    selector_expression: { on: "operand", name: "field" },
  },
  declarations: ["function_declaration", "method_declaration", "call_expression"],
  declare,
  fileMarks,
  skipCalls: [[new RegExp(String.raw`^(${HANDLE}\.Skip(f|Now)?|Skip)$`), "skip"]],
  isSubtest: (closure) => closure.parent?.parent?.get("function")?.get("field")?.text === "Run",
  setUp: /^(SetupTest|SetupSuite|BeforeEach)$/,
  failCalls: new RegExp(String.raw`^(${HANDLE}\.(Errorf?|Fatalf?|Fail|FailNow)|(assert|require)\.Fail\w*)$`),
  asserters: /^(assert|require|is|qt|[ars]|suite|\w+\.(Require|Assert))$/,
  expectedFirst: true,
  assertionErrors: /^$/,
  discards: (node) =>
    node.size < 5 && /^(if err != nil|_ = err)$/.test(node.code) && /^(if|assignment)_/.test(node.type),
  mockOf([owner, on, answer]) {
    const name = on?.name === "On" && answer?.name === "Return" ? on.args?.[0]?.value : undefined;
    return name === undefined ? undefined : { name, owner: owner?.name };
  },
  imports: (node) => (node.role === "import" ? [{ specifier: node.get("path")?.value ?? "" }] : []),
  abstract: (node) => (/Unimplemented|Base|[Nn]oo?p/.test(node.get("receiver")?.text ?? "") ? "implied" : undefined),
};

function declare(node: Node, { path, comments }: ParsedFile, inTest: boolean): Declaration | undefined {
  if (node.role === "function") {
    const name = node.get("name")?.text ?? "";
    const isTest =
      (/^(Test|Fuzz)(?![a-z])/.test(name) && name !== "TestMain") ||
      // An example runs only when it states its output.
      (name.startsWith("Example") &&
        comments.some(
          ({ start, text }) => start > node.start && start < node.end && /^\W*(unordered )?output:/i.test(text),
        ));
    const runs = path.endsWith("_test.go") || /testing\.[TF]/.test(node.get("parameters")?.text ?? "");
    return isTest && runs ? { kind: "test", name, body: node.get("body"), marks: [] } : undefined;
  }
  const [title, ...rest] = node.get("arguments")?.children ?? [];
  const callback = rest.find(({ role }) => role === "closure");
  if (title?.role !== "string" || callback === undefined) return undefined;
  const called = chainOf(node, go).at(-1)?.name ?? "";
  const declaration = { name: title.value, body: bodyOf(callback), marks: [] };
  if (called === "Run") return inTest ? { ...declaration, kind: "test" } : undefined;
  const [, prefix, word = ""] = GINKGO.exec(called) ?? [];
  if (prefix === undefined) return undefined;
  const marks: Mark[] = prefix === "" ? [] : [{ effect: prefix === "F" ? "focus" : "skip", node }];
  marks.push(
    ...marksOf(
      GINKGO_MARKS,
      rest.filter(({ role }) => role !== "closure"),
    ),
  );
  return { ...declaration, kind: /It|Specify|Table/.test(word) ? "test" : "suite", marks };
}

/** A `TestMain` that runs no tests, or a build constraint. One on Go's version only follows the toolchain. */
function fileMarks({ comments, root }: ParsedFile): Mark[] {
  const main = root.children.find((child) => child.get("name")?.code === "TestMain");
  const runner = main?.get("parameters")?.tokens[0];
  if (main && runner && !main.get("body")?.tokens.includes(runner)) return [{ effect: "skip", node: main }];
  const start = root.children[0]?.start ?? 0;
  const node = comments.find(
    (comment) => comment.start < start && /^\/\/(go:| \+)build (?!go1\.\d+$)/.test(comment.text),
  );
  return node ? [{ effect: /build (ignore|never|skip|disabled?)$/.test(node.text) ? "skip" : "skip-if", node }] : [];
}
