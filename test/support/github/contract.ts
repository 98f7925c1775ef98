import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import addFormats from "ajv-formats";
import { Refusal } from "./route.js";

const { operations, components } = JSON.parse(readFileSync(new URL("rest.generated.json", import.meta.url), "utf8"));
const ajv = new Ajv({ strict: false, validateSchema: false, inlineRefs: false, code: { optimize: false } });
addFormats(ajv);
ajv.addSchema({ components }, "github");
const validators = new Map();

const resolve = (node) => (node?.$ref ? resolve(components[node.$ref.split("/")[2]][node.$ref.split("/")[3]]) : node);
const jsonSchemaOf = (holder) => resolve(holder)?.content?.["application/json"]?.schema;

function check(schema, value: unknown, what: string, status: number) {
  if (!validators.has(schema)) {
    validators.set(schema, ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"github#/'))));
  }
  const validate = validators.get(schema);
  if (!validate(value)) throw new Refusal(status, ajv.errorsText(validate.errors, { dataVar: what }), true);
}

/** The request's parameters in their declared types. GitHub ignores unknown names; here they are mistakes. */
export function checkRequest(route: string, given: Record<string, string>, body: unknown) {
  const operation = operations[route];
  if (!operation) throw new Refusal(500, "The route is missing from rest.generated.json: run generate-spec.ts", true);
  const params = Object.entries(given).map(([name, text]) => {
    const schema = operation.parameters.map(resolve).find((parameter) => parameter.name === name)?.schema;
    if (!schema) throw new Refusal(422, `Unknown parameter ${name}`, true);
    const value =
      ["integer", "boolean"].includes(schema.type) && /^(\d+|true|false)$/.test(text) ? JSON.parse(text) : text;
    check(schema, value, name, 422);
    return [name, value];
  });
  const schema = jsonSchemaOf(operation.requestBody);
  if (schema && (body !== undefined || operation.requestBody.required)) check(schema, body, "body", 422);
  const unknown = Object.keys(body ?? {}).find((key) => !schema || (schema.properties && !(key in schema.properties)));
  if (unknown) throw new Refusal(422, `Unknown key ${unknown} in the body`, true);
  return Object.fromEntries(params);
}

/** What a route returned, as a whole response that GitHub's schema accepts. */
export function respond(route: string, value: unknown) {
  if (value === undefined) return { status: 204, body: undefined };
  const { responses } = operations[route];
  const status = route.startsWith("POST") && responses[201] ? 201 : 200;
  const schema = jsonSchemaOf(responses[status]);
  if (!schema) return { status, body: value };
  const body = complete(schema, value);
  check(schema, body, "response", 500);
  return { status, body };
}

const FORMATS = { "date-time": "2020-01-01T00:00:00Z", uri: "https://example.invalid/", email: "a@example.invalid" };
const BLANKS = { integer: 0, number: 0, boolean: false, null: null };

/** Adds the required fields that `value` lacks. */
function complete(reference, value) {
  const schema = resolve(reference);
  if (value === null || (value === undefined && schema.nullable)) return null;
  if (value !== undefined && typeof value !== "object") return value;
  const branches = (schema.oneOf ?? schema.anyOf)?.map(resolve);
  if (branches) return complete(closest(branches, value), value);
  if (schema.allOf) return schema.allOf.reduce((whole, part) => complete(part, whole), value);
  if (schema.type === "array") return (value ?? []).map((item) => complete(schema.items, item));
  if (value === undefined && schema.enum) return schema.enum[0];
  if (value === undefined && schema.type === "string") return FORMATS[schema.format] ?? "x";
  if (value === undefined && schema.type in BLANKS) return BLANKS[schema.type];
  const whole = { ...value };
  // GitHub's description requires a few keys that it never defines.
  for (const key of schema.required ?? []) if (!schema.properties?.[key]) whole[key] ??= null;
  for (const [key, property] of Object.entries(schema.properties ?? {})) {
    if (whole[key] !== undefined || schema.required?.includes(key)) whole[key] = complete(property, whole[key]);
  }
  return whole;
}

/** The branch that knows most of the value's keys, and of those the one that asks for fewest more. */
function closest(branches, value) {
  if (value === undefined) return branches.find(({ type }) => type === "null") ?? branches[0];
  const score = ({ type = "object", properties = {}, required = [] }) =>
    type !== (Array.isArray(value) ? "array" : "object")
      ? Number.NEGATIVE_INFINITY
      : Object.keys(value).filter((key) => key in properties).length * 100 -
        required.filter((key) => !(key in value)).length;
  return branches.reduce((best, branch) => (score(branch) > score(best) ? branch : best));
}
