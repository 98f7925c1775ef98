import type { Strength } from "../model/syntax.js";
import { chainOf, type Link } from "./chain.js";
import type { Language } from "./language.js";
import { type Demand, demandOf, numberOf, toleranceOf } from "./matchers.js";
import { group, type Node } from "./node.js";
import { spellingOf } from "./self-evident.js";

/** What one assertion says, before its place in the test is considered. */
export interface Claim {
  node: Node;
  strength: Strength;
  subject: Node | undefined;
  expected: string;
  condition?: string;
  tolerance?: number;
  refinements?: number;
  negated?: true;
  custom?: true;
  helper?: string;
  onlyRuns?: true;
}

const NOTHING = /^(null|nil|None|undefined)$/;
const ANY_ERROR = /^(Error|(Base|Runtime)?Exception|Throwable|StandardError|Warning|None)( \. class)?$/;
const WILDCARD = /^(anything|ANY|objectContaining|arrayContaining|stringContaining|stringMatching)$/;
const ARITHMETIC = /^\d+( [-+*] \d+)*$/;
const NUMBERS_COMPARED = /^(\d+) ([<>]=?|[=!]==?) (\d+)$/;
const LENGTH = /^(len|length|size|count)$/i;

/** Whether a condition is always true, always false, or neither. */
export function constantOf(condition: Node | undefined): boolean | undefined {
  const node = condition?.inner;
  if (node === undefined) return undefined;
  // Python's `assert (condition, "message")`.
  if (node.type === "tuple" && node.children.length > 1) return true;
  if (node.size === 1) {
    if (/^(true|True|1)$/.test(node.code)) return true;
    return /^(false|False|0|nil|null|None)$/.test(node.code) ? false : undefined;
  }
  // `if (1 > 2)`.
  const [, left, operator = "", right] = (node.size === 3 && NUMBERS_COMPARED.exec(node.code)) || [];
  if (left !== undefined) return holdsInOrder(operator, Number(left) - Number(right));
  const operand = negatedIn(node);
  if (operand !== undefined) return constantOf(operand) === undefined ? undefined : !constantOf(operand);
  const [all, any] = [split(node, /^(&&|and)$/), split(node, /^(\|\||or)$/)];
  if (any) return [any.left, any.right].some((side) => constantOf(side) === true) || undefined;
  return all && [all.left, all.right].some((side) => constantOf(side) === false) ? false : undefined;
}

/** Whether a comparison holds between two values. `order` is the first less the second. */
export function holdsInOrder(operator: string, order: number): boolean {
  if (order === 0) return /^[^!]=/.test(operator);
  return operator.startsWith("!") || operator.startsWith(order < 0 ? "<" : ">");
}

export function negatedIn(node: Node): Node | undefined {
  const operator = node.parts[0]?.type;
  return (operator === "!" || operator === "not") && !split(node, /^(&&|\|\||[=!]=)$/)
    ? group(node.parts.slice(1))
    : undefined;
}

export function split(node: Node, operators: RegExp): { left: Node; operator: string; right: Node } | undefined {
  const at = node.parts.findIndex((part, index) => index > 0 && !part.named && operators.test(part.type));
  if (at < 0) return undefined;
  // Python's `is not` and `not in` come as two parts of one type.
  const after = node.parts.findIndex((part, index) => index > at && part.type !== node.parts[at]?.type);
  const [left, right] = [group(node.parts.slice(0, at)), after < 0 ? undefined : group(node.parts.slice(after))];
  return left && right && { left, operator: node.parts[at]?.type ?? "", right };
}

/** The claims in "this condition is `holds`". A conjunction makes one for each side. */
export function conditionClaims(condition: Node, holds: boolean, language: Language): Claim[] {
  const node = condition.inner;
  if (constantOf(node) === holds) return [{ node, strength: 0, subject: node, expected: String(holds) }];
  const both = split(node, holds ? /^(&&|and)$/ : /^(\|\||or)$/);
  if (both) return [both.left, both.right].flatMap((side) => conditionClaims(side, holds, language));
  const either = split(node, /^(&&|and|\|\||or)$/);
  if (either) {
    const [first] = conditionClaims(either.left, holds, language);
    return [
      { node, strength: Math.min(first?.strength ?? 2, 2) as Strength, subject: first?.subject, expected: node.code },
    ];
  }
  const operand = negatedIn(node);
  if (operand) return conditionClaims(operand, !holds, language);

  const equality = split(node, /^(===?|!==?|is|is not)$/);
  if (equality) {
    const equal = /^(===?|is)$/.test(equality.operator) === holds;
    return [claimOf(node, equal ? "equal" : "unequal", ...ordered(equality.left, equality.right, false))];
  }
  const relation = split(node, /^([<>]=?|=~|in|not in|instanceof)$/);
  if (relation && !(node.type === "group" && node.tokens.includes("::"))) return [relationClaim(node, relation, holds)];
  return [predicateClaim(node, holds, chainOf(node, language))];
}

function relationClaim(node: Node, relation: { left: Node; operator: string; right: Node }, holds: boolean): Claim {
  const { left, operator, right } = relation;
  if (operator.endsWith("in")) {
    const [subject, value] = right.inner.role === "list" ? [left, right] : [right, left];
    return claimOf(node, "part", subject, [value], (operator === "in") === holds ? "" : "not");
  }
  const bound = numberOf(right.code);
  if (
    bound !== undefined &&
    operator.startsWith(holds ? "<" : ">") &&
    left.tokens.some((token) => /^f?abs$/i.test(token))
  ) {
    return { node, strength: 3, subject: left, expected: "close", tolerance: bound };
  }
  const claim = claimOf(node, "part", ...ordered(left, right, false));
  return operator === (holds ? ">=" : "<") && isNeverNegative(left, right) ? { ...claim, strength: 0 } : claim;
}

