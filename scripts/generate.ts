// Writes the files that are derived from others. Names choose among them; --check only reports stale ones.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { parseArgs } from "node:util";

type Files = Record<string, string>;

const GENERATORS: Record<string, () => Promise<Files>> = {
  validators: async () => (await import("./generate/validators.js")).generateValidatorIndex(),
  schema: async () => (await import("./generate/policy.js")).generatePolicyFiles(),
  docs: async () => (await import("./generate/docs.js")).generateDocs(),
};

const { values, positionals } = parseArgs({ options: { check: { type: "boolean" } }, allowPositionals: true });

for (const name of positionals.length > 0 ? positionals : Object.keys(GENERATORS)) {
  const generate = GENERATORS[name];
  if (!generate) throw new Error(`Choose among: ${Object.keys(GENERATORS).join(", ")}.`);
  for (const [path, content] of Object.entries(await generate())) {
    if (existsSync(path) && readFileSync(path, "utf8") === content) continue;
    if (values.check) {
      console.error(`${path} is stale. Run \`npm run generate\`.`);
      process.exitCode = 1;
      continue;
    }
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    console.log(`Wrote ${path}`);
  }
}
