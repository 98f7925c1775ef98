import { memoizeWeakly } from "../model/memoize.js";
import { isStatement } from "./assertions.js";
import type { Node, Source } from "./node.js";

const TAKES =
  /^(pop(item|left|_\w+)?|shift|splice|remove(_?(at|all|if|range|first|last))?|swap_remove|delete(_at|_if)?|discard|clear|truncate|drain|retain(All)?|split_off|keep_if|(reject|select|filter|slice)!)$/i;
/** Assignments that leave a list shorter, with `@` for its name. */
const SHORTENS = /^@ (\. length (-?=|--)|-= |(\S+ )?: (\S+ )?=$|= (append @ (\S+ )?:|slices \. Delete\w* @))/;
const WINDOW = 8;

/** Where each name stands at the start of code that takes rows out of it. */
const takingsIn = memoizeWeakly(({ tokens }: Source): Map<string, number[]> => {
  const places = new Map<string, number[]>();
  tokens.forEach((name, at) => {
    const [before, after] = [tokens[at - 1], tokens[at + 1]];
    if (before === ".") return;
    const member = after === "." ? (tokens[at + 2] ?? "") : "";
    const mayShorten =
      member === "length" || after === "-=" || after === "=" || after === ":" || tokens[at + 2] === ":";
    if (before !== "del" && before !== "delete" && !mayShorten && !(member && TAKES.test(member))) return;
    const known = places.get(name);
    if (known) known.push(at);
    else places.set(name, [at]);
  });
  return places;
});

/** The statements that take rows out of a named list before a loop over it ends: `rows.pop()`, `del rows[1]`. */
export function takingsFrom(name: Node, loop: Node): Node[] {
  const places = takingsIn(name.source).get(name.code) ?? [];
  return places
    .filter((at) => at < loop.endToken)
    .slice(-WINDOW)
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
  const name = tokens[at];
  const lead = tokens.slice(firstToken, at);
  if (/^del(ete)?$/.test(lead.join(" "))) return true;
  if (tokens[at + 1] === "." && TAKES.test(tokens[at + 2] ?? "")) {
    // A row that is handed on, or kept under a name that is used, may be checked by itself.
    const kept = lead.at(-1) === "=" ? lead.at(-2) : undefined;
    return lead.length === 0 || kept === "_" || (kept !== undefined && !tokens.includes(kept, endToken));
  }
  const code = tokens.slice(at, Math.min(endToken, at + WINDOW)).map((token) => (token === name ? "@" : token));
  return lead.length === 0 && SHORTENS.test(code.join(" "));
}

/** It stands in another function, which has a variable of its own by that name. */
function isShadowed(statement: Node, name: Node): boolean {
  const scope = statement.above(({ role }) => role === "function" || role === "closure");
  if (scope === undefined || name.above((outer) => outer === scope)) return false;
  return scope.source.tokens.indexOf(name.code, scope.firstToken) < statement.firstToken;
}
