import { textOf } from "../documents/values.js";

/** Undefined where it depends on something that is not known. */
type Truth = boolean | undefined;

const TOKEN = /'(?:[^']|'')*'|&&|\|\||[=!<>]=|[()!<>,]|[^\s'()!<>,=&|]+/g;
const MAX_TOKENS = 500;
const PULL_REQUEST_REF = "refs/pull/1/merge";

export function expressionOf(condition: unknown): string {
  return textOf(condition)
    .replace(/^\s*\$\{\{|\}\}\s*$/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** Whether an `if` can never hold for a run that this event started and in which nothing has failed. */
export function neverHolds(condition: unknown, event?: string): boolean {
  const tokens = expressionOf(condition).toLowerCase().match(TOKEN) ?? [];
  if (tokens.length === 0 || tokens.length > MAX_TOKENS) return false;
  const known = new Map<string, unknown>([
    ["true", true],
    ["false", false],
    ["null", false],
    ["always", true],
    ["success", true],
    ["failure", false],
    ["cancelled", false],
    ["github.event_name", event],
    ["github.ref", event === "pull_request" ? PULL_REQUEST_REF : undefined],
  ]);
  let at = 0;
  const take = (token: string): boolean => tokens[at] === token && ++at > 0;
  const truth = (value: unknown): Truth => (value === undefined ? undefined : Boolean(value));

  const operand = (): unknown => {
    if (take("!")) {
      const negated = truth(operand());
      return negated === undefined ? undefined : !negated;
    }
    const token = tokens[at] === "(" ? "" : (tokens[at++] ?? "");
    if (take("(")) {
      const inner: unknown[] = [];
      while (at < tokens.length && !take(")")) if (!take(",")) inner.push(either());
      const [text, start] = inner;
      if (token === "startswith" && text === PULL_REQUEST_REF && /^refs\/(tags|heads)/.test(`${start}`)) return false;
      return token === "" ? text : known.get(token);
    }
    if (token.startsWith("'")) return token.slice(1, -1);
    return /^\d+$/.test(token) ? Number(token) : known.get(token);
  };
  const comparison = (): unknown => {
    const left = operand();
    const sign = tokens[at] ?? "";
    if (!/^([=!]=|[<>]=?)$/.test(sign)) return left;
    at++;
    const right = operand();
    if (left === undefined || typeof left !== typeof right || /[<>]/.test(sign)) return undefined;
    return (left === right) === (sign === "==");
  };
  const chain = (sign: string, decisive: boolean, part: () => unknown) => (): unknown => {
    const values = [part()];
    while (take(sign)) values.push(part());
    if (values.length === 1) return values[0];
    return values.map(truth).includes(decisive) ? decisive : values.includes(undefined) ? undefined : !decisive;
  };
  const either = chain("||", true, chain("&&", false, comparison));
  return truth(either()) === false;
}
