import { digest } from "../model/digest.js";
import type { AssertionFacts, CallCountFacts, SkipFacts } from "../model/syntax.js";
import { callClaims, helperClaim, isStatement } from "./assertions.js";
import { armOf, holdsIn } from "./branches.js";
import { callCountOf } from "./call-counts.js";
import { chainOf, dotted, type Link } from "./chain.js";
import { type Claim, conditionClaims, constantOf } from "./claims.js";
import { conditionOf, denialOf, type Flags, type Guard, noteFlag } from "./conditions.js";
import { type Effect, effectOf, type Language, type Mock } from "./language.js";
import type { Node } from "./node.js";
import { type Examined, firstTokenOf, noteSetters, type Setter } from "./origins.js";
import { asidesIn, remarksOf, sentencesIn } from "./remarks.js";
import { isSelfEvident } from "./self-evident.js";
import { isStateful } from "./stateful.js";
import { bindingOf, handlersOf, isFollowed, isIdle, swallowsAssertions } from "./statements.js";
import { isUncalled, waitingFor } from "./unheard.js";
import { lastVersionOf } from "./versions.js";

/** What the statements of a test or a helper do. */
export interface Body {
  assertions: AssertionFacts[];
  callCounts: CallCountFacts[];
  remarks: string[];
  skip?: SkipFacts;
  /** What its loops run over. */
  iterated: Node[];
  bindings: Map<string, Node>;
  mocks: Mock[];
  examined: Examined[];
  setters: Map<string, Setter>;
}

/** How a statement is reached. */
interface Flow {
  inert?: AssertionFacts["inert"];
  conditional?: boolean;
  /** The innermost condition, and whether it holds here. */
  guard?: Guard;
  inClosure?: boolean;
}

const ITERATORS = /^(forEach|each|each_pair|each_with_index|for_each)$/;
const RUNS_WHEN_TRUE = /^assum(?!eFalse)|Not$|unless$|^That$/i;
const MOCK_MAKERS = /^((vi|jest|mock)\.fn|sinon\.(stub|fake)|((mock|mocker)\.)?(Magic|Async)?Mock)(\.|$)/;

const OWN_PROCESS = /^(re_?exec\w*|fork|Args|argv|execPath|executable|current_exe|__filename|__file__)$/i;

const CAUSES: Partial<Record<Effect, SkipFacts["cause"]>> = {
  skip: "marker",
  "skip-if": "marker",
  xfail: "expected-failure",
  "xfail-if": "expected-failure",
  misnamed: "name",
  hidden: "hidden",
};

export function skipOf(effect: Effect, line: number): SkipFacts | undefined {
  const cause = CAUSES[effect];
  return cause && { cause, conditional: effect.endsWith("-if"), line };
}

/** An outright skip outranks a conditional one. */
export function firmest(skips: readonly (SkipFacts | undefined)[]): SkipFacts | undefined {
  return skips.find((skip) => skip?.conditional === false) ?? skips.find((skip) => skip !== undefined);
}

/** What the rest of its file tells about a body. */
export interface Surroundings {
  /** Tests of their own, which are left out of the body around them. */
  nested?: ReadonlySet<Node>;
  /** Functions that assert, so that a call of one is an assertion. */
  helpers?: ReadonlySet<string>;
}

