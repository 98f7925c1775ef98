import { chainOf, type Link } from "../chain.js";
import { constantOf } from "../claims.js";
import {
  type Declaration,
  type EffectTable,
  effectOf,
  type Language,
  type Mark,
  type Mock,
  type ParsedFile,
} from "../language.js";
import { demandOf } from "../matchers.js";
import type { Node } from "../node.js";
import { isAsync, promiseOf } from "../promises.js";
import { bodyOf, isFiller, statementsOf } from "../statements.js";

const TESTS = /^([xf]?(it|test|specify)|Scenario)$/;
const SUITES = /^[xf]?(describe|context|suite|module)$/;
const RUNNERS = /^(Deno|QUnit|Bun|t|tap|vitest|globalThis)$/;
const MODIFIERS = /^(|each|for|concurrent|sequential|serial|parallel|shuffle|describe|cb|effect|prop)$/;
const MARKS: EffectTable = [
  [/^(x(it|test|specify|describe|context)|skip|todo|fixme|ignore)$/, "skip"],
  [/^(skipIf|runIf|if|todoIf)$/, "skip-if"],
  [/^(fails|failing|fail)$/, "xfail"],
  [/^(only|fit|fdescribe)$/, "focus"],
];

/** JavaScript, TypeScript and TSX: Jest, Vitest, Mocha, Jasmine, node:test, AVA, tap, QUnit, Playwright and Deno. */
export const javascript: Language = {
  roles: {
    comment: "comment html_comment",
    string: "string template_string",
    literal: "number true false null undefined regex",
    annotation: "decorator",
    function: "function_declaration generator_function_declaration method_definition",
    closure: "arrow_function function_expression generator_function",
    class: "class_declaration abstract_class_declaration class",
    block: "statement_block",
    branch: "if_statement ternary_expression switch_statement",
    loop: "for_statement for_in_statement while_statement",
    return: "return_statement",
    throw: "throw_statement",
    try: "try_statement",
    catch: "catch_clause",
    list: "array",
    binding: "variable_declarator assignment_expression",
    import: "import_statement export_statement",
    wrapper:
      "expression_statement parenthesized_expression await_expression non_null_expression as_expression satisfies_expression",
  },
  links: {
    call_expression: { on: "function", args: "arguments" },
    member_expression: { on: "object", name: "property" },
  },
  declarations: ["call_expression"],
  declare,
  skipCalls: [
    [/^(this|t|ctx|context)\.(skip|todo)$|^pending$/, "skip"],
    [/^(test|testInfo)\.(skip|fixme)$|^skip$/, "skip"],
    [/^test\.fail$/, "xfail"],
  ],
  skipsOnArgument: /^(test|testInfo|ctx|context)\.(skip|fixme|fail)$|^skip$/,
  neverRuns: (node) =>
    node.type === "binary_expression"
      ? node.children[0]?.type === "false" && node.parts[1]?.type === "&&"
      : node.type === "call_expression" &&
        node.children[0]?.size === 5 &&
        node.children[0].code === "test . step . skip",
  skippedAssertion,
  isAsync,
  promiseOf,
  setUp: /^(test\.)?before(Each|All)?$/,
  failCalls: /^((assert|t|expect|done)\.)?(fail|unreachable)$/,
  asserters: /^(assert|assert\.strict|chai\.assert|sinon\.assert|t|[cst]t|t\d|t\.assert)$/,
  expectedFirst: false,
  assertionErrors: /./,
  swallows(node) {
    if (node.type !== "call_expression" || node.get("function")?.get("property")?.text !== "catch") return false;
    const handler = node.get("arguments")?.children[0];
    return handler?.role === "closure" && statementsOf(bodyOf(handler)).every(isFiller);
  },
  mockOf(chain) {
    const spy = chain.findIndex(({ name }) => /^(spyOn|stub|method)$/.test(name));
    const [owner, name] = chain[spy]?.args ?? [];
    const answers = chain.some((link) =>
      /^(mock(Return|Resolved|Implementation)|returns$|resolves$|returnValue$)/.test(link.name),
    );
    return answers && name?.role === "string" ? { name: name.value, owner: owner?.tokens.at(-1) } : undefined;
  },
  fileMocks,
  imports(node) {
    if (node.role === "import") {
      const source = node.get("source") ?? node.part("import_require_clause")?.get("source");
      const names = node.part("import_clause")?.children;
      const onlyTypes =
        names?.length === 1 &&
        names[0]?.type === "named_imports" &&
        names[0].size > 0 &&
        names[0].children.every((name) => name.part("type"));
      return source ? [{ specifier: source.value, typeOnly: node.part("type") !== undefined || onlyTypes }] : [];
    }
    const callee = node.children[0];
    const source =
      callee?.size === 1 && /^(require|import)$/.test(callee.code) ? node.get("arguments")?.children[0] : undefined;
    return source?.role === "string" ? [{ specifier: source.value }] : [];
  },
  abstract(node) {
    const owner = node.parent?.parent;
    if (owner?.type === "abstract_class_declaration") return "declared";
    return owner?.role === "class" && /^(Abstract|Base)|Base$/.test(owner.get("name")?.text ?? "")
      ? "implied"
      : undefined;
  },
};

