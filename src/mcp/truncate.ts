const MAX_BYTES = 50 * 1024;
const MAX_LINES = 2000;
/** Left free, so that the text and its note together are within the limits. */
const NOTE = { bytes: 200, lines: 2 };

/** At most 50 KB and 2,000 lines, ending in a note if anything was cut. Redact before calling this. */
export function truncate(text: string): string {
  const lines = text.replace(/\n$/, "").split("\n");
  const bytes = Buffer.byteLength(text);
  if (lines.length <= MAX_LINES && bytes <= MAX_BYTES) return text;
  const head = lines.slice(0, MAX_LINES - NOTE.lines).join("\n");
  const { read } = new TextEncoder().encodeInto(head, new Uint8Array(MAX_BYTES - NOTE.bytes));
  const note = `[Output truncated at 50 KB or 2,000 lines. The whole was ${bytes} bytes in ${lines.length} lines. Ask for less to see the rest.]`;
  return `${head.slice(0, read)}\n\n${note}`;
}
