import { type ChangedFile, grammarOf, isTestFile, splitLines } from "../../../src/sdk/builtin.js";
import { isGenerated, isOwnCode } from "../source/authored.js";

export const STUB =
  /not[ _-]?(yet[ _-]?)?implemented|unimplemented|todo!|(throw|raise|panic).*\b(todo|implement)\b|(todo|fixme)\W+implement/i;
const HANDLER = /\b(catch|except|rescue)\b|if err != nil|_ = err$/;
const EMPTY_ON_ITS_LINE =
  /\bcatch\b[^{]*\{\s*(\/\*.*\*\/\s*)?\}|:\s*(pass|continue|\.\.\.)\s*(#.*)?$|\{\s*\}$|_ = err$|rescue\b.*;\s*end/;
const FILLER = /^\s*((\}|pass\b|\.\.\.|(continue|return);?\s*($|#|\/\/)|nil$|end\b|ensure\b|""").*)$/;
const COMMENT_OR_BRACE = /^\s*($|#|\/\/|\/?\*|\{\s*$)/;
/** How far above a change a handler may start, or a lone statement stand. */
const REACH = 6;
const NOT_PRODUCT =
  /(^|\/)(examples?|samples?|docs?(_src)?|templates?|bench(es|marks?)?|__mocks__|mocks?)\/|\.(pyi|d\.ts)$|(^|\/)mock_|_mock\./;

/** Whether the text around a file's changes looks like a stub or an empty handler. Other files are not parsed. */
export async function isSuspect(file: ChangedFile): Promise<boolean> {
  if (file.status === "deleted" || !isProductCode(file.path)) return false;
  const hunks = await file.hunks();
  const lines = splitLines((await file.read("head")) ?? "");
  const near = hunks.some(({ headStart, headCount }) => {
    for (let at = Math.max(0, headStart - REACH); at <= headStart + headCount && at < lines.length; at++) {
      if (looksUnfinished(lines, at)) return true;
    }
    return false;
  });
  return near && !(await isGenerated(file));
}

export function isProductCode(path: string): boolean {
  return grammarOf(path) !== undefined && isOwnCode(path) && !isTestFile(path) && !NOT_PRODUCT.test(path);
}

function looksUnfinished(lines: string[], at: number): boolean {
  const line = (lines[at] ?? "").slice(0, 500);
  if (STUB.test(line)) return true;
  if (!HANDLER.test(line)) return false;
  const next = lines.slice(at + 1, at + 1 + 2 * REACH).find((text) => !COMMENT_OR_BRACE.test(text));
  return EMPTY_ON_ITS_LINE.test(line) || FILLER.test(next ?? "");
}
