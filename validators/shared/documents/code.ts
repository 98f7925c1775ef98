const MARK = "\0";

/** Stands for a value that only running a config would tell. As a key, it stands for a spread of one. */
export function asCode(source: string): string {
  return (
    MARK +
    source
      .replace(/\s+/g, "")
      .replaceAll("'", '"')
      .replace(/,(?=[)\]}])/g, "")
  );
}

export function isCode(value: unknown): value is `\0${string}` {
  return typeof value === "string" && value.startsWith(MARK);
}

export function sourceOf(text: string): string {
  return isCode(text) ? text.slice(1) : text;
}