/** Reads a body in one walk. */
export function readBody(body: Node | undefined, language: Language, { nested, helpers }: Surroundings = {}): Body {
  const found: Body = {
    assertions: [],
    callCounts: [],
    remarks: [],
    iterated: [],
    bindings: new Map(),
    mocks: [],
    examined: [],
    setters: new Map(),
  };
  const exits: { skip: SkipFacts; assertionsBefore: number }[] = [];
  const guards = new Set<Node>();
  const flags: Flags = new Map();

  const record = (claims: Claim[], { inert, conditional, inClosure }: Flow, promise?: Node): void => {
    for (const { node, subject, strength, ...rest } of claims) {
      if (subject)
        found.examined.push({
          assertion: node,
          subject,
          expected: rest.expected,
          setter: found.setters.get(firstTokenOf(subject)),
        });
      const planted = subject && isSelfEvident(node, subject, rest.expected, found.bindings, body);
      const why = inert ?? (strength === 0 || planted ? "tautology" : undefined);
      const facts = { line: node.line, hash: digest(node.tokens, 12), subject: subject?.code ?? "", ...rest };
      const arm = conditional ? armOf(node, body) : undefined;
      if (arm) Object.assign(facts, { arm });
      const lastVersion = lastVersionOf(node);
      if (lastVersion) Object.assign(facts, { lastVersion });
      if (isStateful(node, language.callsBare)) Object.assign(facts, { stateful: true });
      if (promise || inClosure) Object.assign(facts, waitingFor(node, promise, body, language));
      found.assertions.push(why ? { ...facts, strength: 0, inert: why } : { ...facts, strength });
    }
  };

  /** `if (wrong) fail()` asserts that the condition is false. */
  const fail = (node: Node, flow: Flow): void => {
    const { guard } = flow;
    found.remarks.push(...sentencesIn(node));
    if (guard === undefined) {
      const isCaught = node.above(({ role }) => role === "block")?.parent?.role === "catch";
      record(
        [{ node, strength: 2, subject: undefined, expected: "", custom: true, ...(isCaught && { onlyRuns: true }) }],
        flow,
      );
    } else if (!guards.has(guard.condition)) {
      guards.add(guard.condition);
      record(asking(denialOf(guard), conditionClaims(guard.condition, !guard.holds, language)), flow);
    }
  };

  const call = (node: Node, chain: Link[], flow: Flow): void => {
    const unskipped = flow.inert === "skipped" ? undefined : language.skippedAssertion?.(chain);
    if (unskipped) {
      call(node, unskipped, { ...flow, inert: "skipped" });
      return;
    }
    const name = dotted(chain);
    const effect = effectOf(language.skipCalls, name);
    const skip = effect && flow.inert !== "unreachable" ? skipOf(effect, node.line) : undefined;
    if (skip) {
      const argument = chain.at(-1)?.args?.[0];
      const always = constantOf(argument) === !RUNS_WHEN_TRUE.test(chain.at(-1)?.name ?? "");
      const asks = skip.conditional || (language.skipsOnArgument?.test(name) && argument && argument.role !== "string");
      const closure = node.above(({ role }) => role === "closure");
      const reached = closure && language.isSubtest?.(closure) && !node.above(({ role }) => role === "branch");
      found.skip = firmest([
        found.skip,
        { ...skip, conditional: Boolean(((flow.conditional || flow.inClosure) && !reached) || (asks && !always)) },
      ]);
    } else if (language.failCalls.test(name)) fail(node, flow);
    else {
      const claims = asking(conditionOf(chain, flags), callClaims(node, chain, language));
      found.remarks.push(...remarksOf(chain, name, claims));
      const helper = name.replace(/^(self|this)\./, "");
      const count = callCountOf(node, name);
      if (count) found.callCounts.push(count);
      const allowsAny = count?.least === 0 && count.most === undefined;
      const promise = claims.length > 0 && language.isAsync?.(chain, found.setters) ? node : undefined;
      if (claims.length > 0) record(claims, allowsAny ? { inert: "tautology", ...flow } : flow, promise);
      else if (helpers?.has(helper) && isStatement(node))
        record([{ ...helperClaim(node, chain.at(-1)?.args ?? []), helper }], flow);
    }

    const mock = language.mockOf(chain);
    if (mock) found.mocks.push(mock);
    if (chain.length > 1 && ITERATORS.test(chain.at(-1)?.name ?? "")) found.iterated.push((chain[0] as Link).node);
  };

  const visit = (node: Node, flow: Flow, chained = false): void => {
    if (
      nested?.has(node) ||
      (node.children.length === 0 && !node.role && node.parent?.role !== "block" && node.field !== "body")
    )
      return;
    const assertionsBefore = found.assertions.length;
    let inside = language.swallows?.(node) ? { ...flow, inert: flow.inert ?? ("swallowed" as const) } : flow;
    if (language.neverRuns?.(node)) inside = { ...inside, inert: "unreachable" };
    const link = node.link;
    // Ruby calls `skip` without arguments or parentheses.
    const bare = node.type === "identifier" && (node.parent?.role === "block" || node.field === "body");
    if ((link !== undefined && !chained) || bare) call(node, chainOf(node, language), inside);
    else if (node.role === "assert" && node.children[0]) {
      found.remarks.push(...node.children.slice(1).flatMap(sentencesIn));
      if (constantOf(node.children[0]) === false) fail(node, flow);
      else record(conditionClaims(node.children[0], true, language), flow);
    } else if (
      node.role === "throw" &&
      ((flow.guard && !flow.inClosure && !isFallback(flow.guard)) || node.tokens.includes("AssertionError"))
    )
      fail(node, flow);
    else if (node.role === "closure" || node.role === "function") inside = { inert: inside.inert, inClosure: true };
    else if (node.role === "catch") inside = { ...inside, conditional: true, guard: undefined };
    else if (node.role === "binding") {
      const binding = bindingOf(node);
      if (binding) {
        bind(binding, found, language);
        noteFlag(flags, binding.name, binding.value, flow.guard);
      }
      noteSetters(node, found.setters);
    } else if (node.role === "loop") {
      const over = node.get("right") ?? node.get("value") ?? node.children[0]?.get("right");
      if (over) found.iterated.push(over);
      const never = constantOf(node.get("condition")) === false || (over?.inner.role === "list" && over.size === 0);
      inside = { ...inside, conditional: true, inert: never ? "unreachable" : inside.inert };
    } else if (
      node.role === "return" &&
      !flow.inClosure &&
      !flow.inert &&
      node.size < 4 &&
      (!flow.conditional || flow.guard) &&
      isFollowed(node, body)
    ) {
      const skip = { cause: "early-return", conditional: flow.conditional === true, line: node.line } as const;
      if (!skip.conditional || (isPlainExit(node) && !endsChild(node, flow, body, language)))
        exits.push({ skip, assertionsBefore });
    }

    const swallowed =
      (node.role === "try" || node.role === "block") &&
      handlersOf(node).some((handler) => swallowsAssertions(handler, language));
    for (const child of node.children) {
      let reached = node.role === "branch" ? branchFlow(node, child, inside) : inside;
      if (swallowed && child.role !== "catch" && !/finally|ensure/.test(child.type))
        reached = { ...reached, inert: reached.inert ?? "swallowed" };
      visit(child, reached, link !== undefined && (child.field === link.on || child.field === link.name));
      if (node.role === "block" && child.inner.role === "return" && isFollowed(child, node))
        inside = { ...inside, inert: "unreachable" };
    }
    if (inside.inClosure && found.assertions.length > assertionsBefore && body && isUncalled(node, body))
      for (const facts of found.assertions.slice(assertionsBefore)) facts.unheard = "uncalled";
  };

  if (body) {
    visit(body, {});
    found.remarks.push(...asidesIn(body, language));
  }
  // A return after an assertion has usually just reported a failure, or narrows a type.
  const early = exits.filter(
    ({ skip, assertionsBefore }) =>
      assertionsBefore < found.assertions.length && (!skip.conditional || assertionsBefore === 0),
  );
  const lastStatement = body?.children.at(-1)?.line ?? 0;
  const beforeCode = exits.filter(({ skip }) => !skip.conditional && skip.line < lastStatement);
  return { ...found, skip: firmest([found.skip, ...[...early, ...beforeCode].map(({ skip }) => skip)]) };
}

