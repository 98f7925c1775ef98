import * as z from "zod/mini";
import { isFields } from "../model/fields.js";

type Schema = z.core.$ZodType;
type KeyPath = readonly PropertyKey[];

const SWITCHES = new Map([
  ...["true", "on", "yes"].map((word) => [word, true] as const),
  ...["false", "off", "no"].map((word) => [word, false] as const),
]);

/**
 * Rewrites what people type into what the schema expects, where only one thing can be meant: `OFF` and `Warn`,
 * a key with nothing after it, one value for a list, a number for text. Anything else is left for the schema to refuse.
 * `typed` gives a number or a boolean as it was written. Without it, they are not taken as text: 1.10 would be 1.1.
 */
export function tidy(schema: Schema, data: unknown, typed?: (path: KeyPath) => string | undefined): unknown {
  const visit = (expected: Schema, value: unknown, path: KeyPath): unknown => {
    const { def } = (expected as z.core.$ZodTypes)._zod;
    const word = typeof value === "string" ? value.trim().toLowerCase() : "";
    switch (def.type) {
      case "optional":
      case "default":
      case "prefault":
      case "readonly":
        return visit(def.innerType, value, path);
      case "pipe":
        return visit(def.in, value, path);
      case "boolean":
        return SWITCHES.get(word) ?? value;
      case "enum":
        return Object.values(def.entries).find((choice) => String(choice).toLowerCase() === word) ?? value;
      case "string":
        return typed && ["number", "boolean"].includes(typeof value) ? (typed(path) ?? String(value)) : value;
      case "number":
        return /^\d+(\.\d+)?$/.test(word) ? Number(word) : value;
      case "array":
        if (typeof value === "string" || typeof value === "number") return [visit(def.element, value, path)];
        return Array.isArray(value) ? value.map((item, index) => visit(def.element, item, [...path, index])) : value;
      case "object":
        return children(value, path, (key) => (Object.hasOwn(def.shape, key) ? def.shape[key] : undefined), true);
      case "record":
        return children(value, path, () => def.valueType, false);
      case "union": {
        // A map can only be meant for a map's branch, which then gives the most exact message.
        const maps = isFields(value) ? def.options.filter(({ _zod }) => /object|record/.test(_zod.def.type)) : [];
        if (maps[0] && maps.length === 1) return visit(maps[0], value, path);
        const candidates = def.options.map((option) => visit(option, value, path));
        return candidates.find((candidate) => z.safeParse(expected, candidate).success) ?? value;
      }
      default:
        return value;
    }
  };

  const children = (
    value: unknown,
    path: KeyPath,
    schemaOf: (key: string) => Schema | undefined,
    dropEmpty: boolean,
  ): unknown => {
    if (!isFields(value)) return value ?? {};
    return Object.fromEntries(
      Object.entries(value).flatMap(([key, child]) => {
        const expected = schemaOf(key);
        if (expected === undefined) return [[key, child]];
        return child === null && dropEmpty ? [] : [[key, visit(expected, child, [...path, key])]];
      }),
    );
  };

  return visit(schema, data, []);
}
