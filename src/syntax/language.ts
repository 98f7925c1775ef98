import type { FunctionFacts } from "../model/syntax.js";
import type { Link } from "./chain.js";
import type { Node, NodeType, Role } from "./node.js";
import type { Setter } from "./origins.js";
import type { Tree } from "./tree.js";

/** What an annotation, a modifier or a call does to a test. `case` is one row of its table. */
export type Effect = "skip" | "skip-if" | "xfail" | "xfail-if" | "misnamed" | "hidden" | "focus" | "throws" | "case";

export interface Mark {
  effect: Effect;
  node: Node;
}

/** Patterns and the effect of the first one that matches. */
export type EffectTable = readonly (readonly [RegExp, Effect])[];

export interface Declaration {
  kind: "test" | "suite";
  name: string;
  body: Node | undefined;
  marks: Mark[];
  mocks?: Mock[];
  /** Lists, or names of lists, whose rows it runs over. */
  tables?: Node[];
}

/** A function replaced by a mock. */
export interface Mock {
  name: string;
  /** The object, class or module that it is looked up on. */
  owner?: string;
}

export interface ParsedFile extends Tree {
  path: string;
  language: Language;
}

/** All that differs between languages: tables of node types and names, and queries on single nodes. */
export interface Language {
  /** The grammar's node types for each role, separated by spaces. */
  roles: Partial<Record<Role, string>>;
  /** The types of calls and member accesses. */
  links: Record<string, NodeType["link"]>;
  /** Mends a node whose children the grammar leaves unparsed. */
  reshape?(node: Node): void;
  /** Whether a string is used as a block comment. */
  isComment?(node: Node): boolean;
  /** The arguments in an argument list, when they are not simply its children. */
  argumentsOf?(list: Node, call: Node): Node[];

  /** Node types that `declare` should see. */
  declarations: readonly string[];
  declare(node: Node, file: ParsedFile, inTest: boolean): Declaration | undefined;
  /** Marks that apply to every test in the file. */
  fileMarks?(file: ParsedFile): Mark[];
  /** Calls that skip the running test, by their dotted names. */
  skipCalls: EffectTable;
  /** Those of them whose first argument may be a condition, and which also skip a suite that they stand in. */
  skipsOnArgument?: RegExp;
  /** Whether a closure is the body of a subtest, so that it is sure to run. */
  isSubtest?(closure: Node): boolean;
  /** Whether a call is told not to run what it holds. */
  neverRuns?(node: Node): boolean;
  /** For an assertion that the runner is told to skip, the chain that it would be without that. */
  skippedAssertion?(chain: Link[]): Link[] | undefined;
  /** Whether an assertion gives a promise, which must be awaited or returned. */
  isAsync?(chain: Link[], setters: ReadonlyMap<string, Setter>): boolean;
  /** The expression whose promise fails when this callback does, unless the runner is told in another way. */
  promiseOf?(callback: Node): Node | undefined;
  /** A method may be called without parentheses. */
  callsBare?: boolean;
  /** `value.expect("text")` unwraps, and checks nothing against its text. */
  unwrapsWithMessage?: boolean;
  /** Of two tests with one name, only the later exists. */
  laterNameWins?: true;
  /** Functions that run before each test of their suite. */
  setUp?: RegExp;
  /** How a set-up method of any name starts. */
  setUpMark?: RegExp;
  /** Whether the node holds test code in a file that is not named as a test. */
  isTestCode?(node: Node): boolean;

  /** Dotted names of calls that fail the test outright. */
  failCalls: RegExp;
  /** Receivers whose methods are all assertions, such as `assert` in `assert.equal`. */
  asserters: RegExp;
  /** Whether `assertEquals(a, b)` expects `a`. */
  expectedFirst: boolean;
  /** Names of exceptions whose handler would stop a failed assertion. A handler that names none always does. */
  assertionErrors: RegExp;
  /** Whether a node that is not a `try` discards the errors raised inside it. */
  swallows?(node: Node): boolean;
  /** Whether a node drops an error that is a value, as an empty handler drops one that is thrown. */
  discards?(node: Node): boolean;
  /** The exception names that a handler lists. */
  caught?(handler: Node): string[];
  mockOf(chain: Link[]): Mock | undefined;
  /** Mocks that apply to the whole file. */
  fileMocks?(file: ParsedFile): Mock[];

  imports(node: Node): { specifier: string; typeOnly?: boolean }[];
  /** Matches the code of a statement that says "not implemented" by its exception or macro alone. */
  stub?: RegExp;
  abstract?(node: Node): FunctionFacts["abstract"];
}

export function effectOf(table: EffectTable, text: string): Effect | undefined {
  return table.find(([pattern]) => pattern.test(text))?.[1];
}

/** Patterns see each node's text without white space. */
export function marksOf(table: EffectTable, nodes: readonly Node[]): Mark[] {
  return nodes.flatMap((node) => {
    const effect = effectOf(table, node.text.replace(/\s+/g, ""));
    return effect === undefined ? [] : [{ effect, node }];
  });
}
