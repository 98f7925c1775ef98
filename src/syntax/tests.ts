import { digest } from "../model/digest.js";
import type { AssertionFacts, BodyFacts, SkipFacts, TestFacts } from "../model/syntax.js";
import { type Body, firmest, readBody, skipOf } from "./body.js";
import type { Guard } from "./conditions.js";
import type { Declaration, Language, Mark, Mock } from "./language.js";
import type { Node } from "./node.js";
import { type Origin, originsOf } from "./origins.js";
import { isIdle, statementsOf } from "./statements.js";
import { listOf, loopFacts } from "./tables.js";
import { lastVersionOf } from "./versions.js";

/** Every test of a file may name one large constant. */
const MOST_BOUND_TOKENS = 500;

/** A suite, a class, a function or the file, as what is declared inside it sees it. */
export interface Scope {
  parent?: Scope;
  names: string[];
  marks: Mark[];
  /** From a branch around it, or from its set-up. */
  skip?: SkipFacts;
  tables: Node[];
  bindings: Map<string, Node>;
  mocks: Mock[];
  /** The hashes of the calls that its set-up expects of mocks. */
  expectations?: string[];
  inTest: boolean;
  inTestCode: boolean;
}

export interface DeclaredTest {
  node: Node;
  declaration: Declaration;
  scope: Scope;
}

export function bodyFacts(
  node: Node,
  names: string[],
  body: Node | undefined,
  assertions: AssertionFacts[],
): BodyFacts {
  return {
    fullName: names.join(" > "),
    name: names.at(-1) ?? "",
    line: node.line,
    endLine: node.endLine,
    bodyHash: digest(body?.code ?? ""),
    words: [...new Set(body?.words())],
    assertions,
  };
}

export function testFacts(
  declared: readonly DeclaredTest[],
  language: Language,
  helpers: ReadonlySet<string>,
): TestFacts[] {
  const nested = new Set(declared.map(({ node }) => node));
  const rowCache = new Map<Node, string[][]>();
  const rowsIn = (list: Node): string[][] => {
    const rows = rowCache.get(list) ?? list.children.map((row) => row.words());
    rowCache.set(list, rows);
    return rows;
  };

  const tests = declared.map(({ node, declaration, scope }): TestFacts => {
    const body = readBody(declaration.body, language, { nested, helpers });
    const scopes = scopesOf(scope);
    const marks = scopes.flatMap((each) => each.marks);
    const bindings = [body.bindings, ...scopes.map((each) => each.bindings)];
    const tables = [...scopes.flatMap((each) => each.tables), ...body.iterated];
    const listed = tables.map((table) => listOf(table, bindings, language));
    const lists = listed.filter((list) => list !== undefined);
    const rows = marks.filter(({ effect }) => effect === "case").map((mark) => mark.node.words().slice(1));
    rows.push(...scopes.flatMap(({ tables }) => tables.flatMap(templateRows)));
    const [onlyList] = lists;
    const expectations = scopes.flatMap((each) => each.expectations ?? []);
    return {
      ...bodyFacts(node, scope.names, declaration.body, [...marks.flatMap(expectedMessage), ...body.assertions]),
      skip: firmest([
        ...marks.map(({ effect, node }) => skipOf(effect, node.line)),
        ...scopes.map(({ skip }) => skip),
        body.skip,
      ]),
      focusLine: marks.find(({ effect }) => effect === "focus")?.node.line,
      cases:
        onlyList && lists.length === 1 && rows.length === 0 ? rowsIn(onlyList) : [...rows, ...lists.flatMap(rowsIn)],
      loops: tables.map((table, at) => ({
        listed: listed[at] !== undefined,
        ...loopFacts(table, at < tables.length - body.iterated.length, bindings, body.assertions, language),
      })),
      callCounts: body.callCounts.length > 0 ? body.callCounts : undefined,
      setUpExpectations: expectations.length > 0 ? expectations : undefined,
      remarks: body.remarks.length > 0 ? [...new Set(body.remarks)] : undefined,
      lastVersion: lastVersionOf(node, marks.flatMap(requirementOf)),
      boundValues: boundValues(body.assertions, bindings),
      ...subjectFacts(
        body,
        scopes.flatMap(({ mocks }) => mocks),
        language,
      ),
      idle: statementsOf(declaration.body).every((statement) => isIdle(statement, language)),
      expectsError: marks.some(({ effect }) => effect === "throws"),
      hasError: node.hasError,
    };
  });

  if (language.laterNameWins) hideNamesakes(tests);
  const line = tests.find(({ focusLine }) => focusLine !== undefined)?.focusLine;
  if (line === undefined) return tests;
  const silenced: SkipFacts = { cause: "focus", conditional: false, line };
  return tests.map((test) => (test.focusLine === undefined ? { ...test, skip: firmest([test.skip, silenced]) } : test));
}

