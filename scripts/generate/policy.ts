import { ID_PATTERN } from "../../src/model/ids.js";
import { entrySchema, policySchema } from "../../src/policy/schema.js";
import { type SettingRow, settingRows } from "../../src/render/settings.js";
import { jsonSchemaOf } from "../../src/sdk/json-schema.js";
import { BUILTINS } from "../../validators/index.js";
import { markdownTable } from "./table.js";

type Schema = Record<string, unknown>;
type ObjectSchema = Schema & { properties: Record<string, Schema> };

const reference = (name: string): Schema => ({ $ref: `#/definitions/${name}` });

/** The gate reads one text as a list of one. */
function oneOrMany(_key: string, value: { type?: unknown; items?: Schema } | null): unknown {
  return value?.type === "array" && value.items?.type === "string" ? { ...value, type: ["array", "string"] } : value;
}

/** For editors, most of which read draft 7. It knows each built-in's options too. */
export async function generatePolicyFiles(): Promise<Record<string, string>> {
  const policy = JSON.parse(JSON.stringify(jsonSchemaOf(policySchema, "draft-7")), oneOrMany) as ObjectSchema;
  const { validators = {}, rollout = {} } = policy.properties;
  const builtIns: Record<string, Schema> = {};
  for (const [id, load] of Object.entries(BUILTINS)) {
    const { description, options } = (await load()).default;
    // Another layer may set the options that are required.
    const { $schema, required, ...shape } = options ? jsonSchemaOf(options, "draft-7") : ({} as Schema);
    builtIns[id] = { description, allOf: [reference("entry")], properties: { options: shape } };
  }
  const definitions = {
    entry: validators.additionalProperties,
    validators: {
      ...validators,
      propertyNames: { pattern: ID_PATTERN.source },
      properties: builtIns,
      additionalProperties: reference("entry"),
    },
  };
  const rule = (rollout.items as ObjectSchema).properties;
  for (const key of Object.keys(rule).filter((name) => name !== "match")) rule[key] = { $ref: `#/properties/${key}` };
  policy.properties.validators = reference("validators");
  const schema = { title: "Steergate policy", ...policy, patternProperties: { "^x-": {} }, definitions };
  return { "schema/policy.schema.json": `${JSON.stringify(schema, undefined, 2)}\n` };
}

/** Every key of a policy file, as Markdown tables. */
export function policyReference(): string {
  const rows = settingRows(jsonSchemaOf(policySchema)).filter(
    ({ key }) => !/^(validators\.|rollout\[\]\.(?!match))/.test(key),
  );
  const sections: [string, RegExp][] = [
    ["Top level", /^[^.]+$/],
    ["The loop", /^(automation|waivers)\./],
    ["Agent profiles", /^agents\./],
    ["Inside the agent", /^(hooks|tiers|gates)\./],
    ["Rollout rules and exceptions", /^(rollout|exceptions)\[/],
  ];
  const tables = sections.map(([title, keys]) =>
    tableOf(
      title,
      rows.filter(({ key }) => keys.test(key)),
    ),
  );
  return tables
    .toSpliced(1, 0, tableOf("An entry of `validators`", settingRows(jsonSchemaOf(entrySchema))))
    .join("\n\n");
}

function tableOf(title: string, rows: readonly SettingRow[]): string {
  const cells = rows.map(({ key, type, description }) => [`\`${key}\``, type, description]);
  return `### ${title}\n\n${markdownTable(["Key", "Value", "Meaning"], cells)}`;
}
