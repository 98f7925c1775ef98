export type Fields = Record<string, unknown>;

/** A JSON object or a YAML map. */
export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
