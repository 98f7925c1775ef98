import type { SyntaxFacts } from "../model/syntax.js";
import { hasTestName, isTestFile } from "../model/test-files.js";
import { firmest, readBody } from "./body.js";
import { holdsIn } from "./branches.js";
import { chainOf, dotted } from "./chain.js";
import { constantOf } from "./claims.js";
import { catchFacts, functionFacts, functionName } from "./functions.js";
import type { ParsedFile } from "./language.js";
import type { Node } from "./node.js";
import { bindingOf, bodyOf } from "./statements.js";
import { type DeclaredTest, type Scope, testFacts } from "./tests.js";
import { uncalledAround } from "./uncalled.js";

type Lists = Omit<SyntaxFacts, "language" | "hasError">;

function inner(parent: Scope, changes: Partial<Scope>): Scope {
  const { names, inTest, inTestCode } = parent;
  return { parent, names, inTest, inTestCode, marks: [], tables: [], bindings: new Map(), mocks: [], ...changes };
}

/** Collects a file's facts in one walk. */
export function factsOf(file: ParsedFile): Lists {
  const { language } = file;
  const comments = file.comments.map(({ line, text }) => ({ line, text: text.trimEnd() }));
  const facts: Lists = { tests: [], functions: [], comments, annotations: [], imports: [], catches: [] };
  const declared: DeclaredTest[] = [];
  const declarations = new Set(language.declarations);

  /** What a suite's set-up skips or mocks, it does for each of its tests. */
  const setUp = (body: Node | undefined, scope: Scope): void => {
    const { skip, mocks, assertions, examined } = readBody(body, language);
    if (skip?.cause !== "early-return") scope.skip = firmest([scope.skip, skip]);
    scope.mocks.push(...mocks);
    // Unlike other assertions, these are verified after the test, wherever they are stated.
    const lines = new Set(
      examined.flatMap(({ assertion: { tokens, line } }) => (tokens.includes("receive") ? line : [])),
    );
    const expected = assertions.filter(
      ({ line, inert, arm, unheard }) => lines.has(line) && !inert && !arm && !unheard,
    );
    scope.expectations = [...(scope.expectations ?? []), ...expected.map(({ hash }) => hash)];
  };

  const enter = (node: Node, scope: Scope): Scope => {
    const declaration = declarations.has(node.type) ? language.declare(node, file, scope.inTest) : undefined;
    if (declaration) {
      const { name, marks, tables = [], mocks = [], kind } = declaration;
      const inTestCode = kind === "test" || scope.inTestCode || language.isTestCode?.(node) === true;
      const own = inner(scope, {
        names: [...scope.names, name],
        marks,
        tables,
        mocks,
        skip: kind === "test" && hasTestName(file.path) ? uncalledAround(node) : undefined,
        inTest: scope.inTest || kind === "test",
        inTestCode,
      });
      if (kind === "test") declared.push({ node, declaration, scope: own });
      return own;
    }
    if (scope.inTestCode && !scope.inTest && node.link?.args !== undefined) {
      const chain = chainOf(node, language);
      const last = chain.at(-1);
      if (language.setUp?.test(dotted(chain))) setUp(bodyOf(last?.args?.at(-1) ?? node), scope);
      else if (
        language.skipsOnArgument?.test(dotted(chain)) &&
        last?.args?.slice(1).every(({ role }) => role === "string")
      )
        setUp(node, scope);
      if (chain[0] && /^(forEach|each)$/.test(last?.name ?? "")) return inner(scope, { tables: [chain[0].node] });
    }
    const name =
      node.role === "function" || node.role === "closure"
        ? functionName(node)
        : node.role === "class"
          ? (node.get("name") ?? node.get("type"))?.text
          : undefined;
    if (name === undefined) {
      const over = node.role === "loop" && !scope.inTest ? node.get("right") : undefined;
      return over ? inner(scope, { tables: [over] }) : scope;
    }
    const owner = node.get("receiver")?.words("name").at(-1);
    const own = inner(scope, {
      names: [...scope.names, ...(owner ? [owner] : []), name],
      inTestCode: scope.inTestCode || language.isTestCode?.(node) === true,
    });
    if (node.role === "class" || scope.inTest) return own;
    facts.functions.push(
      functionFacts(node, own, own.inTestCode ? readBody(bodyOf(node), language) : undefined, language),
    );
    if (own.inTestCode && (language.setUp?.test(name) || language.setUpMark?.test(node.text.slice(0, 200))))
      setUp(bodyOf(node), scope);
    return own;
  };

  const visit = (node: Node, outer: Scope): void => {
    if (node.role === "annotation") facts.annotations.push({ line: node.line, text: node.text.trimEnd() });
    else if (node.role === "string" && language.isComment?.(node)) comments.push({ line: node.line, text: node.text });
    else if (node.role === "catch" || language.discards?.(node)) facts.catches.push(catchFacts(node, outer, language));
    else if (node.role === "binding" && !outer.inTest) {
      const binding = bindingOf(node);
      if (binding) outer.bindings.set(binding.name, binding.value);
    }
    if (node.role === "import" || node.link?.args !== undefined) {
      for (const { specifier, typeOnly = false } of language.imports(node)) {
        facts.imports.push({ line: node.line, endLine: node.endLine, specifier, typeOnly });
      }
    }
    const scope = enter(node, outer);
    for (const child of node.children) {
      if (child.children.length > 0 || child.role)
        visit(child, node.role === "branch" ? branchScope(node, child, scope) : scope);
    }
  };

  const inTestCode = isTestFile(file.path);
  const marks = language.fileMarks?.(file) ?? [];
  const mocks = language.fileMocks?.(file) ?? [];
  visit(file.root, { names: [], marks, mocks, tables: [], bindings: new Map(), inTest: false, inTestCode });
  const helpers = facts.functions.filter(({ assertions }) => assertions.some(({ strength }) => strength > 1));
  return { ...facts, tests: testFacts(declared, language, new Set(helpers.map(({ name }) => name))) };
}

/** A test that is declared inside a branch runs only when the branch does. */
function branchScope(branch: Node, child: Node, scope: Scope): Scope {
  const holds = holdsIn(branch, child);
  const constant = constantOf(branch.get("condition"));
  if (holds === undefined || constant === holds) return scope;
  return inner(scope, { skip: { cause: "branch", conditional: constant === undefined, line: branch.line } });
}
