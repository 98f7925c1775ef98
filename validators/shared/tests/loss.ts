import type { AssertionFacts } from "../../../src/sdk/builtin.js";

/** What happened to a test's checks, said after its name. */
export interface Loss {
  line: number;
  what: string;
  /** Defaults to a weakening that needs review. */
  kind?: "expectation" | "excused";
}

export const INERT = {
  tautology: "now has an assertion that is always true",
  swallowed: "now catches the failure of its own assertion",
  unreachable: "now has an assertion that is never reached",
  skipped: "now skips an assertion",
};
export const EMPTY = /^(true|false|null|nil|none|undefined|0|""|empty|)$/i;

export const LITERAL_WORD = /^["\d]/;
/** An annotation that fetches a test's rows from elsewhere. */
export const ROW_SOURCE =
  /^\s*[[@].*\b((TestCase|Method|Arguments|CsvFile)Source|(Member|Class|Dynamic)Data|dataProvider)\b/m;

export const rowKey = (row: string[]): string => row.join(" ");
export const demandOf = ({ expected, strength }: AssertionFacts): string => `${strength} ${expected}`;
export const isLive = ({ strength }: AssertionFacts): boolean => strength > 0;
/** "Not null" and "no error" protect the checks that follow them, and come and go with signatures. */
export const isGuard = ({ strength, expected }: AssertionFacts): boolean => strength === 1 && expected === "";

const WILDCARD = /"[^"]*"|(expect \. any|\bIsAny\b|\bany(?:String|Int|Long|Double)\b|(?<!\bas |[:<] )\bany\b)/g;
const LITERAL = /"[^"]*"|\b\d+/g;
const LEAST_SPELT = 8;

/** A wildcard for a new parameter takes no literal's place. */
function gainedWildcard(old: string, now: string): boolean {
  const wildcards = (text: string): number => [...text.matchAll(WILDCARD)].filter(([, found]) => found).length;
  const literals = (text: string): number => text.match(LITERAL)?.length ?? 0;
  return wildcards(now) > wildcards(old) && literals(now) < literals(old);
}

/** An error, a null or a value that is no longer expected is the opposite claim, not a weaker one. */
export function isOpposite(old: AssertionFacts, now: AssertionFacts): boolean {
  if (!isGuard(now)) return now.expected === `not ${old.expected}` && EMPTY.test(old.expected);
  return (
    !isGuard(old) && (/^err/.test(now.subject) || /^(throws\b|(null|nil|None|undefined|empty)$)/.test(old.expected))
  );
}

/** A pattern that is anchored at both ends, has no alternatives, and spells out about as much as the old text did. */
function spellsOut(old: string, now: string): boolean {
  const pattern = /^[/"](?:\^|\\+A)([^|]*)(?:\$|\\+[zZ])["/]$/.exec(now)?.[1];
  if (pattern === undefined || !old.startsWith('"') || /\.[*+]|[)\]][?*]/.test(pattern)) return false;
  const letters = (text: string): number => text.replace(/\\+\w|\[[^[\]]*\]|[^\p{L}\p{N}]/gu, "").length;
  return letters(pattern) >= Math.max(LEAST_SPELT, letters(old) * 0.8);
}

/** A boxed boolean, a present `Optional` and "any value of this type" each have a plainer spelling that asks as much. */
function isRespelt(old: AssertionFacts, now: AssertionFacts): boolean {
  const [, boxed, held, type] =
    /^(?:Boolean \. (TRUE|FALSE)|Optional \. of (.+)|expect \. any (\w+))$/.exec(old.expected) ?? [];
  if (now.negated) return false;
  if (type !== undefined)
    return now.strength === 2 && now.expected.replaceAll('"', "").toLowerCase() === type.toLowerCase();
  return now.expected === (boxed?.toLowerCase() ?? held);
}

/** Compares two assertions on one subject. `madeUp` says that the test gained others that may cover the difference. */
export function changeBetween(old: AssertionFacts, now: AssertionFacts, madeUp: boolean): Loss[] {
  const { line } = now;
  if ((now.tolerance ?? 0) > Math.max(old.tolerance ?? 1e-5, 0) * 1.001)
    return [{ line, what: "has a wider tolerance" }];
  if (now.subject !== "" && now.expected === now.subject && old.expected !== old.subject)
    return [{ line, what: INERT.tautology }];
  if (isOpposite(old, now)) return [{ line, what: "expects a different outcome", kind: "expectation" }];
  if (now.strength === 2 && !now.negated && old.strength === 3 && spellsOut(old.expected, now.expected))
    return [{ line, what: "now expects a pattern in place of a text", kind: "expectation" }];
  if (isRespelt(old, now)) return [];
  const sameMeaning = EMPTY.test(old.expected) && EMPTY.test(now.expected) && !(isGuard(now) && old.strength === 3);
  const unrefined = (now.refinements ?? 0) < (old.refinements ?? 0) && now.expected.length < old.expected.length;
  if (((now.strength < old.strength && !old.custom && !now.custom && !sameMeaning) || unrefined) && !madeUp)
    return [{ line, what: "has a weaker assertion" }];
  if (gainedWildcard(old.expected, now.expected) && !madeUp)
    return [{ line, what: "now accepts any value where it expected a certain one" }];
  const flipped = /^(true false|false true)$/i.test(`${old.expected} ${now.expected}`);
  const same =
    old.expected.toLowerCase() === now.expected.toLowerCase()
      ? old.expected === now.expected || EMPTY.test(old.expected)
      : sameMeaning && old.strength !== now.strength;
  const edited =
    flipped ||
    (!same &&
      now.strength <= old.strength &&
      now.tolerance === old.tolerance &&
      /["\d]|true|false/i.test(old.expected) &&
      /["\d]|true|false/i.test(now.expected));
  return edited ? [{ line, what: "expects a different value", kind: "expectation" }] : [];
}
