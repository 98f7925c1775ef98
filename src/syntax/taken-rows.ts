import { memoizeWeakly } from "../model/memoize.js";
import { isStatement } from "./assertions.js";
import type { Node, Source } from "./node.js";

const TAKES =
  /^(pop(item|left|_\w+)?|shift|splice|remove(_?(at|all|if|range|first|last))?|swap_remove|delete(_at|_if)?|discard|clear|truncate|drain|retain(All)?|split_off|keep_if|(reject|select|filter|slice)!)$/i;
/** Assignments that leave a list shorter, with `@` for its name. */
const SHORTENS = /^@ (\. length (-?=|--)|-= |(\S+ )?: (\S+ )?=|= (append @ (\S+ )?:|slices \. Delete\w* @))/;
const SHORTENING_START = new Set<string | undefined>([".", "=", "-=", ":"]);
const DELETES = /^del(ete)?$/;
const WINDOW = 8;
const MOST_TAKINGS = 8;

/** Where each name stands at the start of code that takes rows out of it. */
const takingsIn = memoizeWeakly(({ tokens }: Source): Map<string, number[]> => {
  const places = new Map<string, number[]>();
  tokens.forEach((name, at) => {
    const before = tokens[at - 1];
    if (before === "." || !(DELETES.test(before ?? "") || callsTaker(tokens, at) || isShortened(tokens, at))) return;
    const known = places.get(name);
    if (known) known.push(at);
    else places.set(name, [at]);
  });
  return places;
});

function callsTaker(tokens: readonly string[], at: number): boolean {
  return tokens[at + 1] === "." && TAKES.test(tokens[at + 2] ?? "");
}

function isShortened(tokens: readonly string[], at: number): boolean {
  if (!SHORTENING_START.has(tokens[at + 1]) && tokens[at + 2] !== ":") return false;
  const code = tokens.slice(at, at + WINDOW).map((token) => (token === tokens[at] ? "@" : token));
  return SHORTENS.test(code.join(" "));
}

/** The statements that take rows out of a named list before a loop over it ends: `rows.pop()`, `del rows[1]`. */
export function takingsFrom(name: Node, loop: Node): Node[] {
  const places = takingsIn(name.source).get(name.code) ?? [];
  return places
    .filter((at) => at < loop.endToken)
    .slice(-MOST_TAKINGS)
    .flatMap((at) => {
      const statement = statementAt(at, loop);
      return statement && takes(statement, at) && !isShadowed(statement, name) ? [statement] : [];
    });
}

/** The innermost statement that holds a token of this node's file. */
function statementAt(token: number, near: Node): Node | undefined {
  const holds = ({ firstToken, endToken }: Node): boolean => firstToken <= token && token < endToken;
  let node = holds(near) ? near : near.above(holds);
  for (let inner = node; inner; inner = inner.children.find(holds)) node = inner;
  return node?.above((outer) => isStatement(outer) || outer.parent?.parent === undefined);
}

function takes({ source: { tokens }, firstToken, endToken }: Node, at: number): boolean {
  const lead = tokens.slice(firstToken, at);
  // A slice is assigned an empty list, whose brackets are no tokens.
  if (lead.length === 0)
    return tokens[at + 1] === "." || /^-?=$/.test(tokens[at + 1] ?? "") || tokens[endToken - 1] === "=";
  if (DELETES.test(lead.join(" "))) return true;
  // A row that is handed on, or kept under a name that is used, may be checked by itself.
  const kept = callsTaker(tokens, at) && lead.at(-1) === "=" ? lead.at(-2) : undefined;
  return kept === "_" || (kept !== undefined && !tokens.includes(kept, endToken));
}

/** It stands in another function, which has a variable of its own by that name. */
function isShadowed(statement: Node, name: Node): boolean {
  const scope = statement.above(({ role }) => role === "function" || role === "closure");
  if (scope === undefined || name.above((outer) => outer === scope)) return false;
  return scope.source.tokens.indexOf(name.code, scope.firstToken) < statement.firstToken;
}
