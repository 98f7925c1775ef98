import { chainOf, dotted, type Link } from "./chain.js";
import { type Claim, claimOf, conditionClaims, isNeverNegative, ordered } from "./claims.js";
import type { Language } from "./language.js";
import { type Demand, demandOf, plainName } from "./matchers.js";
import type { Node } from "./node.js";

const OPENERS =
  /^(expect|Expect|Ω|expectTypeOf|assertThat\w*|assert_that|That|that|soft|poll|verify|should|_|is_expected)$/;
const SUFFIXES = /^(should(_not)?$|Should|must_|wont_)/;
const ASSERTS = /^(debug_|prop_)?(assert(?!ion\w*Error)|refute)/i;
const HELPERS =
  /^_?(assert|expect|check|verify|ensure|require|must)([A-Z_]|$)|^(Assert|Check|Verify|Ensure)[A-Z]|^eq(nice)?$/;
const NEGATIONS = /^(not|notto|tonot|shouldnot|never)$/;
/** Their argument is the real matcher, as in `.to eq(3)` and `assertThat(x, is(3))`. */
const CARRIERS = /^(to|notto|tonot|should|shouldnot|is|not)$/;
const FILLERS =
  /^(to|be|been|is|that|which|and|has|have|with|at|of|same|deep|resolves|rejects|as|does|should|eventually)$/;
/** They narrow down the matcher before them, as in `change { size }.by(1)`. */
const REFINEMENTS =
  /^(by(_at_least|_at_most)?|from|to|exactly|(has|[wW]ith)_?([mM]essage|Cause|ParameterName|InnerException)\w*)$/;
const HTTP_METHODS = /^(get|post|put|patch|delete|del|head|options)$/;
const RUNNER_CONTROLS = /^(end|async|timeout|comment|teardown|New)$/;
const RUNNER_HANDLES = /^(t|b|tb|c|s \. T|suite \. T)$/;

/** The claims that a call makes, in any of the usual styles. Empty when it is no assertion. */
export function callClaims(node: Node, chain: Link[], language: Language): Claim[] {
  const opener = chain.findIndex(({ name, args }) => OPENERS.test(name) && (args || name === "is_expected"));
  const opened = chain[opener];
  if (opened && (opener === 0 || /^(assert|expect|chai|t$|g$|mockito|truth)/i.test(chain[0]?.name ?? ""))) {
    const [subject, ...rest] = opened.args ?? [];
    // Jest's matchers do nothing until they are called.
    const last = chain.at(-1);
    if (last?.args === undefined && /^to[A-Z]/.test(last?.name ?? "") && isStatement(node)) return [];
    if (opener < chain.length - 1) return fluentClaims(node, subject, chain.slice(opener + 1), language);
    // JUnit's Hamcrest puts a message first; NUnit and PyHamcrest put it last.
    const at = opened.name === "assertThat" ? rest.length - 1 : 0;
    const matcher = /that$/i.test(opened.name) && rest[at];
    if (matcher && !/^(string|closure)$/.test(matcher.inner.role ?? ""))
      return fluentClaims(node, rest[at - 1] ?? subject, chainOf(matcher, language), language);
    // Without a matcher, `expect(x)` checks nothing.
    if (rest.length === 0 && (/^expect$/i.test(opened.name) || (opened.name === "assertThat" && isStatement(node))))
      return [];
  }
  if (
    opener > 1 &&
    chain.some(({ name }) => /^(request|supertest|agent)$/.test(name)) &&
    chain.some(({ name }) => HTTP_METHODS.test(name))
  ) {
    return chain.flatMap(responseClaim);
  }
  const suffix = chain.findIndex(({ name }, at) => at > 0 && SUFFIXES.test(name));
  if (suffix > 0 && !/^Should(?!Be|Not|Contain|Throw|Have|Match|Start|End|Equal|$)/.test(chain[suffix]?.name ?? "")) {
    return fluentClaims(node, chain[suffix - 1]?.node, chain.slice(suffix), language);
  }
  return plainClaims(node, chain, language);
}

