import type { CallCountFacts } from "../model/syntax.js";
import { plainName } from "./matchers.js";
import type { Node } from "./node.js";

type Limits = Pick<CallCountFacts, "least" | "most">;

const ONCE: Limits = { least: 1, most: 1 };
/** The dotted names of each library's expectation, and what it asks for when it states no count. */
const EXPECTATIONS: readonly (readonly [RegExp, Limits])[] = [
  [/(^|\.)(verify|EXPECT)\.|\.expects(\.|$)|^expect\.(to$|and[A-Z])|^(then\.should|expectLastCall)\./, ONCE],
  [/\.(Verify$|Received\.|On(\.|$)|assert_(called|awaited|any_call)|called|toHaveBeenCalled(Once)?$)/, { least: 1 }],
  [/\.expect_\w+(\.|$)/, { least: 0 }],
];
const ANY_EXPECTATION = new RegExp(EXPECTATIONS.map(([{ source }]) => source).join("|"));
const NUMBERS: Partial<Record<string, number>> = { never: 0, once: 1, twice: 2, thrice: 3 };
const COUNT =
  /^(?:assert|tohavebeen)?(?<verb>called|awaited|anycall)?(?<bound>atleast|atmost|min|max)?(?<word>never|once|twice|thrice)?(?<takes>times|exactly|received)?(?:with)?$/;
const UNLIMITED = /^(anytimes|maybe|anynumberoftimes)$/;
const MOST_TOKENS = 200;

/** How often a statement lets a mock be called. Undefined for any other statement, and for a computed count. */
export function callCountOf(node: Node, dottedName: string): CallCountFacts | undefined {
  if (node.size > MOST_TOKENS || !ANY_EXPECTATION.test(dottedName)) return undefined;
  const tokens = node.tokens.filter((token) => token !== "." && token !== "Mockito");
  if (dottedName === "expect.to" && !tokens.some((token) => /^(receive|have_received)$/.test(token))) return undefined;
  const rest: string[] = [];
  let stated: Limits | undefined;
  for (let at = 0; at < tokens.length; at++) {
    const count = countAt(tokens, at);
    if (count === "computed") return undefined;
    if (count === undefined) rest.push(tokens[at] as string);
    else {
      if (count.limits) stated = { least: 0, ...stated, ...count.limits };
      at += count.operands;
    }
  }
  const limits = stated ?? EXPECTATIONS.find(([pattern]) => pattern.test(dottedName))?.[1];
  return limits && { line: node.line, call: rest.join(" "), ...limits };
}

/** Reads `times 2`, `atLeastOnce`, `at_most :twice` and their kin. A bare `Times` or `called` sets no limit. */
function countAt(
  tokens: readonly string[],
  at: number,
): { limits?: Partial<Limits>; operands: number } | "computed" | undefined {
  const name = plainName(tokens[at] ?? "");
  if (UNLIMITED.test(name)) return { limits: {}, operands: 0 };
  const { verb, bound, word, takes } = COUNT.exec(name)?.groups ?? {};
  if (!(verb || word || takes || bound?.startsWith("at"))) return undefined;
  const [next = "", dots, end = ""] = tokens.slice(at + 1, at + 4);
  // Rust states a range.
  if (takes && next === "..") return { limits: {}, operands: 1 };
  const operand = word || verb ? undefined : /^\d+$/.test(next) ? Number(next) : NUMBERS[next.slice(1)];
  const number = word ? NUMBERS[word] : operand;
  if (number === undefined) return bound ? "computed" : { operands: 0 };
  if (dots?.startsWith("..")) {
    const most = /^\d+$/.test(end) ? Number(end) - (dots === ".." ? 1 : 0) : undefined;
    return { limits: { least: number, most }, operands: most === undefined ? 2 : 3 };
  }
  const limits = /least|min/.test(bound ?? "") ? { least: number } : { most: number, ...(!bound && { least: number }) };
  return { limits, operands: word ? 0 : 1 };
}
