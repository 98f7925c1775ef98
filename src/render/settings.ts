/** The parts of JSON Schema that zod writes. */
interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
}

export interface SettingRow {
  /** Dotted, with `[]` for a list's items and `*` for a map's keys. */
  key: string;
  type: string;
  required: boolean;
  /** As JSON. */
  default?: string;
  description: string;
}

const WORDS: Record<string, string> = {
  string: "text",
  boolean: "true or false",
  object: "map",
  integer: "whole number",
};

/** A JSON Schema's settings at every depth, one a row. */
export function settingRows(jsonSchema: object, prefix = ""): SettingRow[] {
  const { properties = {}, required = [], items, additionalProperties, anyOf, oneOf } = jsonSchema as Schema;
  const own = Object.entries(properties).flatMap(([name, schema]) => {
    const key = prefix ? `${prefix}.${name}` : name;
    const row = { key, type: typeOf(schema), required: required.includes(name), description: schema.description ?? "" };
    return [{ ...row, default: JSON.stringify(schema.default) }, ...settingRows(schema, key)];
  });
  const rows = [
    ...own,
    ...(items ? settingRows(items, `${prefix}[]`) : []),
    ...(typeof additionalProperties === "object" ? settingRows(additionalProperties, `${prefix}.*`) : []),
    ...(anyOf ?? oneOf ?? []).flatMap((branch) => settingRows(branch, prefix)),
  ];
  return [...new Map(rows.map((row) => [row.key, row])).values()];
}

function typeOf(schema: Schema): string {
  const branches = schema.anyOf ?? schema.oneOf;
  if (branches) return [...new Set(branches.map(typeOf))].join(", or ");
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (choices) return choices.join(", ");
  if (schema.type === "array") return schema.items?.type === "object" ? "list of maps" : "list";
  return [schema.type ?? "anything"]
    .flat()
    .map((type) => WORDS[type] ?? type)
    .join(", or ");
}
