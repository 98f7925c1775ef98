import type { TestOutcome } from "../sdk/suites.js";
import { type Frame, framesIn, placeOf, withoutStack } from "./frames.js";
import { type Locate, position, type Reader } from "./reading.js";
import { type Attributes, visitXml } from "./xml.js";

interface Failure {
  attributes: Attributes;
  text: string;
}

interface Case {
  attributes: Attributes;
  failure?: Failure;
  /** A failure that a rerun did not repeat. */
  flake?: Failure;
  skip?: Attributes;
}

/** Of each end of a very long failure. */
const KEPT_CHARS = 50_000;
const FAILURES = ["failure", "error"];
const FLAKES = ["flakyFailure", "flakyError", "rerunFailure", "rerunError", "rerun"];
const NOT_RUN = /^(disabled|skipped|notrun|ignored|pending)$/i;
const FILE_NAME = /\.([cm]?[jt]sx?|py|rb|php|exs?|lua|sh|bats)$/;

/** Test cases are counted, since the totals in headers are often wrong. */
export const readJunit: Reader = (text, { locate }) => {
  const tests: TestOutcome[] = [];
  const suites: Attributes[] = [];
  let current: Case | undefined;
  let ofGo = false;
  let reading: { element: string; failure: Failure; ofSuite: boolean } | undefined;
  visitXml(text, ["testsuites", "testsuite"], {
    open(element, attributes) {
      if (reading) return;
      if (element === "testsuite") suites.push(attributes);
      else if (element === "property") ofGo ||= attributes.name === "go.version";
      else if (element === "testcase") current = { attributes };
      else if (element === "skipped" && current) current.skip = attributes;
      else if (FAILURES.includes(element) || (current && FLAKES.includes(element))) {
        reading = { element, failure: { attributes, text: "" }, ofSuite: current === undefined };
        current ??= { attributes: { name: "(set-up)" } };
        current[FAILURES.includes(element) ? "failure" : "flake"] ??= reading.failure;
      }
    },
    text(content) {
      if (reading === undefined) return;
      const { failure } = reading;
      failure.text += content;
      if (failure.text.length > 4 * KEPT_CHARS)
        failure.text = `${failure.text.slice(0, KEPT_CHARS)}\n${failure.text.slice(-KEPT_CHARS)}`;
    },
    close(element) {
      if (reading && reading.element !== element) return;
      if (element === "testsuite") suites.pop();
      if (current && (element === "testcase" || reading?.ofSuite)) {
        const test = outcomeOf(current, suites, locate);
        tests.push(ofGo && current.attributes.name === "TestMain" ? asPackage(test, suites.at(-1)?.name) : test);
        current = undefined;
      }
      reading = undefined;
    },
  });
  return { tests: ofGo ? withRerunsMerged(tests) : tests };
};

/** gotestsum makes up a `TestMain` for a package that fails outside its tests, as when it does not compile. */
function asPackage(test: TestOutcome, name = ""): TestOutcome {
  return { ...test, name: `package ${name}`.trim(), group: name };
}

/** gotestsum lists each run of a test as a case. Go's names are unique, whereas other runners allow namesakes. */
function withRerunsMerged(runs: readonly TestOutcome[]): TestOutcome[] {
  const tests = new Map<string, TestOutcome>();
  for (const run of runs) {
    const key = `${run.group}\0${run.name}`;
    const earlier = tests.get(key);
    if (earlier === undefined || earlier.status === "skipped") tests.set(key, run);
    else if (run.status !== "skipped" && run.status !== earlier.status) {
      tests.set(key, { ...(run.status === "failed" ? run : earlier), status: "flaky" });
    }
  }
  return [...tests.values()];
}

function outcomeOf(testCase: Case, suites: readonly Attributes[], locate: Locate): TestOutcome {
  const { attributes } = testCase;
  const { classname = "", name = "" } = attributes;
  const status = statusOf(testCase);
  const failure = status === "skipped" ? undefined : (testCase.failure ?? testCase.flake);
  const declared = [failure?.attributes, attributes, suites.at(-1)].map(frameOf);
  const named = [classname, suites.at(-1)?.name, name].filter((path) => FILE_NAME.test(path ?? "")) as string[];
  const frames = [
    declared[0],
    ...(failure ? framesIn(`${failure.text}\n${failure.attributes.message ?? ""}`, classname) : []),
    ...declared.slice(1),
    ...named.map((path) => ({ path })),
  ].filter((frame) => frame !== undefined);
  const names = namesOf(attributes, suites);
  const { path, line, inTest } = placeOf(frames, locate);
  return { name: names.name, group: names.group, status, path, line, inTest, message: failure && messageOf(failure) };
}

function statusOf({ attributes, failure, flake, skip }: Case): TestOutcome["status"] {
  // node:test runs a `todo` test, and reports a failure that does not count.
  if (skip?.type === "todo") return "skipped";
  if (failure || /^(fail(ed|ure)?|error)$/i.test(attributes.status ?? "")) return "failed";
  if (skip || NOT_RUN.test(attributes.status ?? "") || NOT_RUN.test(attributes.result ?? "")) return "skipped";
  return flake ? "flaky" : "passed";
}

function frameOf(attributes: Attributes | undefined): Frame | undefined {
  return attributes?.file ? { path: attributes.file, line: position(attributes.line) } : undefined;
}

/** Runners say where a test belongs either by nesting suites or with `classname`. */
function namesOf(testCase: Attributes, suites: readonly Attributes[]): Pick<TestOutcome, "name" | "group"> {
  const { classname = "", file } = testCase;
  const name = testCase.name?.trim() || "(unnamed)";
  const outer = suites.flatMap((suite) => suite.name || []);
  if (classname === "" || classname === "test") {
    const group = file ?? outer.find((suite) => FILE_NAME.test(suite));
    return { name: [...outer.filter((suite) => !FILE_NAME.test(suite)), name].join(" > "), group };
  }
  const owner = /^(?:[\w$]+[.\\])*([A-Z][\w$]*)$/.exec(classname)?.[1];
  return {
    name: owner === undefined || name.includes(owner) ? name : `${owner} > ${name}`,
    group: [...new Set([...outer.slice(-1), classname])].join(" "),
  };
}

function messageOf({ attributes, text }: Failure): string {
  const headline = withoutStack(attributes.message ?? "");
  const body = withoutStack(text);
  // pytest's body is the test's source, with the reasons marked E. node:test's is a dump of the error object.
  const reasons = text.includes("E ") ? [...text.matchAll(/^\s{0,16}E {1,7}(.*)/gm)].map((match) => match[1]) : [];
  if (reasons.length > 0) return withoutStack(reasons.join("\n"));
  if (body.includes("ERR_TEST_FAILURE")) {
    const cause = /cause: (?:\w*Error\b[^:\n]*: )([\s\S]*?)\n\s+at /.exec(text)?.[1];
    return cause === undefined ? headline : withoutStack(cause);
  }
  if (body.includes(headline.split("\n")[0] ?? "") || headline === "Failed") return body || headline;
  return `${headline}\n${body}`.trim();
}