function declare(node: Node, _file: ParsedFile, inTest: boolean): Declaration | undefined {
  const callee = node.get("function")?.inner;
  if (callee?.type === "ternary_expression") return declareEither(node, callee);
  const first = node.source.tokens[node.firstToken] ?? "";
  if (
    node.field === "function" ||
    !/^[xf]?(it|test|spec|desc|context|suite)|[a-z]Test$|^(Scenario|Deno|QUnit|Bun|t|tap|vitest)$/.test(first)
  )
    return undefined;
  const chain = chainOf(node, javascript);
  const [title, ...rest] = chain.at(-1)?.args ?? [];
  // In tap, `t.only("name", ...)` stands for `t.test.only`.
  const short =
    /^t(ap)?$/.test(first) && /^(only|skip|todo)$/.test(chain[1]?.name ?? "") && rest.at(-1)?.role === "closure";
  const links = short ? [{ name: "test", node }, ...chain.slice(1)] : RUNNERS.test(first) ? chain.slice(1) : chain;
  const [root, ...modifiers] = links;
  if (root === undefined || title === undefined) return undefined;
  if (first === "Deno" && root.name === "test" && (title.type === "object" || title.role === "closure"))
    return declareDefined([title, ...rest], links.flatMap(marksOfLink));
  // Projects wrap `it` to run it under a condition, as in `itIf(x)` or `testOnLinux`.
  const wrapped =
    /^(it|test|describe)[A-Z_]|[a-z]Test$/.test(root.name) &&
    title.role === "string" &&
    rest.at(-1)?.role === "closure";
  if (!TESTS.test(root.name) && !SUITES.test(root.name) && !wrapped) return undefined;
  if (!modifiers.every(({ name }) => MODIFIERS.test(name) || effectOf(MARKS, name)) || (inTest && first !== "t"))
    return undefined;

  const callback =
    rest.findLast(({ role }) => role === "closure") ??
    rest.find(({ role, type }) => role !== "literal" && role !== "string" && type !== "object");
  if (title.role !== "string" && callback?.role !== "closure") return undefined;
  const marks = links.flatMap(marksOfLink).concat(rest.flatMap(marksOfOptions));
  const kind = SUITES.test(root.name) || links.some(({ name }) => name.startsWith("describe")) ? "suite" : "test";
  if (callback === undefined && kind === "test") marks.push({ effect: "skip", node });
  return {
    kind,
    name: title.value,
    body: callback?.role === "closure" ? bodyOf(callback) : callback,
    marks,
    tables: links.flatMap(({ name, args }) => (name === "each" || name === "for" ? (args?.slice(0, 1) ?? []) : [])),
  };
}

