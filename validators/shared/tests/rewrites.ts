import type { AssertionFacts, BodyFacts } from "../../../src/sdk/builtin.js";
import type { TestFile } from "./inventory.js";

/** Whether other code took the place of a lost assertion, which may check the same in a way that is not known here. */
export type Rewritten = (lost: AssertionFacts, head: BodyFacts) => boolean;

/** Words that do not make a line a check. */
export const IDLE_WORD =
  /^(console|log|print(ln|f)?|puts|fmt|logf|system|out|writeline|dbg|debug|pass|void|try|catch|except|contextlib|suppress|assertThat|if|else|end|await|const|let|var|t|_)$/i;
const WORD = /[\p{L}_][\p{L}\p{N}_]*/gu;

export async function rewritesIn(source: TestFile, addedCode: ReadonlyMap<number, string>): Promise<Rewritten> {
  const { file, head: syntax } = source;
  const added = new Map(addedCode);
  const removed = new Map((await file.removedLines()).map(({ line, text }) => [line, text]));
  for (const { assertions } of [...(syntax?.tests ?? []), ...(syntax?.functions ?? [])]) {
    for (const { line } of assertions) added.delete(line);
  }
  const hunkAt = new Map(
    (await file.hunks()).flatMap((hunk) =>
      Array.from({ length: hunk.baseCount }, (_, offset) => [hunk.baseStart + offset, hunk] as const),
    ),
  );

  return (lost, head) => {
    const hunk = hunkAt.get(lost.line);
    if (hunk === undefined) return false;
    const old = new Set(`${removed.get(lost.line)} ${lost.subject} ${lost.expected}`.match(WORD));
    const end = Math.min(hunk.headStart + hunk.headCount - 1, head.endLine);
    for (let line = Math.max(hunk.headStart, head.line + 1); line <= end; line++) {
      const words =
        added
          .get(line)
          ?.replace(/"[^"]*"|'[^']*'/g, "")
          .match(WORD) ?? [];
      if (words.some((word) => !old.has(word) && !IDLE_WORD.test(word))) return true;
    }
    return false;
  };
}