export function isNeverNegative(subject: Node | undefined, bound: Node | undefined): boolean {
  const tokens = subject?.tokens ?? [];
  const measured =
    tokens[0] === "len" || (tokens.at(-2) === "." && /^(len|length|call_?count)$/i.test(tokens.at(-1) ?? ""));
  return bound?.code === "0" && measured && !tokens.includes("-");
}

/** Looks into calls such as `a.equals(b)`, `DeepEqual(a, b)` and `isinstance(a, B)`. */
function predicateClaim(node: Node, holds: boolean, chain: Link[]): Claim {
  const { name = "", args = [] } = chain.at(-1) ?? {};
  const demand = args.length > 0 ? demandOf(name, true) : undefined;
  const [first, second] = args.length > 1 ? args : [chain.at(-2)?.node, args[0]];
  if (first === undefined || second === undefined || (demand !== "equal" && demand !== "part")) {
    return claimOf(node, holds ? "true" : "false", node, []);
  }
  // Rust's `matches!` with a pattern that leaves nothing open is a comparison.
  if (holds && name === "matches" && node.tokens[1] === "!" && isClosedPattern(second))
    return claimOf(node, "equal", first, [second]);
  if (demand === "part") return claimOf(node, demand, first, [second], holds ? "" : "not");
  return claimOf(node, holds ? demand : "unequal", ...ordered(first, second, false), name);
}

function isClosedPattern({ tokens }: Node): boolean {
  return tokens.every((token, at) => /^([A-Z"\d]|::$|true$|false$)/.test(token) || tokens[at + 1] === "::");
}

/** Of two compared values, the one that looks more like a constant is the expected one. */
export function ordered(first: Node, second: Node, expectedFirst: boolean): [Node, Node[]] {
  const rank = (node: Node): number => {
    const names = node.words("name");
    if (names.length === 0) return 3;
    return /^(want|exp)/i.test(names.at(-1) ?? "") || names.includes("approx") ? 2 : node.inner.role === "list" ? 1 : 0;
  };
  const difference = rank(first) - rank(second);
  return difference > 0 || (difference === 0 && expectedFirst) ? [second, [first]] : [first, [second]];
}

export function claimOf(
  node: Node,
  demand: Demand | undefined,
  subject: Node | undefined,
  values: Node[],
  matcher = "",
  extra?: Node,
): Claim {
  const expected = values.map(({ code }) => code).join(" ");
  const claim = (strength: Strength, text = expected): Claim => ({ node, strength, subject, expected: text });
  const literal = subject !== undefined && subject.size > 0 && subject.words("name").length === 0;
  switch (demand) {
    case "true":
    case "false":
      return claim(constantOf(subject) === (demand === "true") ? 0 : 1, demand);
    case "present":
      if (subject?.role === "closure") return { ...claim(1, ""), onlyRuns: true };
      return claim(literal && subject.size === 1 && !NOTHING.test(subject.code) ? 0 : 1, "");
    case "unequal":
      return claim(1, NOTHING.test(expected) ? "" : expected && `not ${expected}`);
    case "exact":
      return claim(3, /null|nil|none/i.test(matcher) ? "null" : /undefined/i.test(matcher) ? "undefined" : "empty");
    case "throws": {
      // Several classes are alternatives, and ask for no more than one does.
      const details = values.filter(
        (value) => !(value.type === "tuple" ? value.children : [value]).some(({ code }) => ANY_ERROR.test(code)),
      );
      const kinds = new Set(
        details.map(({ code }) => (/^[\w :.]+(Error|Exception)( \. class)?$/.test(code) ? "" : code)),
      );
      return claim(Math.min(3, 1 + kinds.size) as Strength, `throws ${expected}`);
    }
    case "part":
      if (/not|refute|wont/i.test(matcher)) return { ...claim(2), negated: true };
      return claim(expected === "0" && LENGTH.test(matcher.replace(/^(toHave|has|Have)/, "")) ? 3 : 2);
    case "equal": {
      // Go and its kin check an error against nil after every call, which guards the test and is not its point.
      if (NOTHING.test(expected) && /^err(or)?\d*$|Err$/.test(subject?.code ?? "")) return claim(1, "");
      // Rust's `Ok(())` holds no value to compare.
      if (values[0]?.text === "Ok(())") return claim(1, "true");
      if (subject?.code === expected && (literal || isPlainName(subject)) && isSpeltAlike(subject, values))
        return claim(0);
      if (ARITHMETIC.test(subject?.code ?? "") && ARITHMETIC.test(expected) && subject?.size !== 1) return claim(0);
      if (values.some(({ tokens }) => tokens.some((token) => WILDCARD.test(token)))) return claim(2);
      return { ...claim(3), tolerance: toleranceOf(matcher, node.tokens, extra?.code) };
    }
    default:
      return { ...claim(3), custom: true };
  }
}

function isSpeltAlike(subject: Node, [value]: Node[]): boolean {
  return subject.role !== "string" || value?.role !== "string" || spellingOf(subject) === spellingOf(value);
}

function isPlainName(node: Node): boolean {
  return /^[\w$.]+$/.test(node.text);
}
