import type { Link } from "./chain.js";
import type { Node } from "./node.js";

/** A condition, and whether it holds. */
export interface Guard {
  condition: Node;
  holds: boolean;
}

const SPELLING = /^(?:assert_?|is|are)?(true|false|equals?|that|not_?null|null)$/i;
const BOOLEAN = /^(true|false)$/i;

/** What `if (condition) fail()` asks. */
export const denialOf = ({ condition, holds }: Guard): string => `${!holds} ${condition.inner.code}`;

/** The condition that a plain assertion asks for, the same however it is spelt. */
export function conditionOf(chain: Link[], flags: Flags): string | undefined {
  const { name = "", args = [] } = chain.at(-1) ?? {};
  const kind = SPELLING.exec(name)?.[1]?.toLowerCase();
  if (kind === undefined || chain.slice(0, -1).some((link) => link.args)) return undefined;
  const operands = args.filter(({ inner }) => inner.role !== "string").map(({ inner }) => inner.code);
  const stated = kind.startsWith("equal") ? operands.findIndex((code) => BOOLEAN.test(code)) : -1;
  const value = stated < 0 ? kind : operands.splice(stated, 1)[0]?.toLowerCase();
  const [operand] = operands;
  if (operand === undefined || operands.length > 1) return undefined;
  if (value === "true" || (value === "that" && args[0]?.role === "string")) return `true ${operand}`;
  if (value === "false") return flags.get(operand) ?? `false ${operand}`;
  return kind.endsWith("null") ? `true ${operand} ${kind === "null" ? "==" : "!="} null` : undefined;
}

/** For each variable that is only ever false or raised by one branch, what asking it to be false amounts to. */
export type Flags = Map<string, string | undefined>;

export function noteFlag(flags: Flags, name: string, value: Node, guard: Guard | undefined): void {
  if (/^false$/i.test(value.code) && !flags.has(name)) return;
  flags.set(name, guard && /^true$/i.test(value.code) && !flags.has(name) ? denialOf(guard) : undefined);
}
