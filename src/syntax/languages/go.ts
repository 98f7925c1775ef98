import { chainOf } from "../chain.js";
import type { Declaration, Language, Mark, ParsedFile } from "../language.js";
import type { Node } from "../node.js";
import { bodyOf } from "../statements.js";

const HANDLE = String.raw`(t|tt|tb|b|f|c|\w+\.T|\w+\.t)`;
const GINKGO = /^([FPX]?)(It|Specify|Describe|Context|When)$/;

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

function declare(node: Node, { path }: ParsedFile, inTest: boolean): Declaration | undefined {
  if (node.role === "function") {
    const name = node.get("name")?.text ?? "";
    const isTest = /^(Test|Fuzz)(?![a-z])/.test(name) && name !== "TestMain";
    const runs = path.endsWith("_test.go") || /testing\.[TF]/.test(node.get("parameters")?.text ?? "");
    return isTest && runs ? { kind: "test", name, body: node.get("body"), marks: [] } : undefined;
  }
  const [title, ...rest] = node.get("arguments")?.children ?? [];
  const callback = rest.at(-1);
  if (title?.role !== "string" || callback?.role !== "closure") return undefined;
  const called = chainOf(node, go).at(-1)?.name ?? "";
  const declaration = { name: title.value, body: bodyOf(callback), marks: [] };
  if (called === "Run") return inTest ? { ...declaration, kind: "test" } : undefined;
  const [, prefix, word = ""] = GINKGO.exec(called) ?? [];
  if (prefix === undefined) return undefined;
  const marks: Mark[] = prefix === "" ? [] : [{ effect: prefix === "F" ? "focus" : "skip", node }];
  return { ...declaration, kind: /It|Specify/.test(word) ? "test" : "suite", marks };
}

/** A build constraint. One on Go's version only follows the toolchain. */
function fileMarks({ comments, root }: ParsedFile): Mark[] {
  const start = root.children[0]?.start ?? 0;
  const node = comments.find(
    (comment) => comment.start < start && /^\/\/(go:| \+)build (?!go1\.\d+$)/.test(comment.text),
  );
  return node ? [{ effect: /build (ignore|never|skip|disabled?)$/.test(node.text) ? "skip" : "skip-if", node }] : [];
}
