import type { AssertionFacts } from "../../../src/sdk/builtin.js";
import type { Comparison } from "./comparison.js";
import { COMMENT } from "./definitions.js";
import type { TestFile } from "./inventory.js";
import { withdrawnMembers } from "./members.js";

export type OrphanFinder = (lost: AssertionFacts) => boolean;

const TOKEN = /"[^"]*"|'[^']*'|[\w$]+[?!]?/g;
const MEMBER = /\. ?(\w+)/g;
const OPENS_BLOCK = /(:|\{|\bdo)\s*$/;
const WORD = /[\p{L}_][\p{L}\p{N}_]{3,}/gu;

const tokensOf = (text: string): string[] =>
  (text.match(TOKEN) ?? []).map((token) => token.replace(/^'(.*)'$/s, '"$1"'));

const membersOf = (text: string): string[] => [...text.matchAll(MEMBER)].map(([, name = ""]) => name);

/** Finds a file's lost assertions that went with something which the change took out of the product. */
export async function orphanFinder(source: TestFile, comparison: Comparison): Promise<OrphanFinder> {
  const goneAmong = await (await comparison.retired()).usedBy(source);
  const remaining = (await comparison.headLines(source)).join("\n");
  const keptMembers = new Set(membersOf(remaining));
  const members = await withdrawnMembers(source, comparison.change);
  const keptTokens = new Set(tokensOf(remaining));
  const { lines, words } = await passagesAbout(
    (text) => goneAmong(tokensOf(text).filter((token) => !keptTokens.has(token))) !== undefined,
    source,
    comparison,
  );
  const keptWords = new Set(remaining.match(WORD));

  return ({ line, subject, expected }) => {
    const code = `${subject} ${expected}`;
    // A string may hold quotes of its own.
    const strings = [subject, expected].filter((text) => /^".*"$/s.test(text));
    return (
      lines.has(line) ||
      goneAmong([...tokensOf(code), ...strings]) !== undefined ||
      membersOf(code).some((name) => members.has(name) && !keptMembers.has(name)) ||
      (code.match(WORD) ?? []).some((word) => words.has(word) && !keptWords.has(word))
    );
  };
}

/** The deleted lines from each one that sets up something gone to the end of its passage, and the words of that set-up. */
async function passagesAbout(
  usesGone: (text: string) => boolean,
  source: TestFile,
  comparison: Comparison,
): Promise<{ lines: Set<number>; words: Set<string> }> {
  const [before, now] = [await comparison.baseLines(source), await comparison.headLines(source)];
  const bodies = [...(source.base?.tests ?? []), ...(source.base?.functions ?? [])];
  const asserting = new Set(bodies.flatMap(({ assertions }) => assertions.map(({ line }) => line)));
  const [lines, words] = [new Set<number>(), new Set<string>()];
  for (const { baseStart, baseCount, headStart, headCount } of await source.file.hunks()) {
    // Where other code took its place, the name may only have been changed.
    if (now.slice(headStart - 1, headStart - 1 + headCount).some((text) => /\w/.test(text))) continue;
    let isAbout = false;
    for (let line = baseStart; line < baseStart + baseCount; line++) {
      const text = before[line - 1] ?? "";
      const uses = !COMMENT.test(text) && usesGone(text);
      isAbout ||= uses && !asserting.has(line);
      const isInBlock = uses && line > baseStart && OPENS_BLOCK.test(before[line - 2] ?? "");
      for (const at of [...(isInBlock ? [line - 1] : []), ...(isAbout ? [line] : [])]) {
        lines.add(at);
        if (!asserting.has(at)) for (const word of before[at - 1]?.match(WORD) ?? []) words.add(word);
      }
    }
  }
  return { lines, words };
}
