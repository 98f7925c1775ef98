/** Matches names in which `*` stands for any text, in any case. A plain name also covers its matrix: `test (linux)`. */
export function nameMatcher(patterns: readonly string[]): (name: string) => boolean {
  const split = patterns
    .map((pattern) => pattern.trim().toLowerCase())
    .flatMap((pattern) => [pattern, `${pattern} (*)`])
    .map((pattern) => pattern.split("*"));
  return (name) => split.some((parts) => fits(name.toLowerCase(), parts));
}

function fits(name: string, [first = "", ...rest]: string[]): boolean {
  const last = rest.pop();
  if (last === undefined) return name === first;
  let position = name.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const found = position < 0 ? -1 : name.indexOf(part, position);
    position = found < 0 ? -1 : found + part.length;
  }
  return position >= 0 && name.endsWith(last) && name.length - last.length >= position;
}
