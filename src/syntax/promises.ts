import type { Link } from "./chain.js";
import type { Node } from "./node.js";
import { firstTokenOf, type Setter } from "./origins.js";

const ASYNC =
  /^(rejects|resolves|doesNotReject|eventually|(isR|r)ejected(With)?|(isF|f)ulfilled|(notT|t)hrowsAsync|poll|toPass|to(Have|Contain)Text|toHave(URL|Title|Count|Screenshot)|toBeHidden)$/;
/** Playwright waits for these, and jest-dom has many of the same name that do not. */
const ABOUT_ELEMENTS =
  /^to(Be(Attached|Checked|Disabled|Editable|Empty|Enabled|Focused|InViewport|Visible)|Have(Accessible\w+|Attribute|Class|CSS|Id|JSProperty|Role|Values?)|ContainClass|MatchAriaSnapshot)$/;
const BROWSER = /^(page|frame|locator|\w+(Page|Locator))$/;
const DEFERS = /^(then|catch|finally|waitFor|waitUntil)$/;
const TELLS_RUNNER = /^(done|cb|callback|end|resolve)$/;
const MOST_TOKENS = 2000;
const MOST_HOPS = 3;

/** Whether a JavaScript assertion gives a promise. */
export function isAsync(chain: Link[], setters: ReadonlyMap<string, Setter>): boolean {
  const [first, last] = [chain[0], chain.at(-1)];
  // tap waits for its own assertions, and Chai's `notify` hands the result to a callback.
  if ((chain.length === 2 && first?.name === "t" && !last?.name.endsWith("Async")) || last?.name === "notify")
    return false;
  // SuperTest sends nothing until it is awaited or given a callback.
  if (last?.name === "expect")
    return !last.args?.some(({ code, role }) => role === "closure" || /^(done|cb)$/.test(code));
  if (chain.some(({ name }) => ASYNC.test(name))) return true;
  const subject = ABOUT_ELEMENTS.test(last?.name ?? "") ? chain.find(({ args }) => args)?.args?.[0] : undefined;
  return subject !== undefined && isLocator(subject, setters.get(firstTokenOf(subject)));
}

function isLocator(value: Node, setter: Setter | undefined, hops = 0): boolean {
  if (BROWSER.test(firstTokenOf(value)) || (value.size < MOST_TOKENS && value.tokens.includes("locator"))) return true;
  return setter !== undefined && hops < MOST_HOPS && isLocator(setter.value, setter.earlier, hops + 1);
}

/** The whole of `load().then(callback).finally(close)` or `waitFor(callback)`. */
export function promiseOf(callback: Node): Node | undefined {
  let call = callback.parent?.type === "arguments" ? callback.parent.parent : undefined;
  const callee = call?.get("function");
  if (!call || !callee || !DEFERS.test(callee.source.tokens[callee.endToken - 1] ?? "")) return undefined;
  while (call.parent?.link && call.field === call.parent.link.on) call = call.parent;
  return tellsRunner(call) ? undefined : call;
}

/** Whether code may end its test through a callback, so that its promise need not be awaited. */
export function tellsRunner({ size, tokens }: Node): boolean {
  return size > MOST_TOKENS || tokens.some((token) => TELLS_RUNNER.test(token));
}
