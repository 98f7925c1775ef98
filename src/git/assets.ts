import { GateError } from "../model/errors.js";
import { grammarOf } from "../syntax/grammars.js";

/** Half of the longest string that V8 can hold. */
export const MAX_TEXT_BYTES = 256 * 1024 ** 2;

const SMALLEST_ASSET = 32 * 1024;
const SAMPLED_BYTES = 4096;
/** Compressed data has one control byte in nine, and text has none. */
const LEAST_CONTROL_SHARE = 0.01;
/** Shorter than any secret, and no longer than the shortest hunk header. Chance spells few runs of this length. */
const SHORTEST_RUN = 12;
/** Stands for the bytes that are left out, and reads as a NUL and a replacement character. */
const GAP = [0x00, 0xff] as const;

const LINE_FEED = 10;
const isControl = (byte: number): boolean => byte < 7 || (byte > 13 && byte < 27);
const PRINTABLE = Uint8Array.from({ length: 256 }, (_, byte) => Number(byte === 9 || (byte >= 32 && byte < 127)));

export function tooMuchText(what: string): GateError {
  return new GateError(
    "file-too-large",
    `${what} holds more than 256 MiB of text, the limit for one file.`,
    "Split it, compress it, or keep it in Git LFS.",
  );
}

/** Source never is one, so that no padding can hide a part of it. */
export function mayBeAsset(path: string): boolean {
  return grammarOf(path) === undefined;
}

/** A picture, an archive or a program. */
export function isAsset(path: string, bytes: Buffer): boolean {
  if (bytes.length < SMALLEST_ASSET || !mayBeAsset(path) || !bytes.includes(0)) return false;
  let controls = 0;
  for (let sample = 0; sample < SAMPLED_BYTES; sample++) {
    // The golden ratio spreads the samples evenly, in step with no record length.
    if (isControl(bytes[Math.floor(((sample * 0.6180339887) % 1) * bytes.length)] as number)) controls++;
  }
  return controls >= SAMPLED_BYTES * LEAST_CONTROL_SHARE;
}

/**
 * The text inside an asset or its patch, as `strings` would find it, at a small part of the size.
 * Every line keeps its number and its first byte, which in a patch is its sign. A line of plain text stays whole.
 */
export function textOfAsset(bytes: Buffer): Buffer {
  // Memory that is never written costs nothing. A gap can be one byte longer than what it stands for.
  const kept = Buffer.allocUnsafeSlow(bytes.length * 2);
  let length = 0;
  const keep = (from: number, to: number): void => {
    for (let index = from; index < to; index++) kept[length++] = bytes[index] as number;
  };
  const leaveGap = (): void => {
    for (const byte of GAP) kept[length++] = byte;
  };

  for (let start = 0; start < bytes.length; ) {
    const feed = bytes.indexOf(LINE_FEED, start);
    const end = feed === -1 ? bytes.length : feed;
    let done = start;
    if (holdsControl(bytes, start, end)) {
      keep(start, ++done);
      for (const [from, to] of runsIn(bytes, start, end)) {
        if (from > done) leaveGap();
        keep(Math.max(from, done), to);
        done = to;
      }
      if (done < end) leaveGap();
      done = end;
    }
    start = Math.min(end + 1, bytes.length);
    keep(done, start);
  }
  return Buffer.from(kept.subarray(0, length));
}

function holdsControl(bytes: Buffer, start: number, end: number): boolean {
  for (let index = start; index < end; index++) if (isControl(bytes[index] as number)) return true;
  return false;
}

/** Looks at the far end of each possible run first, and so passes over most bytes unread. */
function runsIn(bytes: Buffer, start: number, end: number): [number, number][] {
  const runs: [number, number][] = [];
  for (let from = start; from + SHORTEST_RUN <= end; ) {
    let index = from + SHORTEST_RUN - 1;
    while (index >= from && PRINTABLE[bytes[index] as number]) index--;
    if (index < from) {
      for (index = from + SHORTEST_RUN; index < end && PRINTABLE[bytes[index] as number]; ) index++;
      runs.push([from, index]);
    }
    from = index + 1;
  }
  return runs;
}
