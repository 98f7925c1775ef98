import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import conflictMarkers from "../../../validators/boundary/conflict-markers.js";

const [open, divider, close] = ["<", "=", ">"].map((character) => character.repeat(7));
const conflict = `${open} HEAD\nours\n${divider}\ntheirs\n${close} topic\n`;

testValidator(test, conflictMarkers, [
  {
    name: "reports each conflict once",
    after: { "a.ts": `x;\n${conflict}${conflict}` },
    findings: [{ line: 2 }, { line: 7 }],
  },
  { name: "reports one in Markdown", after: { "a.md": conflict }, findings: [{ path: "a.md", line: 1 }] },
  {
    name: "reads CRLF and a byte-order mark",
    after: { "a.cs": `\uFEFF${conflict.replaceAll("\n", "\r\n")}` },
    findings: [{ line: 1 }],
  },
  {
    name: "only warns of one that a document quotes in a new code block",
    before: { "old.md": "```\nours\n```\n" },
    after: { "new.md": `\`\`\`text\n${conflict}\`\`\`\n${conflict}`, "old.md": `\`\`\`\n${conflict}\`\`\`\n` },
    findings: [
      { line: 2, level: "warn" },
      { line: 8, level: undefined },
      { path: "old.md", level: undefined },
    ],
  },
  {
    name: "reads CR line ends, and leaves their old conflicts and underlines alone",
    before: { "old.c": conflict.replaceAll("\n", "\r") },
    after: {
      "new.c": `x;\n${conflict}`.replaceAll("\n", "\r"),
      "old.c": `${conflict}x;\n`.replaceAll("\n", "\r"),
      "title.py": `"""\rExample\r${divider}\r"""\r`,
    },
    findings: [{ path: "new.c", line: 1 }],
  },
  { name: "is not blinded by a NUL", after: { "a.ts": `\0\n${conflict}` }, findings: [{ line: 2 }] },
  {
    name: "reports a marker left behind alone",
    after: { "a.ts": `a();\n${divider}\nb();\n`, "b.ts": `${close} topic\n` },
    findings: [{ line: 2 }, { line: 1 }],
  },
  {
    name: "leaves an old conflict alone",
    before: { "a.ts": conflict },
    after: { "a.ts": `${conflict}x;\n` },
    findings: [],
  },
  {
    name: "passes Markdown and reST underlines",
    after: { "a.md": `Install\n${divider}\n`, "a.rst": `${divider}\nInstall\n${divider}\n` },
    findings: [],
  },
  {
    name: "passes underlines in any kind of document, and under a short title of any spelling",
    after: Object.fromEntries(
      ["R.MD", "a.Rmd", "a.rst.in", "a.py"].map((path) => [path, `${path}\n\n\`\`foo\`\`\n${divider}\n`]),
    ),
    findings: [],
  },
  { name: "passes an underline in a docstring", after: { "a.py": `"""\nExample\n${divider}\n"""\n` }, findings: [] },
  {
    name: "passes longer rules and indented markers",
    after: { "a.ts": `${divider}=\n  ${open} HEAD\n` },
    findings: [],
  },
]);
