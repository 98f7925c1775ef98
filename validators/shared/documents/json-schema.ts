import { Ajv, type AnySchemaObject, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { isFields, withinTime } from "../../../src/sdk/builtin.js";
import { type Document, formatOf, parseDocument } from "./document.js";
import { type KeyPath, textOf, valueAt } from "./values.js";

export interface Violation {
  /** What is wrong, and with which value. */
  what: string;
  /** Looked up on demand, as a file may break its schema in thousands of places. */
  line(): number | undefined;
}

export type SchemaCheck = (path: string, text: string) => Promise<Violation[]>;

const ORIGIN = "repository:/";

/** Compiles a schema, or the one at a path. `$ref` reaches other files through `read`, and never the network. */
export async function compileSchema(
  given: string | object,
  read: (path: string) => Promise<string | undefined>,
): Promise<SchemaCheck> {
  const load = async (path: string): Promise<AnySchemaObject> => {
    const text = await read(path);
    if (text === undefined) throw new Error(`${path} does not exist`);
    const { value, fault } = await parseDocument(path, text, dataFormatOf(path));
    if (!isFields(value)) throw new Error(`${path} cannot be parsed: ${fault?.cause ?? "it holds no object"}`);
    return value;
  };
  const root = typeof given === "string" ? await load(given) : given;
  const location = new URL(typeof given === "string" ? given : "", ORIGIN);
  // A published schema names itself by its address, and its neighbours relative to that.
  const published = textOf(valueAt(root, "$id")).replace(/[^/]*$/, "");
  const loadSchema = async (uri: string): Promise<AnySchemaObject> => {
    const url = new URL(published !== "" && uri.startsWith(published) ? uri.slice(published.length) : uri, location);
    if (!url.href.startsWith(ORIGIN)) throw new Error(`it refers to ${uri}, and schemas are never downloaded`);
    return withoutDraft(await load(decodeURIComponent(url.pathname.slice(1))));
  };

  const draft = textOf(valueAt(root, "$schema"));
  const Compiler = draft.includes("2020-12") ? Ajv2020 : draft.includes("2019-09") ? Ajv2019 : Ajv;
  const ajv = new Compiler({ allErrors: true, strict: false, logger: false, loadSchema });
  formats.default(ajv);
  const validate = await ajv.compileAsync({ $id: location.href, ...withoutDraft(root) });
  return async (path, text) =>
    (await documentsOf(path, text)).flatMap((document) => [
      ...repeatsIn(document),
      ...violationsOf(validate, path, document),
    ]);
}

/** The draft has chosen the compiler, which knows only one spelling of each draft's address. */
function withoutDraft(schema: AnySchemaObject): AnySchemaObject {
  const { $schema: _draft, $async: _async, ...rest } = schema;
  return rest;
}

function dataFormatOf(path: string): "json" | "yaml" | "toml" {
  const format = formatOf(path);
  return format === "yaml" || format === "toml" ? format : "json";
}

async function documentsOf(path: string, text: string): Promise<Document[]> {
  const first = await parseDocument(path, text, dataFormatOf(path));
  return [first, ...(first.following ?? []).map((next) => ({ ...first, ...next }))];
}

/** Readers disagree on which of the two values counts, and only one would be checked. */
function repeatsIn({ repeatedKeys }: Document): Violation[] {
  return (repeatedKeys?.() ?? []).map(({ key, line }) => ({ what: `the key ${key} is repeated`, line: () => line }));
}

function violationsOf(validate: ValidateFunction, path: string, { value, fault, lineOf }: Document): Violation[] {
  if (fault) return [{ what: `the file cannot be parsed (${fault.cause})`, line: () => fault.line }];
  withinTime(
    10_000,
    () => validate(value ?? null),
    () => `Checking ${path} against its schema`,
  );
  const errors = validate.errors ?? [];
  // Each alternative of a choice complains in its own way. The choice's own error stands for them.
  const choices = new Set(
    errors.filter(({ keyword }) => /^(any|one)Of$/.test(keyword)).map(({ instancePath }) => instancePath),
  );
  return errors
    .filter(
      ({ keyword, instancePath }) => keyword !== "if" && (/^(any|one)Of$/.test(keyword) || !choices.has(instancePath)),
    )
    .map((error) => {
      const keys: KeyPath = error.instancePath
        .split("/")
        .slice(1)
        .map((key) => (/^\d+$/.test(key) ? Number(key) : key.replaceAll("~1", "/").replaceAll("~0", "~")));
      const extra = textOf(error.params.additionalProperty ?? error.params.unevaluatedProperty);
      const what = `${error.instancePath || "the document"} ${error.message}${detailOf(error, extra)}`;
      return { what, line: () => lineOf(extra === "" ? keys : [...keys, extra]) };
    });
}

function detailOf({ params }: ErrorObject, extra: string): string {
  const allowed = params.allowedValues ?? params.allowedValue;
  return extra !== "" ? `: ${extra}` : allowed === undefined ? "" : `: ${JSON.stringify(allowed)}`;
}
