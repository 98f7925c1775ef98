import { unescape as decodePercents } from "node:querystring";
import { type Fields, isFields } from "../model/fields.js";
import { memoize } from "../model/memoize.js";
import { jsonDocuments, listOf, objectOf, textOf } from "./json.js";
import { BrokenReport, type Diagnostic, type Edit, position, type Reader } from "./reading.js";

const NOT_PROBLEMS: readonly unknown[] = ["pass", "notApplicable", "informational"];
const MAX_BASE_DEPTH = 16;

export const readSarif: Reader = (text) => ({
  diagnostics: jsonDocuments(text).flatMap((log) => {
    const { runs, version } = objectOf(log);
    if (typeof version === "string" && !version.startsWith("2.1")) throw new BrokenReport("is not SARIF 2.1");
    if (!Array.isArray(runs) || runs.length === 0) throw new BrokenReport("has no SARIF runs");
    return runs.flatMap((run) => readRun(objectOf(run)));
  }),
});

function readRun(run: Fields): Diagnostic[] {
  const invocations = listOf(run.invocations).map(objectOf);
  for (const invocation of invocations) checkInvocation(invocation);
  // SARIF keeps an empty list for "nothing found", and no list for "could not look".
  if (!Array.isArray(run.results)) throw new BrokenReport("has a run with no `results`, so the tool did not finish");
  const ruleOf = ruleFinder(run, invocations);
  const pathOf = pathFinder(run);

  return run.results.flatMap((result): Diagnostic | [] => {
    if (!isFields(result)) throw new BrokenReport("has a result that is not an object");
    if (NOT_PROBLEMS.includes(result.kind) || result.baselineState === "absent" || isSuppressed(result)) return [];
    const rule = ruleOf(result);
    const { artifactLocation, region } = objectOf(objectOf(listOf(result.locations)[0]).physicalLocation);
    const { startLine, endLine, startColumn, endColumn } = objectOf(region);
    const path = pathOf(artifactLocation ?? result.analysisTarget);
    const level = result.level ?? ((result.kind ?? "fail") === "fail" ? rule.level : "none");
    const last = position(endLine);
    const change = listOf(objectOf(listOf(result.fixes)[0]).artifactChanges).map(objectOf);
    const fixesOwnFile = change.length === 1 && pathOf(change[0]?.artifactLocation) === path;
    return {
      message: messageOf(objectOf(result.message), rule),
      path,
      line: position(startLine),
      endLine: last !== undefined && endColumn === 1 ? last - 1 : last,
      column: position(startColumn),
      level: level === "error" ? undefined : "warn",
      rule: rule.id,
      fix: fixesOwnFile ? editsOf(listOf(change[0]?.replacements), run) : undefined,
    };
  });
}

function checkInvocation(invocation: Fields): void {
  const notifications = [invocation.toolExecutionNotifications, invocation.toolConfigurationNotifications];
  const error = notifications.flatMap(listOf).find((notification) => objectOf(notification).level === "error");
  if (error === undefined && invocation.executionSuccessful !== false) return;
  const cause = textOf(objectOf(objectOf(error).message).text) ?? textOf(invocation.exitCodeDescription);
  throw new BrokenReport(`says that the tool failed${cause === undefined ? "" : `: ${cause}`}`);
}

function isSuppressed(result: Fields): boolean {
  return listOf(result.suppressions).some((suppression) => (objectOf(suppression).status ?? "accepted") === "accepted");
}

interface Rule {
  id?: string;
  level: unknown;
  descriptor: Fields;
  component: Fields;
}

