import picomatch from "picomatch";

/** Whether one of a thing's names fits the globs, in any case. `!` takes names out, and `*` spans slashes. */
export function matchesName(patterns: readonly string[], ...names: string[]): boolean {
  const flat = (text: string): string => text.trim().toLowerCase().replaceAll("/", "\u0001");
  const candidates = names.filter((name) => name !== "").map(flat);
  const fits = (pattern: string): boolean => {
    // Compiling a glob is slow beside this, and most of an org's rules are for other repositories.
    const [start = ""] = /^[\w-]*/.exec(flat(pattern)) ?? [];
    return candidates.some(
      (name) => name.startsWith(start) && picomatch.isMatch(name, flat(pattern), { dot: true, nonegate: true }),
    );
  };
  const negated = patterns.filter((pattern) => /^!\S/.test(pattern));
  const plain = patterns.filter((pattern) => !negated.includes(pattern));
  const included = plain.length === 0 ? negated.length > 0 : plain.some(fits);
  return included && !negated.some((pattern) => fits(pattern.slice(1)));
}
