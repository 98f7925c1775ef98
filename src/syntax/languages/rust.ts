import { isTestFile } from "../../model/test-files.js";
import { type Declaration, type EffectTable, type Language, marksOf, type ParsedFile } from "../language.js";
import { group, type Node, type Role } from "../node.js";

const TEST =
  /^#\[\s*(\w+::)*(test|rstest|test_case|test_matrix|quickcheck|proptest|gtest|wasm_bindgen_test|\w+_test)\b/;
const MARKS: EffectTable = [
  [/^#!?\[(ignore\b|cfg\((any\(\)|false|FALSE|never|not\(test\)|ignore)\))/, "skip"],
  [/^#!?\[(cfg_attr\(.*,ignore\b|cfg\((?!test\)))/, "skip-if"],
  [/^#\[should_(panic|fail)/, "throws"],
  [/^#\[(case|test_case)\b/, "case"],
];
const DEFINES_NO_TEST = /^(lazy_static|thread_local|cfg_if|include|bitflags|impl\w*|assert\w*|debug_assert\w*)$/;

/** The built-in harness, rstest and test-case, with tests in source files and in macros. */
export const rust: Language = {
  roles: {
    comment: "line_comment block_comment",
    string: "string_literal raw_string_literal",
    literal: "integer_literal float_literal char_literal boolean_literal",
    annotation: "attribute_item inner_attribute_item",
    function: "function_item",
    closure: "closure_expression",
    class: "impl_item trait_item",
    block: "block",
    branch: "if_expression match_expression",
    loop: "for_expression while_expression",
    return: "return_expression",
    list: "array_expression",
    binding: "let_declaration const_item static_item",
    import: "use_declaration extern_crate_declaration",
    wrapper: "expression_statement parenthesized_expression",
  },
  links: {
    call_expression: { on: "function", args: "arguments" },
    field_expression: { on: "value", name: "field" },
    scoped_identifier: { on: "path", name: "name" },
    macro_invocation: { on: "macro", args: "tokens" },
  },
  reshape,
  argumentsOf: (list) => (list.type === "token_tree" ? splitAtCommas(list) : list.children),
  declarations: ["function_item", "mod_item", "macro_invocation"],
  declare,
  fileMarks: ({ root }) =>
    marksOf(
      MARKS,
      root.children.filter(({ type }) => type === "inner_attribute_item"),
    ),
  skipCalls: [],
  isTestCode: (node) => attributesOf(node).some(({ text }) => /^#\[cfg\((all\()?(.*, ?)?test\b/.test(text)),
  unwrapsWithMessage: true,
  failCalls: /^(panic|unreachable)$/,
  asserters: /^$./,
  expectedFirst: false,
  assertionErrors: /^$/,
  swallows: (node) =>
    node.type === "let_declaration" &&
    node.get("pattern") === undefined &&
    /catch_unwind$/.test(node.get("value")?.get("function")?.text ?? ""),
  mockOf(chain) {
    const [owner, expectation] = chain;
    const answers = expectation?.name.startsWith("expect_") && chain.some(({ name }) => name.startsWith("return"));
    return answers ? { name: expectation?.name.slice("expect_".length) ?? "", owner: owner?.name } : undefined;
  },
  imports(node) {
    const used = node.role === "import" ? (node.get("argument") ?? node.get("name")) : undefined;
    return used ? usedPaths(used).map((specifier) => ({ specifier })) : [];
  },
  stub: /^(todo|unimplemented) !/,
  abstract: (node) => (node.parent?.parent?.type === "trait_item" ? "declared" : undefined),
};

function attributesOf(node: Node): Node[] {
  const item = node.parent?.role === "wrapper" ? node.parent : node;
  const siblings = item.parent?.children ?? [];
  let first = item.index;
  while (siblings[first - 1]?.type === "attribute_item") first--;
  return siblings.slice(first, item.index);
}

/** `quickcheck!` makes a test of each function in it. */
const isProperty = ({ parent }: Node): boolean => /(^|::)quickcheck$/.test(parent?.parent?.get("macro")?.text ?? "");

function declare(node: Node, { path }: ParsedFile, inTest: boolean): Declaration | undefined {
  if (inTest) return undefined;
  const attributes = attributesOf(node);
  const marks = marksOf(MARKS, attributes);
  const declaration = { name: node.get("name")?.text ?? "", body: node.get("body"), marks };
  if (node.type === "mod_item") return { ...declaration, kind: "suite" };
  if (node.role === "function")
    // A template of rstest_reuse only lends its cases to other tests.
    return (isProperty(node) || attributes.some(({ text }) => TEST.test(text))) &&
      !attributes.some(({ text }) => text === "#[template]")
      ? { ...declaration, kind: "test" }
      : undefined;

  // In test code, a macro outside any function whose first argument is a plain name defines a test of that name.
  const macro = node.get("macro")?.text ?? "";
  const parts = node.get("tokens")?.parts ?? [];
  const [name, separator] = parts;
  if (name?.type !== "identifier" || !/^[a-z]/.test(name.text) || !/^(,|:|=>)$/.test(separator?.type ?? ""))
    return undefined;
  if (DEFINES_NO_TEST.test(macro) || node.above(({ role, type }) => role === "function" || type === "macro_definition"))
    return undefined;
  const inTestCode =
    isTestFile(path) ||
    /test/.test(macro) ||
    node.above((outer) => outer.type === "mod_item" && rust.isTestCode?.(outer) === true);
  return inTestCode ? { kind: "test", name: name.text, body: group(parts.slice(1)), marks } : undefined;
}

/** The grammar leaves a macro's arguments as bare tokens. This finds the macros, attributes and functions in them. */
function reshape(node: Node): void {
  if (node.type === "macro_invocation") (node.children.at(-1) as Node).field = "tokens";
  if (node.type !== "token_tree" && node.type !== "token_repetition") return;
  const { parts } = node;
  node.parts = [];
  node.children = [];
  for (let at = 0; at < parts.length; ) {
    const [first, second, third] = parts.slice(at, at + 3) as [Node, Node?, Node?];
    let made = first;
    if (first.type === "identifier" && second?.type === "!" && third?.type === "token_tree") {
      made = adopt([first, second, third], "macro_invocation", undefined, { macro: first, tokens: third });
    } else if (first.type === "#" && second?.type === "token_tree") {
      made = adopt([first, second], "attribute_item", "annotation", {});
      made.start--;
    } else if (first.type === "fn" && (second?.type === "identifier" || second?.type === "metavariable")) {
      const ahead = parts.slice(at, at + 40);
      const body = ahead.find((part) => part.type === "token_tree" && part.source.text[part.start] === "{");
      if (body)
        made = adopt(ahead.slice(0, ahead.indexOf(body) + 1), "function_item", "function", { name: second, body });
    }
    node.add(made);
    at += made === first ? 1 : made.parts.length;
  }
}

function adopt(parts: Node[], type: string, role: Role | undefined, fields: Record<string, Node>): Node {
  const node = group(parts, { name: type, named: true, role, link: rust.links[type] }) as Node;
  for (const part of parts) part.parent = node;
  for (const [field, part] of Object.entries(fields)) part.field = field;
  return node;
}

function splitAtCommas({ parts }: Node): Node[] {
  const runs: Node[][] = [[]];
  for (const part of parts) {
    if (part.type === ",") runs.push([]);
    else runs.at(-1)?.push(part);
  }
  return runs.flatMap((run) => group(run) ?? []);
}

/** `a::{b, c::d}` uses `a::b` and `a::c::d`. */
function usedPaths(node: Node): string[] {
  if (node.type === "use_list") return node.children.flatMap(usedPaths);
  const [path, list] = [node.get("path"), node.get("list")];
  if (list) return usedPaths(list).map((rest) => (path ? `${path.text}::${rest}` : rest).replace(/::self$/, ""));
  return [(node.type === "use_as_clause" && path ? path : node).text.replace(/::\*$/, "")];
}