function fluentClaims(node: Node, subject: Node | undefined, links: Link[], language: Language): Claim[] {
  const matchers = links.flatMap((link) => unpacked(link, language));
  const negated = matchers.some(({ name }) => NEGATIONS.test(plainName(name)) || name.startsWith("wont_"));
  const claims = matchers.flatMap((link) => {
    const { name, args } = withoutComparator(link);
    const plain = plainName(name);
    if (NEGATIONS.test(plain) || (FILLERS.test(plain) && (args.length === 0 || plain === "as"))) return [];
    const demand = plain === "of" ? "equal" : demandOf(name, args.length > 0);
    const [value, extra] = args;
    if (
      subject &&
      !negated &&
      (demand === "true" || demand === "false" || (demand === "equal" && /^(true|false)$/.test(value?.code ?? "")))
    ) {
      const inner = conditionClaims(subject, demand === "true" || value?.code === "true", language);
      if (inner.some(({ strength }) => strength !== 1))
        return inner.map((claim) => (inner.length > 1 ? claim : { ...claim, node }));
    }
    const values = /closeto/i.test(name)
      ? args.slice(0, 1)
      : demand === "throws"
        ? [...typesOf(link.node), ...args]
        : args;
    const claim = claimOf(
      node,
      negated ? opposite(demand) : demand,
      subject,
      values,
      name,
      /close|approx/i.test(name) ? extra : undefined,
    );
    return /greater.*equal/i.test(name) && isNeverNegative(subject, value)
      ? [{ ...claim, strength: 0 as const }]
      : [claim];
  });
  if (claims.length === 0) return [claimOf(node, undefined, subject, [])];
  if (claims.some((claim) => claim.node !== node)) return claims;
  const best = claims.reduce((first, second) => (second.strength > first.strength ? second : first));
  const refinements = matchers.filter(refines).length;
  const values = claims.filter((claim) => claim.tolerance === undefined || claim === claims.at(-1));
  return [
    {
      ...best,
      ...(refinements > 0 && { refinements }),
      ...(negated && { negated }),
      expected: values
        .map(({ expected }) => expected)
        .join(" ")
        .trim(),
    },
  ];
}

/** Once is what a mock expects anyway. */
function refines({ name, args = [] }: Link): boolean {
  if (args.length === 0) return /^(twice|thrice)$/.test(name);
  return REFINEMENTS.test(name) && !(name === "exactly" && args[0]?.code === "1");
}

/** Gomega's `BeNumerically("~", x, tolerance)` names its comparison in a string. */
function withoutComparator({ name, args = [] }: Link): { name: string; args: Node[] } {
  if (name !== "BeNumerically") return { name, args };
  const comparator = args[0]?.value;
  return { name: comparator === "~" ? "BeCloseTo" : comparator === "==" ? "Equal" : name, args: args.slice(1) };
}

/** The `E` of C#'s `Throws<E>()`. */
function typesOf(call: Node): Node[] {
  return call.get("function")?.get("name")?.part("type_argument_list")?.children ?? [];
}

/** SuperTest's `.expect(200)` and `.expect("Header", value)`, several to a chain. */
function responseClaim({ name, args = [], node }: Link): Claim[] {
  const values = args.filter(({ code, role }) => code !== "done" && code !== "cb" && role !== "closure");
  const list = node.get("arguments");
  return name === "expect" && list && values.length > 0 ? [claimOf(list, "equal", undefined, values)] : [];
}

function unpacked(link: Link, language: Language): Link[] {
  const [first] = link.args ?? [];
  // RSpec's `be == 3` and `be > 3`.
  if (first?.type === "binary" && first.children[0]?.code === "be") {
    const name = /^===?$/.test(first.parts[1]?.type ?? "") ? "eq" : "between";
    return [
      { name: link.name, node: link.node },
      { name, args: first.children.slice(1), node: first },
    ];
  }
  const inner = first && CARRIERS.test(plainName(link.name)) ? chainOf(first, language) : [];
  const isMatcher = plainName(link.name) === "is" ? inner.length === 1 && inner[0]?.args : inner[0]?.name;
  return isMatcher
    ? [{ name: link.name, node: link.node }, ...inner.flatMap((each) => unpacked(each, language))]
    : [link];
}

function opposite(demand: Demand | undefined): Demand | undefined {
  const opposites: Partial<Record<Demand, Demand>> = {
    equal: "unequal",
    exact: "present",
    present: "exact",
    throws: "present",
    true: "false",
    false: "true",
  };
  return demand && (opposites[demand] ?? demand);
}

