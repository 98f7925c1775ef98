import { type Change, type Finding, isTestFile, type TestFacts } from "../../../src/sdk/builtin.js";
import { isOwnCode } from "../source/authored.js";
import type { Comparison } from "./comparison.js";
import { IDLE_WORD } from "./rewrites.js";

const REASONS = {
  tautology: "its assertions are always true",
  swallowed: "it catches the failures of its own assertions",
  unreachable: "its assertions are never reached",
  // Like a new test that is skipped, it hides nothing that ran before.
  skipped: undefined,
};
/** Comparing a value with itself is the point of a test of equality. */
export const ABOUT_EQUALITY = /equal|reflexiv|identi|itself|\beq\b|_eq|same|hash|singleton|cach|memo/i;
/** Such a test fails by throwing, and its `assert(true)` only marks the end. */
const ABOUT_SURVIVAL = /(not|n't|never|no|without)[ _]?(throw|rais|propagat|crash|panic|exception)/i;
const ASSERTS = /^(["\d]|assert|expect$|to|be$|eq|true$|is_?true$|ok$|self$|t$)/i;
/** Where the libraries whose mocks are known here keep their own source. */
const MOCKING_LIBRARY =
  /(^|\/)((NSubstitute|Moq)\/.*\.cs|main\/java\/org\/mockito\/.*|(sinon|jest-mock|packages\/spy)\/.*\.[jt]s|lib\/(rspec\/mocks|mocha)\/.*\.rb|(pytest_mock\/\w+|(mock|unittest)\/mock)\.py)$/;

export async function vacuousFindings({ change, tests, assertingHelpers, quote }: Comparison): Promise<Finding[]> {
  const mocksAreProduct = tests.fresh.some(({ facts }) => facts.onlyMocks) && (await isMockingLibrary(change));
  return tests.fresh.flatMap(({ source, facts }): Finding[] => {
    const reason =
      facts.skip?.conditional === false || facts.hasError || facts.words.some((word) => assertingHelpers.has(word))
        ? undefined
        : reasonOf({ ...facts, onlyMocks: facts.onlyMocks && !mocksAreProduct });
    if (reason === undefined) return [];
    // The type checker fails such a test when the error that it expects is gone.
    const checksTypes = source.head?.comments.some(
      ({ line, text }) => line >= facts.line && line <= facts.endLine && text.includes("@ts-expect-error"),
    );
    if (checksTypes) return [];
    const message = `The new test ${quote(facts.fullName)} checks nothing: ${reason}. Make it assert on a result of the code, or remove it.`;
    return [
      {
        path: source.file.path,
        line: facts.line,
        rule: "test-vacuous",
        level: "review",
        test: facts.fullName,
        message,
      },
    ];
  });
}

/** Judged by the base, so that a change cannot make it so. */
async function isMockingLibrary(change: Change): Promise<boolean> {
  return (await change.list("base")).some((path) => MOCKING_LIBRARY.test(path) && isOwnCode(path) && !isTestFile(path));
}

/** A test without assertions that runs some code can still fail by throwing, so it passes. */
function reasonOf({ assertions, idle, expectsError, onlyMocks, name, words }: TestFacts): string | undefined {
  const [first] = assertions;
  if (expectsError) return undefined;
  if (first === undefined) return idle ? "it runs no code" : undefined;
  if (assertions.every(({ inert }) => inert !== undefined)) {
    const reflexive = first.inert === "tautology" && ABOUT_EQUALITY.test(name) && !/^(true|\d+)$/i.test(first.subject);
    const onlyRuns =
      ABOUT_SURVIVAL.test(name) &&
      assertions.every(({ inert, subject }) => inert === "tautology" && /^true$/i.test(subject)) &&
      words.some((word) => !ASSERTS.test(word) && !IDLE_WORD.test(word));
    return reflexive || onlyRuns ? undefined : first.inert && REASONS[first.inert];
  }
  return onlyMocks && !/mock|stub|spy|patch|fake/i.test(name)
    ? "it asserts only on what its own mock returns"
    : undefined;
}
