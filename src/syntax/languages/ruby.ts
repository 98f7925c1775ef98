import { chainOf } from "../chain.js";
import type { Declaration, Language, Mark } from "../language.js";
import type { Node } from "../node.js";
import { bodyOf } from "../statements.js";

const TESTS = /^([xf]?)(it|specify|example|scenario|test|should|its)$/;
const SUITES = /^([xf]?)(describe|context|feature|shared_examples|shared_examples_for)$/;

/** RSpec, Minitest and Test::Unit. */
export const ruby: Language = {
  roles: {
    comment: "comment",
    string: "string bare_string heredoc_body",
    literal: "integer float true false nil simple_symbol regex",
    function: "method singleton_method",
    closure: "block do_block lambda",
    class: "class module",
    block: "body_statement block_body then",
    branch: "if unless elsif if_modifier unless_modifier conditional case",
    loop: "for while until",
    return: "return next",
    try: "begin",
    catch: "rescue",
    list: "array string_array symbol_array",
    binding: "assignment",
    wrapper: "parenthesized_statements",
  },
  links: { call: { on: "receiver", name: "method", args: "arguments" } },
  argumentsOf: (list, call) => [
    ...(list === call ? [] : list.children),
    ...call.children.filter(({ field }) => field === "block"),
  ],
  declarations: ["call", "method", "class"],
  declare,
  skipCalls: [
    [/^(skip|omit)$/, "skip"],
    [/^omit_(if|unless)$/, "skip-if"],
    [/^(pending|pend)$/, "xfail"],
  ],
  callsBare: true,
  setUp: /^(setup|before)$/,
  failCalls: /^flunk$/,
  asserters: /^$./,
  expectedFirst: true,
  assertionErrors: /^(Exception|Assertion|ExpectationNotMetError)$/,
  caught: (handler) => handler.get("exceptions")?.words("name") ?? ["StandardError"],
  mockOf([first, second]) {
    const stub = second?.args?.[0];
    if (first === undefined || stub === undefined) return undefined;
    if (/^stubs?$/.test(second?.name ?? "")) return { name: stub.text.slice(1), owner: first.name };
    const [receive, ...answers] = first.name === "allow" ? chainOf(stub, ruby) : [];
    const name = answers.some((link) => link.name === "and_return") ? receive?.args?.[0]?.text.slice(1) : undefined;
    return name === undefined ? undefined : { name, owner: ownerName(first.args?.[0]) };
  },
  imports(node) {
    const method = node.children[0]?.field === "method" ? node.children[0].text : "";
    const source = /^require(_relative)?$/.test(method) ? node.get("arguments")?.children[0] : undefined;
    if (source?.role !== "string") return [];
    return [{ specifier: method === "require" || source.value.startsWith(".") ? source.value : `./${source.value}` }];
  },
  stub: /^(raise|fail) NotImplementedError\b/,
  abstract(node) {
    const owner = node.above(({ role }) => role === "class");
    const isBase = owner?.type === "module" || /Abstract|Base/.test(owner?.get("name")?.text ?? "");
    return isBase && !node.tokens.includes("self") ? "implied" : undefined;
  },
};

function declare(node: Node, _file: unknown, inTest: boolean): Declaration | undefined {
  if (inTest) return undefined;
  if (node.type !== "call") {
    const name = node.get("name")?.text ?? "";
    if (node.role === "class") return { kind: "suite", name, body: bodyOf(node), marks: [] };
    return name.startsWith("test_") ? { kind: "test", name, body: bodyOf(node), marks: [] } : undefined;
  }
  const method = node.get("method")?.text ?? "";
  const [, prefix] = TESTS.exec(method) ?? SUITES.exec(method) ?? (/^(skip|pending)$/.test(method) ? ["", "x"] : []);
  const receiver = node.get("receiver")?.text;
  if (prefix === undefined || (receiver !== undefined && receiver !== "RSpec")) return undefined;
  const [title, ...metadata] = node.get("arguments")?.children ?? [];
  const block = node.get("block");
  if (block === undefined && (title?.role !== "string" || !/^x?(it|specify)$/.test(method))) return undefined;

  const marks = metadata.flatMap(marksOfMetadata);
  if (prefix !== "" || block === undefined) marks.push({ effect: prefix === "f" ? "focus" : "skip", node });
  const body = block && bodyOf(block);
  return {
    kind: SUITES.test(method) ? "suite" : "test",
    name: title?.value ?? body?.text.replace(/\s+/g, " ") ?? "",
    body,
    marks,
  };
}

function ownerName(owner: Node | undefined): string | undefined {
  return owner?.type === "scope_resolution" ? owner.code : owner?.tokens.at(-1);
}

function marksOfMetadata(node: Node): Mark[] {
  const key = (node.get("key") ?? node).text.replace(":", "");
  const value = node.get("value");
  if (value?.type === "false" && key !== "if") return [];
  const always = value === undefined || value.role === "string" || value.type === "true";
  if (key === "focus") return [{ effect: "focus", node }];
  if (key === "if" || key === "unless") return [{ effect: "skip-if", node }];
  if (key === "pending") return [{ effect: always ? "xfail" : "xfail-if", node }];
  return key === "skip" ? [{ effect: always ? "skip" : "skip-if", node }] : [];
}