function asking(condition: string | undefined, claims: Claim[]): Claim[] {
  return condition === undefined ? claims : claims.map((claim) => ({ ...claim, condition }));
}

/** `if (known) return answer; else throw` is how a stub refuses, and reads the same without its `else`. */
function isFallback({ condition, holds }: Guard): boolean {
  const arm = holds ? undefined : condition.parent?.get("consequence");
  const only = arm?.role === "block" && arm.children.length === 1 ? arm.children[0] : arm;
  return only?.role === "return" && only.children.length > 0;
}

function branchFlow(branch: Node, child: Node, flow: Flow): Flow {
  const holds = holdsIn(branch, child);
  if (holds === undefined) return flow;
  const condition = branch.get("condition");
  const constant = constantOf(condition);
  if (constant === holds) return flow;
  return {
    ...flow,
    conditional: true,
    guard: condition && { condition, holds },
    inert: constant === undefined ? flow.inert : "unreachable",
  };
}

/** Ruby's `next` leaves a test's block, unless it stands in a loop. */
function isPlainExit(exit: Node): boolean {
  if (exit.code === "next") return !exit.above(({ role }) => role === "loop");
  return /^return( null| nil| None| True| Ok)?$/.test(exit.code);
}

/** A test that starts itself again does the child's work in a branch, and returns from it. */
function endsChild(exit: Node, { guard }: Flow, body: Node | undefined, language: Language): boolean {
  const before = exit.above(({ role }) => role === "block")?.children.slice(0, -1) ?? [];
  const works =
    guard?.condition.find(({ role }) => role === "closure") ??
    (exit.parent?.role !== "branch" && before.some((statement) => !isIdle(statement, language)));
  const rest =
    works && body ? exit.source.tokens.slice(exit.endToken, Math.min(body.endToken, exit.endToken + 200)) : [];
  return rest.some((token) => OWN_PROCESS.test(token));
}

function bind(binding: { name: string; value: Node }, found: Body, language: Language): void {
  const made = chainOf(binding.value, language);
  // Go changes a list by assigning to it, and the rows that it starts with are those spelt out before.
  const changesList =
    /^(append|slices\.Delete\w*)$/.test(dotted(made)) && made.at(-1)?.args?.[0]?.tokens[0] === binding.name;
  if (!changesList) found.bindings.set(binding.name, binding.value);
  const answers = made.some(({ args }) => args !== undefined && args.length > 0);
  if (answers && MOCK_MAKERS.test(dotted(made))) found.mocks.push({ name: binding.name, owner: "" });
}