/** What `skipif(condition)` and `skipUnless(condition)` ask for the test to run. */
function requirementOf({ effect, node }: Mark): Guard[] {
  const call = effect === "skip-if" ? node.find(({ link }) => link?.args !== undefined) : undefined;
  const condition = call?.get("arguments")?.children[0];
  return condition ? [{ condition, holds: /unless/i.test(call?.children[0]?.code ?? "") }] : [];
}

/** The lines of Jest's each`...` table, less its heading. */
function templateRows({ type, text }: Node): string[][] {
  const lines = type === "template_string" ? text.split("\n").filter((line) => line.includes("${")) : [];
  return lines.map((line) => line.match(/[\p{L}\p{N}_]+/gu) ?? []);
}

/** `#[should_panic(expected = "...")]` asserts on the error's message. */
function expectedMessage({ effect, node }: Mark): AssertionFacts[] {
  const isMessage = ({ role, source, firstToken }: Node): boolean =>
    role === "string" && /^(expected|should_panic)$|Message/.test(source.tokens[firstToken - 2] ?? "");
  const message = effect === "throws" ? node.find(isMessage)?.code : undefined;
  if (message === undefined) return [];
  return [{ line: node.line, hash: digest(message), strength: 2, subject: "", expected: `throws ${message}` }];
}

function hideNamesakes(tests: TestFacts[]): void {
  const last = new Map(tests.filter(({ skip }) => skip?.cause !== "branch").map((test) => [test.fullName, test]));
  for (const test of tests) {
    const winner = last.get(test.fullName);
    if (winner && winner !== test && winner.bodyHash !== test.bodyHash) test.skip ??= skipOf("hidden", winner.line);
  }
}

function scopesOf(scope: Scope | undefined): Scope[] {
  return scope === undefined ? [] : [scope, ...scopesOf(scope.parent)];
}

function boundValues(assertions: readonly AssertionFacts[], bindings: Map<string, Node>[]): string[][] {
  const names = new Set(assertions.flatMap(({ subject, expected }) => [subject, ...expected.split(" ")]));
  return [...names].flatMap((name) => {
    const value = bindings.find((bound) => bound.has(name))?.get(name);
    const literals = value === undefined || value.size > MOST_BOUND_TOKENS ? [] : value.words("literal");
    return literals.length > 0 ? [literals] : [];
  });
}

function subjectFacts(
  { examined, setters, assertions, mocks }: Body,
  inherited: Mock[],
  language: Language,
): Pick<TestFacts, "mockedSubjects" | "onlyMocks" | "calledSubjects" | "plantedSubjects"> {
  const origins = originsOf(examined, setters, language);
  const calls = origins.flatMap((origin) => origin.calls);
  const all = [...mocks, ...inherited];
  const isAmong = (among: Mock[], { name, owner = "" }: Mock): boolean =>
    among.some((mock) => mock.name === name && (owner === "" || owner.toLowerCase() === mock.owner?.toLowerCase()));
  const names = (some: Mock[]): string[] => [...new Set(some.map(({ name }) => name))];
  // A suite's mock often hands out state that the product has changed, so only its bare result counts.
  const isOnMock = ({ calls, direct }: Origin, at: number): boolean =>
    calls.some(
      (call, depth) =>
        isAmong(direct && depth === 0 ? all : mocks, call) && examined[at]?.subject.tokens.includes(call.name),
    );
  return {
    mockedSubjects: all.length === 0 ? [] : names(calls.filter((call) => isAmong(all, call))),
    onlyMocks: all.length > 0 && origins.length === assertions.length && origins.every(isOnMock),
    calledSubjects: names(calls),
    plantedSubjects: origins.filter(({ planted }) => planted).length,
  };
}
