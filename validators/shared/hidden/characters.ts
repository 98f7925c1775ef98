export type HiddenKind = "bidi-control" | "hidden-payload" | "invisible-character" | "terminal-control";

export interface Hidden {
  kind: HiddenKind;
  /** The run of hidden characters. */
  text: string;
  index: number;
}

const BIDI = String.raw`\u202A-\u202E\u2066-\u2069`;
const TERMINAL = String.raw`\x08\x1B`;
const INVISIBLE = String.raw`\u00AD\u034F\u061C\u115F\u1160\u180E\u200B-\u200F\u2028\u2029\u2060-\u2064\u206A-\u206F\u3164\uFE00-\uFE0F\uFEFF\uFFA0\uFFF9-\uFFFB`;

/** U+DB40 starts the tags and the further variation selectors. Without the u flag, this is a fast scan. */
export const MAY_HIDE = new RegExp(String.raw`[${BIDI}${TERMINAL}${INVISIBLE}\uDB40]`);

const RUN = new RegExp(String.raw`[${BIDI}${TERMINAL}${INVISIBLE}\u{E0000}-\u{E01EF}]+`, "gu");
const BIDI_CONTROL = new RegExp(`[${BIDI}]`);
const TERMINAL_CONTROL = new RegExp(`^[${TERMINAL}]+$`);
/** An embedding or isolate that closes before any quote or comment does cannot reorder code. Overrides never pass. */
const CLOSED_PAIR = new RegExp(
  String.raw`[\u202A\u202B](?:(?!\*/|/[*/])[^${BIDI}"'\x60]){0,1000}\u202C|[\u2066-\u2068](?:(?!\*/|/[*/])[^${BIDI}"'\x60]){0,1000}\u2069`,
  "g",
);
/** The escape that starts a colour or a style, other than "conceal". */
const COLOUR = new RegExp(String.raw`[${TERMINAL}](?=\[(?!0?8[;m])[\d;]{0,40}m)`, "g");
/** Images' metadata starts with a byte-order mark in quotes. */
const XMP_MARK = /\uFEFF(?<=<\?xpacket begin=["']\uFEFF)/g;
const RIGHT_TO_LEFT = /[\u0590-\u061B\u061D-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC]/;
const FLAG_TAGS = /^[\u{E0061}-\u{E007A}]{2}[\u{E0030}-\u{E0039}\u{E0061}-\u{E007A}]{1,4}\u{E007F}$/u;
/** Emoji, and the scripts that shape or break words with invisible characters. Latin, Greek and Cyrillic do not. */
const SHAPED = /[\u0590-\u1CFF\u2E80-\uD7FF\uFB1D-\uFDFF\uFE70-\uFEFC\u{10000}-\u{3FFFF}\p{Extended_Pictographic}]$/u;
const SHAPING = /^(?:\u200B|\u200C|\u200D|\u2060|\u180E|\u034F){1,2}$/;
const SELECTOR = /^(?:[\uFE00-\uFE0F\u{E0100}-\u{E01EF}]\u200D?|\uFE0F{2})$/u;
const SHORTEST_PAYLOAD = 4;

/** The runs of characters in a line that hide something, less those that ordinary text and emoji need. */
export function hiddenIn(line: string): Hidden[] {
  if (!MAY_HIDE.test(line)) return [];
  const text = line
    .replace(CLOSED_PAIR, (pair) => ` ${pair.slice(1, -1)} `)
    .replace(COLOUR, " ")
    .replace(XMP_MARK, " ");
  const rightToLeft = RIGHT_TO_LEFT.test(text);
  return [...text.matchAll(RUN)].flatMap(({ 0: run, index }) => {
    const before = text.slice(Math.max(0, index - 2), index);
    const after = text.slice(index + run.length, index + run.length + 2);
    if (rightToLeft && /^[\u200E\u200F\u061C]{1,3}$/.test(run)) return [];
    return isOrdinary(run, before, after) ? [] : { kind: kindOf(run), text: run, index };
  });
}

function isOrdinary(run: string, before: string, after: string): boolean {
  if (FLAG_TAGS.test(run)) return before === "\u{1F3F4}";
  if (SELECTOR.test(run)) return /[^ -~\t]$/.test(before) || after.startsWith("\u20E3");
  if (run === "\u00AD") return /\p{L}$/u.test(before) && /^\p{L}/u.test(after);
  // The usual ways to write a glob inside a block comment, and a name that must not be a mention.
  if (/^[\u200B\u200D]$/.test(run) && (before.endsWith("@") || (before.endsWith("*") && after[0] === "/"))) return true;
  return SHAPING.test(run) && (SHAPED.test(before) || SHAPED.test([...after][0] ?? ""));
}

function kindOf(run: string): HiddenKind {
  if (BIDI_CONTROL.test(run)) return "bidi-control";
  if (TERMINAL_CONTROL.test(run)) return "terminal-control";
  return run.length >= SHORTEST_PAYLOAD || run.includes("\uDB40") ? "hidden-payload" : "invisible-character";
}

/** Such as `U+200B`: the only safe way to show these. */
export function codePointsOf(text: string): string {
  const distinct = [...new Set(text)];
  const codes = distinct.slice(0, 4).map((character) => (character.codePointAt(0) ?? 0).toString(16).toUpperCase());
  return codes.map((code) => `U+${code.padStart(4, "0")}`).join(", ") + (distinct.length > 4 ? " and more" : "");
}
