const utf8 = new TextDecoder();

/** UTF-8, less any byte-order mark. */
export function decode(bytes: Uint8Array): string {
  return utf8.decode(bytes);
}

export function splitLines(text: string): string[] {
  return text.split(/\r?\n/);
}

/** A list as people type one. The commas of a glob's `{a,b}` do not divide it. */
export function splitCommas(text: string): string[] {
  return (text.match(/(\{[^{}]*\}|[^,])+/g) ?? []).map((item) => item.trim()).filter((item) => item !== "");
}

/** "1 file", "2 files". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

/** At most `limit` characters, ending in an ellipsis if any were cut. Redact before calling this. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** One word of a POSIX shell. */
export function shellWord(word: string): string {
  return /^[\w./:@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Gives the 1-based line of an offset. */
export function lineFinder(text: string): (offset: number) => number {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return (offset) => {
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  };
}