/** `Deno.test({ name, fn })`, `Deno.test(options, fn)` and `Deno.test(function name() {})`. */
function declareDefined(args: Node[], marks: Mark[]): Declaration {
  const options = args.find(({ type }) => type === "object");
  const option = (key: string): Node | undefined => {
    const entry = options?.children.find(({ children }) => children[0]?.code === key);
    return entry?.get("value") ?? entry;
  };
  const callback = option("fn") ?? args.at(-1);
  return {
    kind: "test",
    name: (option("name") ?? callback?.get("name"))?.value ?? "",
    body: callback && (bodyOf(callback) ?? callback),
    marks: [...marks, ...args.flatMap(marksOfOptions)],
  };
}

/** `(condition ? it.skip : it)("name", ...)`. */
function declareEither(node: Node, choice: Node): Declaration | undefined {
  const ways = [choice.get("consequence"), choice.get("alternative")].map((way) => way?.tokens[0] ?? "");
  const [title, ...rest] = node.get("arguments")?.children ?? [];
  const callback = rest.findLast(({ role }) => role === "closure");
  const kind = ways.every((way) => TESTS.test(way))
    ? "test"
    : ways.every((way) => SUITES.test(way))
      ? "suite"
      : undefined;
  return (
    kind &&
    title &&
    callback && { kind, name: title.value, body: bodyOf(callback), marks: [{ effect: "skip-if", node }] }
  );
}

function marksOfLink({ name, args, node }: Link): Mark[] {
  const effect = effectOf(MARKS, name);
  if (effect !== "skip-if") return effect ? [{ effect, node }] : [];
  const constant = constantOf(args?.[0]);
  if (constant === undefined) return [{ effect, node }];
  return constant === /^(skip|todo)/.test(name) ? [{ effect: "skip", node }] : [];
}

/** `{ skip: true }`, as node:test and Vitest take it. */
function marksOfOptions(options: Node): Mark[] {
  if (options.type !== "object") return [];
  return options.children.flatMap((node): Mark[] => {
    const effect = effectOf(MARKS, node.tokens[0] ?? "");
    const value = node.get("value");
    const constant = value?.role === "string" || constantOf(value);
    if (effect === undefined || constant === false) return [];
    return [{ effect: constant === undefined && effect === "skip" ? "skip-if" : effect, node }];
  });
}

/** AVA's `t.is.skip(a, b)`, and tap's and tape's `t.equal(a, b, { skip: true })`. */
function skippedAssertion(chain: Link[]): Link[] | undefined {
  const [handle, method, modifier] = chain;
  const args = chain.at(-1)?.args;
  if (handle === undefined || method === undefined || args === undefined || chain.length > 3) return undefined;
  if (modifier) {
    const name = modifier.name === "skip" ? method.name : method.name === "skip" ? modifier.name : undefined;
    return name && handle.name === "t" && !method.args ? [handle, { ...modifier, name }] : undefined;
  }
  const options = args.at(-1);
  if (options?.type !== "object" || !javascript.asserters.test(handle.name)) return undefined;
  // An object among the compared values is data, whatever its keys.
  const compared =
    /^(true|false|exact|present)$/.test(demandOf(method.name, true) ?? "") || method.name === "error" ? 1 : 2;
  const skips = args.length > compared && marksOfOptions(options).some(({ effect }) => effect.startsWith("skip"));
  return skips ? [handle, { ...method, args: args.slice(0, -1) }] : undefined;
}

/** The names imported from a module that `jest.mock` or `vi.mock` replaces. */
function fileMocks({ root }: ParsedFile): Mock[] {
  const bare = (specifier = ""): string => specifier.replace(/\.[cm]?[jt]sx?$/, "");
  return root.children.flatMap((statement) => {
    const [runner, call] = statement.type === "expression_statement" ? chainOf(statement, javascript) : [];
    if (!/^(jest|vi)$/.test(runner?.name ?? "") || call?.name !== "mock") return [];
    const [module, factory] = call.args ?? [];
    if (factory?.type === "object") return [];
    const imported = root.children.filter(
      (node) => node.role === "import" && bare(node.get("source")?.value) === bare(module?.value),
    );
    const names = imported.flatMap((node) => node.words("name"));
    return names.filter((name) => factory?.tokens.includes(name) ?? true).map((name) => ({ name }));
  });
}
