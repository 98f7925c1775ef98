import { deflateRawSync, inflateRawSync } from "node:zlib";
import { OWN_MARKER } from "../model/forge.js";

export type MarkerKind = "status" | "steer" | "handoff";

export interface Marker {
  kind: MarkerKind;
  gate: string;
  /** Undefined when it is damaged, or of another version. */
  data(): unknown;
}

const VERSION = "v1";
const FIRST_LINE = new RegExp(String.raw`^${OWN_MARKER}(v\d+) (status|steer|handoff) gate=(\S+) (\S*) -->\r?(?:\n|$)`);
const MAX_INFLATED_BYTES = 2_000_000;

/** The first line of a gate comment. The data is packed, so nothing in it can close the marker or mention anyone. */
export function writeMarker(kind: MarkerKind, gate: string, data: unknown): string {
  const packed = deflateRawSync(JSON.stringify(data)).toString("base64");
  return `${OWN_MARKER}${VERSION} ${kind} gate=${gate} ${packed} -->`;
}

/** A gate's name as markers spell it. */
export function gateKey(name: string): string {
  return encodeURIComponent(name);
}

/** Says nothing of who wrote it. */
export function readMarker(body: string): Marker | undefined {
  const [, version, kind, gate, packed = ""] = FIRST_LINE.exec(body) ?? [];
  if (gate === undefined) return undefined;
  return { kind: kind as MarkerKind, gate, data: () => (version === VERSION ? unpack(packed) : undefined) };
}

export function isGateComment(body: string): boolean {
  return FIRST_LINE.test(body);
}

function unpack(packed: string): unknown {
  try {
    return JSON.parse(
      inflateRawSync(Buffer.from(packed, "base64"), { maxOutputLength: MAX_INFLATED_BYTES }).toString(),
    );
  } catch {
    return undefined;
  }
}
