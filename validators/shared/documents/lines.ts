import { lineFinder } from "../../../src/sdk/builtin.js";

/** The line of the last of these words that can be found in order, for parsers that keep no positions. */
export function lineOfWords(text: string, words: readonly (string | number)[]): number | undefined {
  let found: number | undefined;
  for (const word of words) {
    if (typeof word === "number" || word === "") continue;
    let at = text.indexOf(word, found);
    while (at !== -1 && /\w/.test(text.charAt(at - 1) + text.charAt(at + word.length))) at = text.indexOf(word, at + 1);
    if (at !== -1) found = at;
  }
  return found === undefined ? undefined : lineFinder(text)(found);
}
