import type { Forge, IssueRef } from "../model/forge.js";

/** Templates keep examples such as "Fixes #123" in comments and code, where GitHub does not link them either. */
const NOT_PROSE = /<!--[\s\S]*?(?:-->|$)|(?<=^|\n) {0,3}(```|~~~)[\s\S]*?(?:\n {0,3}\1|$)|`[^`\n]*`/g;
const REPOSITORY = String.raw`[\w-]{1,100}/(?!\.\.?[#/])[\w.-]{1,100}`;
const CLOSING = new RegExp(
  String.raw`(?<![a-z\d])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+` +
    String.raw`(?:(${REPOSITORY})?#|GH-|(https?://[^\s/]+)/(${REPOSITORY})/issues/)([1-9]\d{0,9})(?![a-z\d])`,
  "gi",
);

/** Owners and repositories have no case. */
export function sameIssue(first: IssueRef, second: IssueRef): boolean {
  return first.toLowerCase() === second.toLowerCase();
}

export function distinctIssues(issues: readonly IssueRef[]): IssueRef[] {
  return [...new Map(issues.map((issue) => [issue.toLowerCase(), issue])).values()];
}

/** The issues that a pull request's body closes by keyword. */
export function closedByBody(body: string, home: Pick<Forge, "repository" | "serverUrl">): IssueRef[] {
  const here = new URL(home.serverUrl).host;
  const issues = [...body.replace(NOT_PROSE, "\n").matchAll(CLOSING)].flatMap(([, named, origin, linked, number]) =>
    origin !== undefined && origin.replace(/^.*\/(www\.)?/, "").toLowerCase() !== here
      ? []
      : `${named ?? linked ?? home.repository}#${number}`,
  );
  return distinctIssues(issues);
}
