import { expect, test } from "vitest";
import { runValidator, testValidator } from "../../../src/testing/index.js";
import pullRequest from "../../../validators/contract/pull-request.js";

const GOOD = {
  number: 1,
  title: "fix: a crash",
  body: "Why.",
  author: "a",
  labels: [],
  baseRef: "main",
  headRef: "b",
  draft: false,
  closes: [],
};
const example = (name: string, options: Record<string, unknown>, facts: object, ...rules: string[]) => ({
  name,
  options,
  context: { pullRequest: { ...GOOD, ...facts } },
  findings: rules.map((rule) => ({ rule })),
});
const sections = ["Test plan"];

testValidator(test, pullRequest, [
  example("a fitting title", { title: "^(fix|feat): ", maxTitleLength: 12 }, {}),
  example("another title", { title: "^(fix|feat): " }, { title: "Crash" }, "title"),
  example("a long title", { maxTitleLength: 11 }, {}, "title"),
  example("an untouched template", {}, { body: "## Summary\r\n<!-- Say why -->\r\n" }, "body"),
  example("a pattern on any line", { body: "^Risk: " }, { body: "Why.\r\nRisk: low" }),
  example("a pattern only in a comment", { body: "Risk: " }, { body: "Why. <!-- Risk: low -->" }, "body"),
  example("a filled section", { sections }, { body: "## \u{1F9EA} Test Plan:\n### Unit\n```sh\n# all\nmake\n```" }),
  example("an empty section", { sections }, { body: "## Test plan\n\n## Notes\nNone." }, "section"),
  example("no linked issue", { linkedIssue: true }, {}, "linked-issue"),
  example("a linked issue", { linkedIssue: true }, { closes: ["o/r#1"] }),
  { name: "outside a pull request", options: { linkedIssue: true }, findings: [] },
]);

test("a bad pattern is refused", async () => {
  await expect(runValidator(pullRequest, { options: { title: "(" } })).rejects.toThrow(
    /title: Invalid regular expression/,
  );
});
