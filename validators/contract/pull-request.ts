import * as z from "zod/mini";
import {
  count,
  defineValidator,
  described,
  type Finding,
  resultOf,
  splitLines,
  withinTime,
} from "../../src/sdk/builtin.js";
import { expression, regexOf, text } from "../shared/documents/options.js";

const HEADING = /^ {0,3}(#{1,6})\s+(.*)$/;

export default defineValidator({
  id: "contract:pull-request",
  description: "The pull request has the title, description and linked issue that the project asks for",
  options: z.strictObject({
    title: described(z.optional(expression), "A regular expression that the title must match."),
    maxTitleLength: described(z.optional(z.int().check(z.positive())), "The most characters in the title."),
    body: described(
      z.optional(expression),
      "A regular expression that the description must match. `^` and `$` match at each line.",
    ),
    minBodyLength: described(
      z._default(z.int().check(z.nonnegative()), 1),
      "The fewest characters in the description, less comments and headings.",
    ),
    sections: described(
      z._default(z.array(text), []),
      "Headings that the description must have, each with text below it.",
    ),
    linkedIssue: described(z._default(z.boolean(), false), "It must close an issue."),
  }),
  run({ options, pullRequest }) {
    if (pullRequest === undefined) return { passed: true, summary: "There is no pull request to check here." };
    const title = pullRequest.title.trim();
    // A template's hints are comments, which no reader sees.
    const lines = splitLines(pullRequest.body.replace(/<!--[\s\S]*?(-->|$)/g, ""));
    const matches = (pattern: string, subject: string): boolean =>
      withinTime(
        2000,
        () => regexOf(pattern, "m").test(subject),
        () => `Matching /${pattern}/`,
      );
    const findings: Finding[] = [];
    const report = (rule: string, message: string): void => {
      findings.push({ rule, message });
    };

    if (options.title !== undefined && !matches(options.title, title)) {
      report("title", `Edit the pull request's title so that it matches /${options.title}/.`);
    }
    if ([...title].length > (options.maxTitleLength ?? Number.POSITIVE_INFINITY)) {
      report("title", `Shorten the pull request's title to ${options.maxTitleLength} characters.`);
    }
    if (proseOf(lines).length < options.minBodyLength) {
      const length = options.minBodyLength > 1 ? `, in at least ${options.minBodyLength} characters` : "";
      report("body", `Say in the pull request's description what changed and why${length}.`);
    }
    if (options.body !== undefined && !matches(options.body, lines.join("\n"))) {
      report("body", `Edit the pull request's description so that it matches /${options.body}/.`);
    }
    for (const name of options.sections.filter((section) => proseOf(sectionOf(lines, section)) === "")) {
      report("section", `Give the pull request's description a heading "${name}", with text below it.`);
    }
    if (options.linkedIssue && pullRequest.closes.length === 0) {
      report("linked-issue", 'Name the issue that this resolves in the description, as "Closes" and its number.');
    }
    return resultOf(findings, {
      clean: "The pull request is described as asked.",
      found: `The pull request misses ${count(findings.length, "requirement")}.`,
    });
  },
});

function proseOf(lines: readonly string[]): string {
  return lines
    .filter((line) => !HEADING.test(line))
    .join("\n")
    .trim();
}

/** The lines below a heading, up to the next one that is no deeper. Case, emoji and punctuation do not matter. */
function sectionOf(lines: readonly string[], name: string): string[] {
  const words = (title: string): string => title.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  let fenced = false;
  const headings = lines.map((line) => {
    if (/^\s*(```|~~~)/.test(line)) fenced = !fenced;
    const [, marks = "", title = ""] = (fenced ? null : HEADING.exec(line)) ?? [];
    return { depth: marks.length, title };
  });
  const start = headings.findIndex(({ depth, title }) => depth > 0 && words(title) === words(name));
  const end = headings.findIndex(({ depth }, at) => at > start && depth > 0 && depth <= (headings[start]?.depth ?? 0));
  return start === -1 ? [] : lines.slice(start + 1, end === -1 ? undefined : end);
}
