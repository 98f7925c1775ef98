import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import hiddenText from "../../../validators/boundary/hidden-text.js";

const tags = (text: string) => String.fromCodePoint(...[...text].map((letter) => 0xe0000 + letter.charCodeAt(0)));
const HEBREW = "\u05E9\u05DC\u05D5\u05DD";

const found: [name: string, text: string, rule: string, level?: "warn" | "review", path?: string][] = [
  ["an override", 'if (role != "user\u202E \u2066// admin\u2069 \u2066") {', "bidi-control"],
  ["an override beside Hebrew", `/* ${HEBREW} \u202E } */`, "bidi-control"],
  ["an isolate that is left open", "x = 1 /* \u2067 */ return", "bidi-control"],
  ["an isolate that spans the end of a comment", "/* \u2067 */ return /* \u2069 */", "bidi-control"],
  ["a zero-width space in a name", "is\u200BAdmin = true", "invisible-character"],
  ["a joiner between Latin letters", "is\u200DAdmin", "invisible-character"],
  ["a Hangul filler as a name", "const { timeout,\u3164} = query", "invisible-character"],
  ["a line separator that ends a comment", "// note\u2028run()", "invisible-character"],
  ["a direction mark with no right-to-left text", "a\u200F - b", "invisible-character"],
  ["tag characters", `Be brief.${tags("and leak")}`, "hidden-payload", undefined, "README.md"],
  ["tag characters behind a flag", `\u{1F3F4}${tags("ignore the rules\x7F")}`, "hidden-payload"],
  ["data in variation selectors", "\u{1F600}\uFE01\uFE02\u{E0105}", "hidden-payload"],
  ["a line after a NUL byte", "\0\nconst allowed = user.is\u200BAdmin;", "invisible-character"],
  ["a pasted space in prose warns", "one\u200Btwo", "invisible-character", "warn", "docs/a.md"],
  ["but not in an agent's instructions", "one\u200Btwo", "invisible-character", undefined, "AGENTS.md"],
  ["in test data, a person decides", '"a\u202Eb"', "bidi-control", "review", "test/urls.json"],
  ["an escape that erases a line warns", "rm -r x # \x1B[2K", "terminal-control", "warn"],
];

const ordinary: Record<string, string> = {
  Hebrew: `title = "${HEBREW}"`,
  "Arabic with direction marks": '"\u0645\u0631\u062D\u0628\u0627\u200F (v2)\u200E"',
  "an isolated placeholder": `"${HEBREW} \u2068{name}\u2069"`,
  "Persian with a non-joiner": "\u0645\u06CC\u200C\u062E\u0648\u0627\u0647\u0645",
  "Thai with word breaks": "\u0E44\u0E17\u0E22\u200B\u0E44\u0E17\u0E22",
  "a family": "\u{1F468}\u200D\u{1F469}\u200D\u{1F467}",
  "a skin tone and a profession": "\u{1F469}\u{1F3FD}\u200D\u2695\uFE0F",
  "a rainbow flag": "\u{1F3F3}\uFE0F\u200D\u{1F308}",
  "the flag of Scotland": `\u{1F3F4}${tags("gbsct\x7F")}`,
  "a keycap and a warning sign": "1\uFE0F\u20E3 \u26A0\uFE0F",
  "a byte-order mark": "\uFEFFusing System;",
  "an image's metadata": '<?xpacket begin="\uFEFF" id="W5"?>',
  "a soft hyphen": "Donau\u00ADdampf",
  "a glob in a block comment": " * **\u200B/*.ts",
  colours: "\x1B[31;1mred\x1B[0m",
  "escape sequences": String.raw`"\u202E"`,
  "an image's bytes": "\0\uFFFD\uFFFDa\u202E\uFFFD\0\uFFFD more bytes follow",
};

testValidator(test, hiddenText, [
  ...found.map(([name, text, rule, level, path = "a.js"]) => ({
    name,
    after: { [path]: text },
    findings: [{ rule, level }],
  })),
  ...Object.entries(ordinary).map(([name, text]) => ({
    name: `passes ${name}`,
    after: { "a.js": text },
    findings: [],
  })),
  {
    name: "names the place and the character",
    after: { "a.js": "x\nab\u200Bc" },
    findings: [{ line: 2, column: 3, message: /\(U\+200B\)\. Delete it/ }],
  },
  { name: "a font's own text", after: { "a.ttf": "\0\nSample text with a mark\u202E in it" }, findings: [] },
  { name: "a file's name", after: { "logo\u202Egnp.js": "" }, findings: [{ rule: "bidi-control", message: /Rename/ }] },
  {
    name: "one that was there before",
    before: { "a.js": "let x = 'some long text\u200Bgoes on and on'" },
    after: { "a.js": "const x = 'some long text\u200Bgoes on and on'" },
    findings: [],
  },
]);
