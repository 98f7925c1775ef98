import { chainOf } from "./chain.js";
import type { Language, Mock } from "./language.js";
import type { Node } from "./node.js";

/** An assertion's subject. */
export interface Examined {
  assertion: Node;
  subject: Node;
  expected: string;
  /** What set the name that the subject starts with. */
  setter: Setter | undefined;
}

export interface Setter {
  value: Node;
  /** What set the name that the value starts with. */
  earlier: Setter | undefined;
}

/** Where the value that an assertion examines comes from. */
export interface Origin {
  /** The call that gave it and, past fields and getters, the calls that gave its owners. Nearest first. */
  calls: Mock[];
  /** Whether the subject is that first call itself, not a variable or a part of its result. */
  direct: boolean;
  /** The test spells the value out, so that no code of the product had a part in it. */
  planted: boolean;
}

const PART_OF =
  /^(subscript|array_access|element_reference|(subscript|index|element_access|try|reference|unary)_expression)$/;
const SPELT_OUT = /^(object|hash|composite_literal|(struct|tuple|anonymous_object_creation)_expression)$/;
const CONSTRUCTED = /^(new|(implicit_)?(object|array)_creation)_expression$/;
const CONTAINERS = /^(dict|SimpleNamespace|(Magic)?Mock|(instance_)?double|new|of|asList|vec|Ok|Some)$/;
const LITERAL = /"[^"]*"|\b(\d[\w.]*|true|false)\b/gi;
const ABOUT_CALLS = /called|call_|^calls$|received?$|^verify/i;
const MOST_HOPS = 3;
const MOST_TOKENS = 300;

const isScope = ({ role }: Node): boolean => /^(block|closure|branch|function)$/.test(role ?? "");
export const firstTokenOf = ({ source, firstToken }: Node): string => source.tokens[firstToken] ?? "";

/** Notes each name that a binding sets, also by taking a result apart. */
export function noteSetters({ children }: Node, setters: Map<string, Setter>): void {
  const [target, whole] = [children.find(({ type }) => type !== "mutable_specifier"), children.at(-1)];
  if (!target || !whole || target === whole || target.inner.link || PART_OF.test(target.inner.type)) return;
  const values = whole.type === "expression_list" && whole.children.length > 1 ? whole.children : [];
  for (const [at, name] of target.words("name").entries()) {
    const value = values[at] ?? whole;
    setters.set(name, { value, earlier: setters.get(firstTokenOf(value)) });
  }
}

/** In the order of the assertions. `setters` has every variable of the body. */
export function originsOf(
  examined: readonly Examined[],
  setters: ReadonlyMap<string, Setter>,
  language: Language,
): Origin[] {
  const untouched = new Map<Setter, boolean>();
  const paths = new Map<Setter, Path>();
  return examined.map(({ assertion, subject, expected, setter }) => {
    let path = pathOf(subject, language);
    const direct = path.calls.length > 0 && !path.throughField;
    for (let [next, hops] = [setter, 0]; next && hops < MOST_HOPS; [next, hops] = [next.earlier, hops + 1]) {
      if (path.closed || path.root.size !== 1) break;
      if (!untouched.has(next)) untouched.set(next, isUntouched(next.value, path.root));
      const earlier = paths.get(next) ?? pathOf(next.value, language);
      paths.set(next, earlier);
      // Code that was handed the value may have changed its parts, but the whole is still what the call returned.
      if (!untouched.get(next)) {
        const whole = !path.throughField && path.calls.length === 0;
        return { calls: whole ? earlier.calls : path.calls, direct, planted: false };
      }
      path = {
        ...earlier,
        calls: [...path.calls, ...earlier.calls],
        throughField: path.throughField || earlier.throughField,
      };
    }
    // A mock's record of its calls tells what the product did.
    const partial = path.throughField || path.calls.length > 1;
    if (partial && assertion.size < MOST_TOKENS && assertion.words("name").some((name) => ABOUT_CALLS.test(name)))
      return { calls: direct ? path.calls.slice(0, 1) : [], direct, planted: false };
    // A literal that is set in a callback or a branch tells that the product ran it.
    const planted =
      isPlanted(path, expected) &&
      (path.root.above(isScope)?.endToken ?? 0) >= subject.endToken &&
      !path.root.tokens.some((token, at, all) => setters.has(token) && !/^[:=]$/.test(all[at + 1] ?? ""));
    return { calls: path.calls, direct, planted };
  });
}

interface Path {
  calls: Mock[];
  /** The name or value that the rest is looked up on. */
  root: Node;
  /** It ends at a call with arguments, whose result is more than a part of its owner. */
  closed: boolean;
  throughField: boolean;
}

/** Reads `a.b(c).d[0]` from its end. */
function pathOf(expression: Node, language: Language): Path {
  const path: Path = { calls: [], root: expression.inner, closed: false, throughField: false };
  for (;;) {
    const links = path.root.type === "group" ? linksInMacro(path.root) : chainOf(path.root, language);
    for (let at = links.length - 1; at >= 0; at--) {
      const { name, args, node } = links[at] as (typeof links)[number];
      path.root = node;
      if (args === undefined) {
        path.throughField ||= at > 0 && path.calls.length === 0;
        continue;
      }
      const owner = links[at - 1];
      // Ruby's `Shop::Clock` is not `Clock`, and what Java or C# constructs is no mock.
      const isSpeltOut = /^(scope_resolution|object_creation_expression)$/.test(owner?.node.type ?? "");
      path.calls.push({ name, owner: isSpeltOut ? owner?.node.code : owner?.name });
      const isGetter = at > 0 && (args.length === 0 ? name !== "new" : /^(get|fetch|dig|expect)$/.test(name));
      if (!isGetter) return { ...path, closed: true };
    }
    const whole = PART_OF.test(path.root.type) ? path.root.children[0] : undefined;
    if (whole === undefined) return path;
    path.root = whole.inner;
    path.throughField ||= path.calls.length === 0;
  }
}

/** Rust leaves a macro's argument as bare tokens. */
function linksInMacro(group: Node): { name: string; args?: Node[]; node: Node }[] {
  const { parts } = group;
  const links = parts.flatMap((node, at) => {
    const next = parts[at + 1];
    const args = next?.type === "token_tree" && next.text.startsWith("(") ? next.children : undefined;
    return node.type === "identifier" ? [{ name: node.text, args, node }] : [];
  });
  return links.length > 0 ? links : [{ name: "", node: group }];
}

/** Whether nothing names a variable between its value and this use of it. */
function isUntouched(value: Node, use: Node): boolean {
  return (
    use.firstToken - value.endToken < MOST_TOKENS &&
    value.source.tokens.indexOf(use.code, value.endToken) === use.firstToken
  );
}

function isPlanted({ root, calls, closed }: Path, expected: string): boolean {
  const plain = /^(list|string|literal)$/.test(root.role ?? "") || SPELT_OUT.test(root.type);
  const made = closed ? CONTAINERS.test(calls.at(-1)?.name ?? "") : CONSTRUCTED.test(root.type);
  if ((!plain && !made) || root.size > MOST_TOKENS) return false;
  if (root.children.some((part) => part.find(({ link }) => link?.args !== undefined))) return false;
  const held = new Set(root.words("literal").join(" ").match(LITERAL));
  // Compared with a variable, the literal may be the expected side.
  return expected.match(LITERAL)?.every((value) => held.has(value)) ?? false;
}
