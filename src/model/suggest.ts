import { closest, distance } from "fastest-levenshtein";

/** " Did you mean X?" when one of the known names is near enough to be a typo, else "". */
export function didYouMean(typed: string, known: readonly string[]): string {
  if (known.length === 0) return "";
  const nearest = closest(typed, known);
  return distance(typed, nearest) <= Math.max(2, typed.length / 3) ? ` Did you mean ${nearest}?` : "";
}
