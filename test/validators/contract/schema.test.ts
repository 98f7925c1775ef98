import { expect, test } from "vitest";
import { runValidator, testValidator } from "../../../src/testing/index.js";
import schema from "../../../validators/contract/schema.js";

const SCHEMA = {
  required: ["port"],
  properties: { port: { type: "integer" }, mail: { format: "email" } },
  additionalProperties: false,
};
const options = { rules: [{ files: "conf/**", schema: "s/conf.json" }] };
const before = { "s/conf.json": JSON.stringify(SCHEMA) };
const adding = (name: string, path: string, text: string, findings: object[]) => ({
  name,
  options,
  before,
  after: { ...before, [path]: text },
  findings,
});

testValidator(test, schema, [
  adding("valid JSON with comments", "conf/a.json", '\uFEFF{ // web\r\n"port": 1, }', []),
  adding("a wrong type", "conf/a.json", '{\n"port": "1" }', [
    { line: 2, rule: "invalid", message: /\/port must be integer/ },
  ]),
  adding("an unknown key", "conf/a.yml", "port: 1\nprot: 2", [{ line: 2, message: /additional properties: prot/ }]),
  adding("a format", "conf/a.toml", 'port = 1\nmail = "x"', [{ line: 2, message: /email/ }]),
  adding("each document of a stream", "conf/a.yml", "port: 1\n---\nport: x\n---\n", [{ line: 3 }]),
  adding("broken syntax", "conf/a.yml", "port: [", [{ message: /cannot be parsed/ }]),
  adding("a repeated key", "conf/a.yml", "port: x\n'port': 1", [{ line: 2, message: /key port is repeated/ }]),
  adding("one in a later document", "conf/a.yml", "port: 1\n---\nport: 1\nport: 1", [{ line: 4 }]),
  adding("one in JSON", "conf/a.json", '{ "port": "x",\n"port": 1 }', [{ line: 2, message: /repeated/ }]),
  adding("a merged key overridden", "conf/a.yml", "<<: { port: 1 }\n<<: { port: 2 }\nport: 3", []),
  {
    name: "an edit to a TOML part of the schema",
    options,
    before: { "s/conf.json": '{ "$ref": "part.toml" }', "s/part.toml": "", "conf/a.json": "{}" },
    after: { "s/conf.json": '{ "$ref": "part.toml" }', "s/part.toml": 'required = ["port"]', "conf/a.json": "{}" },
    findings: [{ path: "conf/a.json", rule: "invalid" }],
  },
  adding("other files", "a.json", "[]", []),
  {
    name: "an old violation",
    options,
    before: { ...before, "conf/a.yml": "port: x" },
    after: { ...before, "conf/a.yml": "mail: a@b.co\nport: x" },
    findings: [],
  },
  {
    name: "a stricter schema checks unchanged files",
    options,
    before: { "s/conf.json": "{}", "conf/a.yml": "port: x" },
    after: { ...before, "conf/a.yml": "port: x" },
    findings: [{ path: "conf/a.yml", rule: "invalid" }],
  },
  {
    name: "a schema loosened to fit",
    options,
    before,
    after: { "s/conf.json": "{}", "conf/a.yml": "port: x" },
    findings: [{ rule: "schema-changed", level: "review" }],
  },
  {
    name: "a schema deleted",
    options,
    before,
    after: { "conf/a.yml": "port: x" },
    findings: [{ rule: "schema-broken" }],
  },
  ...[undefined, "https://acme.test/s/conf.json"].map(($id) => ({
    name: `a reference to a neighbour, with the id ${$id}`,
    options,
    after: {
      "s/conf.json": JSON.stringify({
        $schema: "https://json-schema.org/draft/2020-12/schema",
        $id,
        prefixItems: [{ $ref: "parts/port.yml" }],
      }),
      "s/parts/port.yml": "type: integer",
      "conf/a.json": '["x"]',
    },
    findings: [{ message: /\/0 must be integer/ }],
  })),
  {
    name: "an inline schema",
    options: { rules: [{ files: "*.json", schema: { enum: [1] } }] },
    after: { "a.json": "2" },
    findings: [{ message: /values: \[1\]/ }],
  },
]);

test.each([
  [{}, /s\/conf.json does not exist/],
  [{ "s/conf.json": '{ "$ref": "http://127.0.0.1:9/s.json" }' }, /never downloaded/],
])("a schema that was never usable is an error", async (files, message) => {
  await expect(
    runValidator(schema, { options, before: files, after: { ...files, "conf/a.json": "1" } }),
  ).rejects.toThrow(message);
});
