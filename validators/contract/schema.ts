import * as z from "zod/mini";
import {
  type Change,
  clip,
  count,
  defineValidator,
  described,
  type Finding,
  GateError,
  messageOf,
  pathMatcher,
  pathsOf,
  resultOf,
  type Side,
} from "../../src/sdk/builtin.js";
import type { SchemaCheck, Violation } from "../shared/documents/json-schema.js";
import { globs, text } from "../shared/documents/options.js";
import { lacking } from "../shared/source/lists.js";

const rule = z.strictObject({
  files: described(z.clone(globs), "The JSON, YAML or TOML files to check."),
  schema: described(
    z.union([text, z.record(z.string(), z.unknown())]),
    "A JSON Schema, or its path from the repository's root.",
  ),
});

const MOST_FINDINGS_A_FILE = 20;

export default defineValidator({
  id: "contract:schema",
  description: "JSON and YAML files fit their JSON Schema",
  options: z.strictObject({
    rules: described(z.array(rule).check(z.minLength(1)), "Each is `{ files, schema }`."),
  }),
  async run({ change, options, redact }) {
    const findings: Finding[] = [];
    for (const one of options.rules)
      findings.push(...(await findingsOf(change, one, (what) => clip(redact(what), 300))));
    return resultOf(findings, {
      clean: "The files fit their schemas.",
      found: `${count(findings.length, "schema violation")}.`,
    });
  },
});

interface Compiled {
  check?: SchemaCheck;
  fault?: string;
  /** The files that the schema was read from, with their content. */
  sources: Map<string, string | undefined>;
}

async function compile(change: Change, side: Side, schema: string | object): Promise<Compiled> {
  const { compileSchema } = await import("../shared/documents/json-schema.js");
  const sources = new Map<string, string | undefined>();
  const read = async (path: string): Promise<string | undefined> =>
    sources.set(path, await change.read(side, path)).get(path);
  return compileSchema(schema, read).then(
    (check) => ({ check, sources }),
    (thrown: unknown) => ({ fault: messageOf(thrown), sources }),
  );
}

async function findingsOf(
  change: Change,
  { files, schema }: z.infer<typeof rule>,
  shown: (text: string) => string,
): Promise<Finding[]> {
  const governed = pathMatcher([files].flat());
  const { formatOf } = await import("../shared/documents/document.js");
  // Any data file may be a part of the schema.
  if (
    !change.files.some((file) =>
      pathsOf(file).some((path) => governed(path) || path === schema || /^(json|yaml|toml)$/.test(formatOf(path))),
    )
  )
    return [];
  const [base, head] = await Promise.all([compile(change, "base", schema), compile(change, "head", schema)]);
  const name = typeof schema === "string" ? `the schema ${schema}` : "the policy's schema";
  if (head.check === undefined) {
    const problem = `This change cannot be checked against ${name}: ${shown(head.fault ?? "")}.`;
    if (base.check === undefined)
      throw new GateError("bad-schema", problem, "Correct the schema, or its path in the policy.");
    return [
      {
        path: typeof schema === "string" ? schema : undefined,
        rule: "schema-broken",
        message: `${problem} Repair or restore it.`,
      },
    ];
  }

  const schemaChanged = [...head.sources].some(([path, content]) => base.sources.get(path) !== content);
  const oldPaths = new Map(
    change.files.filter((file) => file.status !== "deleted").map((file) => [file.path, file.oldPath ?? file.path]),
  );
  const paths = (schemaChanged ? await change.list("head") : [...oldPaths.keys()]).filter(
    (path) => governed(path) && !head.sources.has(path),
  );
  const findings: Finding[] = [];
  for (const path of paths) {
    const content = (await change.read("head", path)) ?? "";
    const oldPath = oldPaths.get(path) ?? path;
    const introduced = async (violations: Violation[] = []): Promise<Violation[]> => {
      const before = violations.length > 0 && governed(oldPath) ? await change.read("base", oldPath) : undefined;
      return lacking(violations, (before === undefined ? [] : await base.check?.(oldPath, before)) ?? [], keyOf).slice(
        0,
        MOST_FINDINGS_A_FILE,
      );
    };
    const violations = await introduced(await head.check(path, content));
    for (const { what, line } of violations) {
      findings.push({
        path,
        line: line(),
        rule: "invalid",
        message: `Against ${name}, ${shown(what)}. Correct the file.`,
      });
    }
    // The change does not judge itself: a person sees data that only its own edit of the schema lets in.
    const [excused] =
      schemaChanged && violations.length === 0 ? await introduced(await base.check?.(path, content)) : [];
    if (excused) {
      const message = `This fits only because the change also edits ${name}. Before that, ${shown(excused.what)}. Correct the file, or ask a maintainer to accept the new schema.`;
      findings.push({ path, line: excused.line(), rule: "schema-changed", level: "review", message });
    }
  }
  return findings;
}

/** An item's index shifts, so it is left out when violations are compared with the base's. */
function keyOf({ what }: Violation): string {
  return what.replace(/\/\d+\b/g, "/");
}
