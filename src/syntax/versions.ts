import { memoizeWeakly } from "../model/memoize.js";
import { holdsIn } from "./branches.js";
import { holdsInOrder, negatedIn, split } from "./claims.js";
import type { Guard } from "./conditions.js";
import type { Node, Source } from "./node.js";
import { statementsOf } from "./statements.js";

type Version = readonly [major: number, minor: number];

const series = (major: number, last: number): Version[] =>
  Array.from({ length: last + 1 }, (_, minor) => [major, minor] as const);
/** Oldest first, and on to well past the newest release. */
const PYTHONS = [...series(2, 7), ...series(3, 30)];
const RUBIES = [...series(1, 9), ...series(2, 7), ...series(3, 5), ...series(4, 20)];

const PYTHON = /^(?:sys \. )?version_info( 0| \. major| (?:0 )?: [12])? ([<>]=?|[=!]=) (\d+(?: \d+)*)$/;
const RUBY =
  /^(?:Gem :: Version \. new )?RUBY_VERSION( \. to_f)? ([<>]=?|[=!]=) (?:Gem :: Version \. new )?"?(\d[\d.]*)"?$/;
const FLAG = /^(?:\w+ \. )?PY([23])$/;
const MOST_EXITS = 10;
const MOST_TOKENS = 100;

const versionsAskedIn = memoizeWeakly(({ text }: Source): Version[] | undefined => {
  if (text.includes("RUBY_VERSION")) return RUBIES;
  return /sys\.version_info|from sys import|PY[23]/.test(text) ? PYTHONS : undefined;
});

/** What must hold to get past each `if condition: return` of a block. */
const exitsIn = memoizeWeakly((block: Node): Guard[] =>
  block.children
    .flatMap((branch) => {
      const condition = branch.role === "branch" ? branch.get("condition") : undefined;
      const arm = condition && (branch.get("consequence") ?? branch.get("body"));
      const leaves = arm && statementsOf(arm).at(-1)?.role === "return";
      return condition && leaves ? [{ condition, holds: !holdsIn(branch, arm) }] : [];
    })
    .slice(0, MOST_EXITS),
);

/** The last Python or Ruby on which the branches around a node let it run: "0" for none, undefined for no limit. */
export function lastVersionOf(node: Node, more: readonly Guard[] = []): string | undefined {
  const versions = versionsAskedIn(node.source);
  if (versions === undefined) return undefined;
  const required = [...more];
  for (let child = node; child.parent; child = child.parent) {
    const condition = child.parent.role === "branch" ? child.parent.get("condition") : undefined;
    const holds = holdsIn(child.parent, child);
    if (condition && holds !== undefined) required.push({ condition, holds });
    if (child.parent.role === "block")
      required.push(...exitsIn(child.parent).filter((exit) => exit.condition.endToken <= child.firstToken));
  }
  const last = versions.findLast((version) =>
    required.every(({ condition, holds }) => condition.size > MOST_TOKENS || truthOn(version, condition) !== !holds),
  );
  return last === versions.at(-1) ? undefined : (last?.join(".") ?? "0");
}

/** Undefined where more than the version decides. */
function truthOn(version: Version, { inner }: Node): boolean | undefined {
  const any = split(inner, /^(\|\||or)$/);
  const joined = any ?? split(inner, /^(&&|and)$/);
  if (joined) {
    const decisive = any !== undefined;
    const sides = [joined.left, joined.right].map((side) => truthOn(version, side));
    if (sides.includes(decisive)) return decisive;
    return sides.includes(undefined) ? undefined : !decisive;
  }
  const operand = negatedIn(inner);
  if (operand === undefined) return compare(version, inner.code);
  const truth = truthOn(version, operand);
  return truth === undefined ? undefined : !truth;
}

function compare([major, minor]: Version, code: string): boolean | undefined {
  const flag = FLAG.exec(code)?.[1];
  if (flag) return major === Number(flag);
  const [, shortened, operator, bound] = PYTHON.exec(code) ?? RUBY.exec(code) ?? [];
  if (operator === undefined || bound === undefined) return undefined;
  const [boundMajor = 0, boundMinor = minor, patch = 0] = bound.split(/[ .]/).map(Number);
  const order = major - boundMajor || minor - boundMinor;
  // A whole version has more parts than its bound, and so is greater.
  if (order === 0 && (patch > 0 || (!shortened && operator !== "<" && operator !== ">="))) return undefined;
  return holdsInOrder(operator, order);
}
