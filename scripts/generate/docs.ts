import { readFileSync } from "node:fs";
import fastGlob from "fast-glob";
import { parse } from "yaml";
import { presetEntries } from "../../src/policy/preset.js";
import { settingRows } from "../../src/render/settings.js";
import { jsonSchemaOf } from "../../src/sdk/json-schema.js";
import type { Validator } from "../../src/sdk/validator.js";
import { BUILTINS } from "../../validators/index.js";
import { policyReference } from "./policy.js";
import { markdownTable } from "./table.js";

const BLOCK = /(<!-- generated:(\w+) -->\n)[\s\S]*?(<!-- \/generated -->)/g;

const SECTIONS: Record<string, (page: string) => string | Promise<string>> = {
  options: optionsTable,
  policy: policyReference,
  action: actionTables,
  validators: validatorTable,
  workflow: () => `\`\`\`yaml\n${readFileSync("examples/workflows/one-step.yml", "utf8")}\`\`\``,
};

/** Every page, with what lies between its `generated` comments made afresh. */
export async function generateDocs(): Promise<Record<string, string>> {
  const pages: Record<string, string> = {};
  for (const page of fastGlob.sync(["README.md", "docs/**/*.md"])) {
    let text = readFileSync(page, "utf8");
    for (const [block, opening, name = "", closing] of text.matchAll(BLOCK)) {
      const section = SECTIONS[name];
      if (!section) throw new Error(`${page} asks for generated:${name}, which nothing generates.`);
      const content = await section(page);
      text = text.replace(block, () => `${opening}${content}\n${closing}`);
    }
    pages[page] = text;
  }
  return pages;
}

async function builtin(id: string): Promise<Validator> {
  const load = BUILTINS[id];
  if (!load) throw new Error(`There is no built-in ${id}.`);
  return (await load()).default;
}

async function optionsTable(page: string): Promise<string> {
  const { options } = await builtin(page.replace(/^docs\/validators\/|\.md$/g, "").replace("/", ":"));
  const rows = settingRows(options ? jsonSchemaOf(options) : {}).map(
    ({ key, type, required, default: fallback, description }) => [
      `\`${key}\``,
      type,
      required ? "required" : fallback ? `\`${fallback}\`` : "",
      description,
    ],
  );
  return rows.length === 0 ? "None." : markdownTable(["Option", "Value", "Default", "Meaning"], rows);
}

async function validatorTable(): Promise<string> {
  const rows = Object.keys(BUILTINS).map(async (id) => {
    const { description = "", requires = [] } = await builtin(id);
    const { agent = "", human = "" } = presetEntries("recommended")[id]?.level ?? {};
    return [`[\`${id}\`](validators/${id.replace(":", "/")}.md)`, description, agent, human, requires.join(", ")];
  });
  return markdownTable(["Id", "Passes when", "Agent", "Human", "Requires"], await Promise.all(rows));
}

function actionTables(): string {
  type Fields = Record<string, { description: string; default?: string }>;
  const { inputs, outputs }: { inputs: Fields; outputs: Fields } = parse(readFileSync("action.yml", "utf8"));
  const inputRows = Object.entries(inputs).map(([name, field]) => [
    `\`${name}\``,
    field.default ? `\`${field.default}\`` : "",
    field.description,
  ]);
  const outputRows = Object.entries(outputs).map(([name, { description }]) => [`\`${name}\``, description]);
  return `${markdownTable(["Input", "Default", "Meaning"], inputRows)}\n\n${markdownTable(["Output", "Meaning"], outputRows)}`;
}
