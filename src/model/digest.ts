import { hash } from "node:crypto";

/** A hex hash of plain data. Keys must come in a stable order. */
export function digest(value: unknown, length = 16): string {
  return hash("sha256", JSON.stringify(value)).slice(0, length);
}
