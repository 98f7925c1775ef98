import type { Plugin } from "../../sdk/plugin.js";
import { FUNCTION, type Requests, SCHEMA } from "../protocol.js";

/** Deeper than any part of a definition, so that a cycle ends. */
const MAX_DEPTH = 6;

/** An instance of a class has these from its prototype. */
const METHODS = ["run", "read", "execute", "init", "dispose"];

/** The module's definition, unchecked. A lone validator or tool is a plugin named after its file. */
export async function importDefinition({ url, stem, imported }: Requests["load"]): Promise<Plugin | undefined> {
  let exported = (await import(/* webpackIgnore: true */ url)).default;
  // CommonJS that a compiler made from `export default`.
  if (exported?.__esModule) exported = exported.default;
  if (imported) return exported;
  if (typeof exported === "function") exported = await exported();
  if (typeof exported?.run === "function") return { name: stem, validators: [exported] };
  if (typeof exported?.execute === "function") return { name: stem, tools: [exported] };
  return exported;
}

/** A definition as plain data, for the gate to check. The worker is then spared loading zod. */
export function outline(value: unknown, depth = 0): unknown {
  if (typeof value === "function") return FUNCTION;
  if (typeof value !== "object" || value === null) return value;
  if ("_zod" in value) return SCHEMA;
  if (depth > MAX_DEPTH) return null;
  if (Array.isArray(value)) return value.map((item) => outline(item, depth + 1));
  const methods = METHODS.map((name): [string, unknown] => [name, Reflect.get(value, name)]);
  const fields = [...Object.entries(value), ...methods].filter(([, field]) => field !== undefined);
  return Object.fromEntries(fields.map(([key, field]) => [key, outline(field, depth + 1)]));
}
