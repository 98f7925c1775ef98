// Writes rest.generated.json: the operations that the stand-in serves, cut from GitHub's REST API description
// (github/rest-api-description, MIT, as published in @octokit/openapi 24.0.0). That package is 398 MB, so install it
// outside the project:
//   npx jiti test/support/github/generate-spec.ts DIR/node_modules/@octokit/openapi/generated/api.github.com.json
import { readFileSync, writeFileSync } from "node:fs";
import { ROUTES } from "./routes.js";

const PROSE = new Set(["description", "summary", "title", "example", "examples", "externalDocs", "tags", "headers"]);
const spec = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
const components = {};

function keep(reference: string) {
  const [, , kind, name] = reference.split("/");
  components[kind] ??= {};
  if (name in components[kind]) return;
  components[kind][name] = null;
  components[kind][name] = strip(spec.components[kind][name]);
}

function strip(node, holdsNames = false) {
  if (Array.isArray(node)) return node.map((item) => strip(item));
  if (node === null || typeof node !== "object") return node;
  if (typeof node.$ref === "string") keep(node.$ref);
  const entries = Object.entries(node).filter(([key]) => holdsNames || !(PROSE.has(key) || key.startsWith("x-")));
  const copy = Object.fromEntries(
    entries.map(([key, value]) => [key, strip(value, !holdsNames && key === "properties")]),
  );
  if (holdsNames || copy.nullable !== true) return copy;
  // ajv takes `nullable` only beside a `type`, and does not let it widen an `enum`.
  const { nullable, ...rest } = copy;
  if (copy.type === undefined) return { anyOf: [rest, { type: "null" }] };
  return copy.enum ? { ...copy, enum: [...new Set([...copy.enum, null])] } : copy;
}

const operations = Object.fromEntries(
  Object.keys(ROUTES)
    .sort()
    .map((route) => {
      const [method, path] = route.split(" ");
      const operation = spec.paths[path]?.[method.toLowerCase()];
      if (!operation) throw new Error(`GitHub has no operation ${route}`);
      const responses = Object.entries(operation.responses).filter(([status]) => Number(status) < 400);
      const { parameters = [], requestBody } = operation;
      return [route, strip({ parameters, requestBody, responses: Object.fromEntries(responses) })];
    }),
);
const credit = "Cut from github/rest-api-description (Copyright GitHub, MIT) by generate-spec.ts";
writeFileSync(
  new URL("rest.generated.json", import.meta.url),
  `${JSON.stringify({ credit, operations, components })}\n`,
);
