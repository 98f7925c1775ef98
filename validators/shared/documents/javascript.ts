import { parse as parseProgram } from "@babel/parser";
import type { CallExpression, Node, ObjectExpression, Statement } from "@babel/types";
import { isFields } from "../../../src/sdk/builtin.js";
import { asCode } from "./code.js";
import type { Parsed } from "./document.js";
import { entriesOf, overlay, valueAt } from "./values.js";

const WRAPPER = /(^|\.)(define(Config|Project|Workspace)|config|createJestConfig)$/;
const ON_CI = /^(!!)?(process\.env\.CI|isCI)$/i;
/** Constants that name each other can double a value at each step. */
const MAX_STEPS = 200_000;

/** The value that a config module exports, as far as its syntax tells. */
export function parse(text: string): Parsed {
  const { program } = parseProgram(text, { sourceType: "unambiguous", plugins: ["typescript"], errorRecovery: true });
  return { value: new Evaluator(text).resultOf(program.body) };
}

class Evaluator {
  readonly #constants = new Map<string, Node>();
  #steps = 0;

  constructor(readonly text: string) {}

  /** What a module exports, or a function's body returns. */
  resultOf(statements: readonly Statement[]): unknown {
    let result: Node | null | undefined;
    for (const outer of statements) {
      const statement = outer.type === "ExportNamedDeclaration" ? outer.declaration : outer;
      if (statement?.type === "VariableDeclaration") {
        for (const { id, init } of statement.declarations) {
          if (id.type === "Identifier" && init) this.#constants.set(id.name, init);
        }
      } else if (statement?.type === "ExportDefaultDeclaration") result = statement.declaration;
      else if (statement?.type === "ReturnStatement") result = statement.argument;
      else if (statement?.type === "ExpressionStatement" && statement.expression.type === "AssignmentExpression") {
        if (this.#source(statement.expression.left) === "module.exports") result = statement.expression.right;
      }
    }
    if (result) return this.#value(result);
    return /\bexports?\b/.test(this.text.replace(/\/\/.*/g, "")) ? asCode("exports") : {};
  }

  #source(node: Node): string {
    return this.text.slice(node.start ?? 0, node.end ?? 0);
  }

  #value(node: Node): unknown {
    if (++this.#steps > MAX_STEPS) throw new Error("it is too large to evaluate");
    return this.#known(node) ?? asCode(this.#source(node));
  }

  #known(node: Node): unknown {
    switch (node.type) {
      case "StringLiteral":
      case "NumericLiteral":
      case "BooleanLiteral":
        return node.value;
      case "UnaryExpression":
        return node.operator === "-" && node.argument.type === "NumericLiteral" ? -node.argument.value : undefined;
      case "TemplateLiteral":
        return node.expressions.length === 0 ? node.quasis[0]?.value.cooked : undefined;
      case "TSAsExpression":
      case "TSSatisfiesExpression":
        return this.#value(node.expression);
      case "AwaitExpression":
        return this.#value(node.argument);
      case "Identifier":
        return this.#constant(node.name);
      case "MemberExpression":
        return node.computed ? undefined : valueAt(this.#value(node.object), this.#source(node.property));
      case "ConditionalExpression":
        return ON_CI.test(this.#source(node.test)) ? this.#value(node.consequent) : undefined;
      case "ArrayExpression":
        return this.#list(node.elements);
      case "ObjectExpression":
        return this.#table(node);
      case "CallExpression":
        return this.#call(node);
      case "ArrowFunctionExpression":
      case "FunctionExpression":
      case "FunctionDeclaration":
        return node.body.type === "BlockStatement" ? this.resultOf(node.body.body) : this.#value(node.body);
      default:
        return undefined;
    }
  }

  #constant(name: string): unknown {
    const node = this.#constants.get(name);
    if (node === undefined) return undefined;
    // Unset meanwhile, in case it names itself.
    this.#constants.delete(name);
    const value = this.#value(node);
    this.#constants.set(name, node);
    return value;
  }

  #list(items: readonly (Node | null)[]): unknown[] {
    return items.flatMap((item) => {
      if (item === null) return [];
      return item.type === "SpreadElement" ? this.#value(item.argument) : [this.#value(item)];
    });
  }

  #table({ properties }: ObjectExpression): unknown {
    const entries = properties.flatMap((property): [string, unknown][] => {
      if (property.type === "ObjectMethod") return [];
      if (property.type === "SpreadElement") return spread(this.#value(property.argument));
      const { key, computed, value } = property;
      return [[key.type === "Identifier" && !computed ? key.name : String(this.#value(key)), this.#value(value)]];
    });
    return Object.fromEntries(entries);
  }

  #call(node: CallExpression): unknown {
    const callee = this.#source(node.callee);
    const values = this.#list(node.arguments);
    if (callee === "globalIgnores") return { ignores: values[0] };
    if (callee === "mergeConfig") return values.map((value) => Object.fromEntries(spread(value))).reduce(overlay, {});
    if (WRAPPER.test(callee)) return values.length === 1 ? values[0] : values;
    // A shared config that takes overrides, such as `preset({ rules })`.
    return values.some(isFields) ? [asCode(callee), ...values] : undefined;
  }
}

function spread(value: unknown): [string, unknown][] {
  if (Array.isArray(value)) return value.flatMap(spread);
  return typeof value === "string" ? [[value, true]] : entriesOf(value);
}