function ruleFinder(run: Fields, invocations: readonly Fields[]): (result: Fields) => Rule {
  const { driver, extensions } = objectOf(run.tool);
  const byId = new Map<unknown, unknown>();
  for (const component of [...listOf(extensions), driver]) {
    for (const rule of listOf(objectOf(component).rules)) byId.set(objectOf(rule).id, rule);
  }
  const overrides = new Map<unknown, unknown>();
  for (const override of invocations.flatMap((invocation) => listOf(invocation.ruleConfigurationOverrides))) {
    const { id, index } = objectOf(objectOf(override).descriptor);
    overrides.set(at(objectOf(driver).rules, index) ?? byId.get(id), objectOf(objectOf(override).configuration).level);
  }
  return (result) => {
    const reference = objectOf(result.rule);
    const component = objectOf(at(extensions, objectOf(reference.toolComponent).index) ?? driver);
    const id = textOf(result.ruleId) ?? textOf(reference.id);
    const indexed = at(component.rules, result.ruleIndex ?? reference.index);
    const descriptor = objectOf(indexed ?? byId.get(id) ?? byId.get(id?.split("/")[0]));
    const level = overrides.get(descriptor) ?? objectOf(descriptor.defaultConfiguration).level;
    return { id: id ?? textOf(descriptor.id), level, descriptor, component };
  };
}

function messageOf(message: Fields, { descriptor, component }: Rule): string {
  const stored = (strings: unknown): string | undefined =>
    textOf(objectOf(objectOf(strings)[textOf(message.id) ?? ""]).text);
  const template =
    textOf(message.text) ??
    stored(descriptor.messageStrings) ??
    stored(component.globalMessageStrings) ??
    textOf(message.markdown) ??
    textOf(objectOf(descriptor.shortDescription).text) ??
    "The tool gave no message.";
  const values = listOf(message.arguments);
  if (values.length === 0) return template;
  return template.replace(/\{\{|\}\}|\{(\d+)\}/g, (whole, index?: string) => {
    const value = values[Number(index)];
    return index === undefined ? whole.charAt(0) : typeof value === "string" ? value : whole;
  });
}

/** An artifact's URI, joined to its chain of bases. A relative one is given as a plain path. */
function pathFinder(run: Fields): (location: unknown) => string | undefined {
  const bases = objectOf(run.originalUriBaseIds);
  const joined = ({ uri, uriBaseId }: Fields, depth: number): string => {
    const own = textOf(uri) ?? "";
    if (/^([a-z][a-z\d+.-]*:|\/)/i.test(own) || typeof uriBaseId !== "string" || depth > MAX_BASE_DEPTH) return own;
    return joined(objectOf(bases[uriBaseId]), depth + 1).replace(/[^/]$/, "$&/") + own;
  };
  const plain = memoize((uri: string) => (uri.startsWith("file:") ? uri : decodePercents(uri)));
  return (location) => {
    const own = objectOf(location);
    const artifact = own.uri === undefined ? objectOf(objectOf(at(run.artifacts, own.index)).location) : own;
    return textOf(artifact.uri) && plain(joined(artifact, 0));
  };
}

function editsOf(replacements: readonly unknown[], run: Fields): Edit[] | undefined {
  const unit = run.columnKind === "unicodeCodePoints" ? "codePoints" : undefined;
  const edits = replacements.flatMap((replacement): Edit | [] => {
    const { deletedRegion, insertedContent } = objectOf(replacement);
    const { startLine, startColumn, endLine, endColumn, charOffset, charLength } = objectOf(deletedRegion);
    if (objectOf(insertedContent).binary !== undefined) return [];
    const text = textOf(objectOf(insertedContent).text) ?? "";
    const line = position(startLine);
    if (line !== undefined) {
      const end = { line: position(endLine) ?? line, column: position(endColumn) };
      return { start: { line, column: position(startColumn) }, end, unit, text };
    }
    return typeof charOffset === "number" ? { offset: charOffset, length: position(charLength) ?? 0, text } : [];
  });
  return edits.length > 0 && edits.length === replacements.length ? edits : undefined;
}

function at(list: unknown, index: unknown): unknown {
  return typeof index === "number" ? listOf(list)[index] : undefined;
}
