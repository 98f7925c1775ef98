import { closest, distance } from "fastest-levenshtein";

/** " Did you mean X?" when one of the known names is near enough to be a typo, else "". */
export function didYouMean(typed: string, known: readonly string[]): string {
  if (known.length === 0) return "";
  // As for an executable, whose extension is part of its id.
  const extended = known.find((name) => name.replace(/\.\w+$/, "") === typed && name !== typed);
  if (extended) return ` Did you mean ${extended}?`;
  const nearest = closest(typed, known);
  return distance(typed, nearest) <= Math.max(2, typed.length / 3) ? ` Did you mean ${nearest}?` : "";
}
