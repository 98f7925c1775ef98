import type { Quote } from "../documents/quote.js";
import { without } from "../documents/values.js";
import { isNotSource } from "../source/not-source.js";

export const EVERY_PACKAGE = "*";

const MANAGER = /^(p?npm|yarn|bun|turbo|lerna|nx)$/;
const RECURSIVE = /^(-r|-?-?recursive|-?-?workspaces|--?ws|turbo|lerna|run-many)$/;
const FILTER = /^(-F|--(filter|scope|workspace|include|projects)|workspace)$/;

/** The packages in which a JavaScript package manager runs a command. None means the one in its folder. */
export function packagesOf(words: readonly string[]): string[] {
  const start = words.findIndex((word) => MANAGER.test(word));
  if (start === -1) return [];
  // What follows `--`, or the program that is executed, belongs to that program.
  const end = words.findIndex((word, at) => at > start && /^(--|exec|dlx)$/.test(word));
  const isLauncher = /^(turbo|lerna|nx)$/.test(words[end + 1] ?? "");
  const own = words.slice(start, end === -1 || isLauncher ? undefined : end).flatMap((word) => word.split("="));
  const named = own.filter((_, at) => FILTER.test(own[at - 1] ?? "") || (own[0] === "npm" && own[at - 1] === "-w"));
  const isChosen = named.some((name) => !name.startsWith("!"));
  // A pattern or a variable may stand for any of them.
  const chosen = named.map((name) => (/^(?!!).*[*$[]/.test(name) ? EVERY_PACKAGE : name));
  return !isChosen && (named.length > 0 || own.some((word) => RECURSIVE.test(word)))
    ? [EVERY_PACKAGE, ...chosen]
    : chosen;
}

/** How a command came to run in fewer packages. It continues a sentence whose subject is the command. */
export function fewerPackages(before: readonly string[], after: readonly string[], quote: Quote): string | undefined {
  if (before.includes(EVERY_PACKAGE) && !after.includes(EVERY_PACKAGE)) return "no longer covers the whole workspace";
  const [gone, added] = [without(before, after), without(after, before)];
  const excluded = added.filter((name) => name.startsWith("!")).map((name) => name.slice(1));
  const dropped = added.length === 0 && after.length > 0 ? gone.filter((name) => !name.startsWith("!")) : [];
  const lost = before.length === 0 ? [] : [...excluded, ...dropped].filter((name) => !isNotSource(name));
  return lost.length > 0 ? `no longer covers ${quote(...lost)}` : undefined;
}
