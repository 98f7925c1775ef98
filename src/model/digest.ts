import { createHash } from "node:crypto";

/** A hex hash of plain data. Keys must come in a stable order. */
export function digest(value: unknown, length = 16): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, length);
}
