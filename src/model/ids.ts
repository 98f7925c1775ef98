import { GateError } from "./errors.js";

export const CATEGORIES = ["boundary", "contract", "integration", "regression", "external", "custom"] as const;
export type Category = (typeof CATEGORIES)[number];

export const ID_PATTERN = /^[a-z][a-z0-9-]*:[a-z0-9][a-z0-9._-]*$/;

/** An id as a person typed it, in a label or a flag: case and spaces around its halves do not matter. */
export function parseId(typed: string, place: string): string {
  const id = typed
    .toLowerCase()
    .split(":")
    .map((half) => half.trim())
    .join(":");
  if (ID_PATTERN.test(id)) return id;
  throw new GateError(
    "malformed-id",
    `${place}: ${JSON.stringify(typed)} is not a validator id.`,
    "Write it as category:check-name, such as boundary:scope. `steergate list` shows the ids.",
  );
}

export function splitId(id: string): { prefix: string; name: string } {
  const [prefix = "", name = ""] = id.split(":");
  return { prefix, name };
}

export function categoryOf(id: string): Category | undefined {
  const { prefix } = splitId(id);
  return CATEGORIES.find((category) => category === prefix);
}