function plainClaims(node: Node, chain: Link[], language: Language): Claim[] {
  const { name, args: given } = chain.at(-1) ?? {};
  if (name === undefined || given === undefined) return [];
  if (/^require(_relative|_dependency)?$/.test(name) && given.length === 1 && given[0]?.role === "string") return [];
  const owner = dotted(chain.slice(0, -1));
  if (language.asserters.test(owner) && RUNNER_CONTROLS.test(name)) return [];
  if (owner === "t" && name === "pass" && isWholeTest(node))
    return [{ node, strength: 0, subject: undefined, expected: "" }];
  if (name === "Verify" && given[0]?.role === "closure") return [claimOf(node, undefined, chain.at(-2)?.node, given)];
  const byOwner =
    language.asserters.test(owner) &&
    (/assert|require|should/i.test(owner) ||
      (demandOf(name, true) !== undefined && (owner === "pytest" || isStatement(node))));
  const byName = ASSERTS.test(name);
  if (
    !byName &&
    !byOwner &&
    !(HELPERS.test(name) && isStatement(node) && (/^(|self|this|util|helpers?)$/.test(owner) || /^verify/i.test(name)))
  )
    return [];
  const args = given
    .map(({ inner }) => inner)
    .filter(({ code }, at) => at > 0 || given.length < 2 || !RUNNER_HANDLES.test(code));
  if (!byName && !byOwner) return [helperClaim(node, args)];
  // A C# extension method or a Go mock's method is about its receiver.
  const receiver = /^Assert[A-Z]/.test(name) ? chain.at(-2)?.node : undefined;
  if (receiver && !/^(this|base|s|suite|testutils?|[A-Z][\w.]*)$/.test(receiver.text))
    return [claimOf(node, undefined, receiver, args)];
  // gocheck and quicktest name the matcher between its values: `c.Assert(got, Equals, want)`.
  const checker = name === "Assert" && owner === "c" ? args.splice(1, 1)[0]?.words("name").at(-1) : undefined;
  const bare = checker ?? name.replace(/^(debug_|prop_)/, "");
  const demand = /^refute/.test(name) ? opposite(demandOf(bare, true)) : demandOf(bare, true);
  // JUnit 4 puts its message first.
  const arity = demand === "equal" || demand === "unequal" ? 2 : 1;
  if (
    language.expectedFirst &&
    args.length > arity &&
    args[0]?.role === "string" &&
    args.at(-1)?.role !== "string" &&
    demand !== "part"
  )
    args.shift();
  const [first, second, third] = args;

  // testify is handed the error itself.
  if (first && /^Error(Is)?f?$/.test(name))
    return [
      second && name.includes("Is") ? claimOf(node, "equal", first, [second]) : claimOf(node, "throws", first, []),
    ];
  if (demand === undefined) return [helperClaim(node, args)];
  if (demand === "throws") {
    // In `assertRaises(Error, function, argument)`, the arguments belong to the function.
    const at = args.findIndex(
      ({ role, type }, index) =>
        role === "closure" || (index > 0 && /^(assertR|r)aises$/.test(name) && type !== "keyword_argument"),
    );
    const types = typesOf(node);
    // After `Throws<E>(action)` comes only a message for the reader.
    const details = at > 0 ? args.slice(0, at) : types.length > 0 ? [] : args.slice(at + 1);
    return [claimOf(node, demand, args[at], [...types, ...details])];
  }
  if (/^assert_(called|awaited|not_called|has_calls|any_call)/.test(name))
    return [claimOf(node, demand, chain.at(-2)?.node, args, name)];
  if (first === undefined) return [helperClaim(node, args)];
  if (demand === "true" || demand === "false") {
    const claims = conditionClaims(first, demand === "true", language);
    return claims.length > 1 ? claims : claims.map((claim) => ({ ...claim, node }));
  }
  if (second === undefined || demand === "exact" || demand === "present") {
    return [
      demand === "exact" && /^err(or)?\d*$/.test(first.code)
        ? claimOf(node, "present", first, [])
        : claimOf(node, demand, first, [], name),
    ];
  }
  return [claimOf(node, demand, ...ordered(first, second, language.expectedFirst && !checker), name, third)];
}

/** After other code, `t.pass()` says that it did not throw; in a callback, that it was called. */
function isWholeTest(call: Node): boolean {
  const closure = call.above(({ role }) => role === "closure");
  return (
    closure?.get("body")?.code === call.code &&
    closure.parent?.children[0]?.role === "string" &&
    closure.tokens.slice(0, 2).includes("t")
  );
}

export function helperClaim(node: Node, args: Node[]): Claim {
  const constants = args.filter((arg) => arg.words("name").length === 0);
  return claimOf(
    node,
    undefined,
    args.find((arg) => !constants.includes(arg)),
    constants,
  );
}

export function isStatement({ parent, field }: Node): boolean {
  // `ready && check()` is a branch.
  if (parent?.role === "wrapper" || (field === "right" && parent?.parts[1]?.type === "&&"))
    return parent.type === "expression_statement" || isStatement(parent);
  return parent?.role === "block" || parent?.type === "token_tree" || field === "body";
}
