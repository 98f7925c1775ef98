import type { Problem } from "../model/errors.js";
import { locationOf, type ReportedFinding } from "../model/finding.js";
import type { Report, Result } from "../model/report.js";
import { unownedErrors } from "./outline.js";
import { visible } from "./safe-text.js";

type Attributes = Record<string, string | number | undefined>;

interface Case {
  kind: "passed" | "failure" | "error" | "skipped";
  xml: string;
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
/** The report may be printed in a CI log. */
const LOG_COMMAND = /(?<=#)#(?=(vso)?\[)|:(?=:)(?<=^[^\S\n]*:)/gm;

/** One test case for each validator, and one for each error that belongs to none. */
export function renderJunit(report: Report): string {
  const cases = [...report.results.map(resultCase), ...unownedErrors(report).map(errorCase)];
  const total = (wanted: Case["kind"]): number => cases.filter(({ kind }) => kind === wanted).length;
  const totals = { name: "steergate", tests: cases.length, failures: total("failure"), errors: total("error") };
  const suite = element(
    "testsuite",
    { ...totals, skipped: total("skipped") },
    `\n${cases.map(({ xml }) => `${xml}\n`).join("")}`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", totals, `\n${suite}\n`)}\n`;
}

function resultCase({ id, status, summary, details, findings, durationMs, skipReason, problem }: Result): Case {
  const first = findings.find(({ path, level }) => path !== undefined && level !== "warn");
  const attributes = {
    classname: "steergate",
    name: id,
    time: durationMs / 1000,
    file: first?.path,
    line: first?.line,
  };
  const body = escaped([summary, ...findings.map(lineOf), details, problem?.fix].filter(Boolean).join("\n"));
  const testCase = (kind: Case["kind"], content: string): Case => ({
    kind,
    xml: element("testcase", attributes, content),
  });
  if (status === "skipped") return testCase("skipped", element("skipped", { message: skipReason ?? summary }));
  if (status === "pass" || status === "warn") return testCase("passed", element("system-out", {}, body));
  const kind = status === "error" ? "error" : "failure";
  return testCase(kind, element(kind, { message: summary, type: problem?.code ?? status }, body));
}

function errorCase({ code, message, fix }: Problem): Case {
  const error = element("error", { message, type: code }, escaped(`${message}\n${fix}`));
  return { kind: "error", xml: element("testcase", { classname: "steergate", name: code }, error) };
}

function lineOf(finding: ReportedFinding): string {
  return [locationOf(finding), finding.level, finding.message].filter(Boolean).join(": ");
}

function element(name: string, attributes: Attributes, content = ""): string {
  const pairs = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : ` ${key}="${escaped(String(value)).replaceAll("\n", "&#10;")}"`,
  );
  return `<${name}${pairs.join("")}>${content}</${name}>`;
}

/** XML has no way to write control characters, lone surrogates or the last two code points of a plane. */
function escaped(text: string): string {
  return visible(text)
    .replace(/[&<>"\p{Cs}\uFFFE\uFFFF]/gu, (character) => ENTITIES[character] ?? "\uFFFD")
    .replace(LOG_COMMAND, (character) => `&#${character.charCodeAt(0)};`);
}
