import type { CatchFacts, FunctionFacts } from "../model/syntax.js";
import type { Body } from "./body.js";
import { chainOf } from "./chain.js";
import type { Language } from "./language.js";
import type { Node } from "./node.js";
import { bodyOf, isFiller, statementsOf } from "./statements.js";
import { bodyFacts, type Scope } from "./tests.js";

const UNFINISHED = /not[ _-]?(yet[ _-]?)?implemented|unimplemented|\btodo\b|implement (me|this|later)/i;
const FOR_SUBCLASSES =
  /subclass|sub-class|overrid|abstract|derived|child class|must (be )?(implement|define)|should (be )?implement|implemented (by|in)/i;
const NOT_OFFERED =
  /not supported|unsupported|n.t support|not support|cannot|can.t|not (allowed|available|possible|applicable)|instead|\bnever\b/i;
const ANY_ERROR = /^(Exception|BaseException|Throwable|RuntimeException|StandardError)$/;
const CONSTANT = /^(return )?(null|nil|None|undefined|true|false|True|False|0|""|Ok|)$/;

/** A function's own name, or that of the variable or property that holds it. */
export function functionName(node: Node): string | undefined {
  if (node.role === "function") return node.get("name")?.text;
  const holder = node.parent;
  const named = holder?.role === "binding" || holder?.type === "pair" || holder?.type.endsWith("field_definition");
  return named && holder?.children.at(-1) === node ? holder.children[0]?.value : undefined;
}

export function functionFacts(node: Node, scope: Scope, read: Body | undefined, language: Language): FunctionFacts {
  const body = bodyOf(node);
  const all = statementsOf(body);
  const statements = all.filter(
    (statement) =>
      statement.inner.role !== "string" && !/^(_ =|let _ =|void|del) /.test(statement.size < 8 ? statement.code : ""),
  );
  const [only] = statements;
  const stub = statements.length === 1 && only !== undefined && isStub(only, language);
  const excused =
    stub && (FOR_SUBCLASSES.test(node.text) || only.words("literal").some((text) => NOT_OFFERED.test(text)));
  const constant = statements.length === 1 && only !== undefined && only.size < 3 && CONSTANT.test(only.code);
  const hollow = body !== undefined && (statements.every(isFiller) || constant);
  return {
    ...bodyFacts(node, scope.names, body, read?.assertions ?? []),
    stub,
    hollow,
    abstract: stub || hollow ? (language.abstract?.(node) ?? (excused ? "implied" : undefined)) : undefined,
    inTestCode: scope.inTestCode,
  };
}

function isStub(statement: Node, language: Language): boolean {
  if (statement.size > 40) return false;
  if (language.stub?.test(statement.code)) return true;
  const thrown =
    statement.inner.role === "throw" || /^(panic|raise|fail)$/.test(chainOf(statement, language)[0]?.name ?? "");
  return thrown && UNFINISHED.test(statement.code);
}

export function catchFacts(handler: Node, scope: Scope, language: Language): CatchFacts {
  const caught = language.caught?.(handler) ?? [];
  return {
    line: handler.line,
    endLine: handler.endLine,
    within: scope.names.join(" > "),
    swallows: statementsOf(bodyOf(handler)).every(
      (statement) => isFiller(statement) && !/^(return .|nil$)/.test(statement.code),
    ),
    broad: caught.length === 0 || caught.some((name) => ANY_ERROR.test(name)),
    inTestCode: scope.inTestCode,
  };
}
