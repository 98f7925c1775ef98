import { memoize } from "../model/memoize.js";

/** What an assertion's name asks for. */
export type Demand = "equal" | "exact" | "part" | "present" | "true" | "false" | "throws" | "unequal";

const PREFIX = /^(assert|refute|expect|should|must|wont|to|is|are|be(?!tween|low)|has|have(been)?|does|a(?=n?$))+/;

/** They start as a framework's matcher does, and go on as none of them does. */
const PROJECT_NAME =
  /^raise(?!s|error|exception)\w+error$|^not(?!.*(equal|equivalent|instance|called|contain|throw|match|within|null|empty|same)).{20}/;

/** In order, on names in lower case without their prefix. */
const DEMANDS: readonly (readonly [RegExp, Demand])[] = [
  [/^(ok|true|truthy|that|)$/, "true"],
  [/^(false|falsy|falsey|notok)$/, "false"],
  [
    /^(no|not)(error|throws?|raise|reject|panics?|null|nil|none|exception)|^(defined|exists?|present|nothingraised|iferror|succeed)$/,
    "present",
  ],
  [/snapshot/, "equal"],
  [/^(throw|raise|reject|panic|warn|error$|errors$|thrownby|exception)/, "throws"],
  [/^(not(?!if)|ne$|neq$)/, "unequal"],
  [/^(null|nil|none|undefined|empty|zero|nan)$/, "exact"],
  [
    /^(containsexactly|calledwith|calledonce|lastcalledwith|calledtimes|callcount|matcharray|containexactly|elementsmatch)/,
    "equal",
  ],
  [
    /equal(s|to|values|typeof|error)?$|^(by|eq|eql|eqq|same|strictsame|text|url|title|sameas|sameinstanceas|equivalent|equivalentto|jsoneq)$/,
    "equal",
  ],
  [/closeto|^in(delta|epsilon)|approx|allclose|^within$/, "equal"],
  [
    /contain|include|match|regex|^in$|greater|less|above|below|least|most|between|range|startswith|endswith|startwith|endwith|prefix|suffix|instance|kindof|type|length|^len$|size|count|property|key|called|subset|^(change|like|visible|attached|numerically)$|^[gl]te?$|^an?$/,
    "part",
  ],
];

export function plainName(name: string): string {
  return name.toLowerCase().replace(/[_?!]/g, "");
}

/** Undefined for a name that no known framework uses. */
export function demandOf(name: string, hasExpected: boolean): Demand | undefined {
  const demand = demandByName(name);
  return demand === "is" ? (hasExpected ? "equal" : undefined) : demand;
}

const demandByName = memoize((name: string): Demand | "is" | undefined => {
  const plain = plainName(name);
  const core = plain.replace(PREFIX, "");
  if (/(greater|less)(than)?(or)?equal/.test(core)) return "part";
  // `toBe(x)`, `assertIs(a, b)` and `Should().Be(x)` are all prefix.
  if (core === "" && /(be|is)$/.test(plain)) return "is";
  if (core === "" && /(^|be)an?$/.test(plain)) return "part";
  if (PROJECT_NAME.test(core)) return undefined;
  if (/^not?./.test(core) && demandByName(core.replace(/^not?/, "")) === "part") return "part";
  return DEMANDS.find(([pattern]) => pattern.test(core))?.[1];
});

const TOLERANCE_NAME =
  /^(rel|abs|rtol|atol|rel_tol|abs_tol|delta|epsilon|max_relative|tolerance|(be_|is)?within|offset)$/i;
const DIGITS_NAME = /^(places|decimal|precision)$/;

export function numberOf(token = ""): number | undefined {
  const value = /^\.?\d/.test(token) ? Number(token.replace(/_|(f32|f64|[fdm])$/gi, "")) : Number.NaN;
  return Number.isNaN(value) ? undefined : value;
}

/** How far off a comparison may be, from its tokens and from the argument that follows the two compared. */
export function toleranceOf(matcher: string, tokens: readonly string[], extra: string | undefined): number | undefined {
  if (
    extra === undefined &&
    !/close|almost/i.test(matcher) &&
    !tokens.some((token) => token === "approx" || numberOf(token) !== undefined)
  )
    return undefined;
  const digits = (places: number): number => 10 ** -places / 2;
  const named = tokens.flatMap((token, at) => {
    const assigned = /^[=:]$/.test(tokens[at + 1] ?? "");
    const value = numberOf(tokens[at + (assigned ? 2 : 1)]);
    if (value === undefined || !(assigned || /within|offset/i.test(token))) return [];
    return TOLERANCE_NAME.test(token) ? [value] : DIGITS_NAME.test(token) ? [digits(value)] : [];
  });
  const approximate =
    /close|almost|approx|delta|epsilon|within|relative|absdiff/i.test(matcher) || tokens.includes("approx");
  if (named.length > 0 && (approximate || tokens.some((token) => /^(within|precision|tolerance)$/i.test(token)))) {
    return named.reduce((sum, value) => sum + value);
  }
  const value = numberOf(extra);
  if (matcher === "toBeCloseTo") return digits(value ?? 2);
  if (/almost/i.test(matcher)) return digits(value ?? 7);
  if (value !== undefined) return matcher === "Equal" && /^\d+$/.test(extra ?? "") ? digits(value) : value;
  return approximate ? 1e-6 : undefined;
}
