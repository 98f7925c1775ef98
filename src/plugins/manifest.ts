import * as z from "zod/mini";
import { GateError } from "../model/errors.js";
import { CATEGORIES, categoryOf, ID_PATTERN } from "../model/ids.js";
import { checkShape } from "../sdk/checked.js";
import { HOOK_EVENTS } from "../sdk/hook.js";
import { MIDDLEWARE_POINTS } from "../sdk/middleware.js";
import { FUNCTION, SCHEMA } from "./protocol.js";

const callable = z.literal(FUNCTION, "Expected a function");
const schema = z.literal(SCHEMA, 'Expected a zod schema, made with the `z` of "steergate"');
const text = z.string().check(z.refine((value) => value !== FUNCTION && value !== SCHEMA, "Expected text"));
const name = z.string().check(z.regex(/^[a-z0-9][a-z0-9-]*$/, "Use lower-case letters, digits and hyphens"));
const word = z.string().check(z.regex(/^[A-Za-z0-9][\w-]*$/, "Use letters, digits, hyphens and underscores"));
const validatorId = z.string().check(z.regex(ID_PATTERN, "Write it as prefix:check-name, in lower case"));
/** Most plugins leave most lists out, and building a schema takes longer than using it. */
const listOf = <Item>(item: () => z.core.$ZodType<Item>) => z._default(z.array(z.lazy(item)), []);

const validator = z
  .strictObject({
    id: validatorId,
    category: z.optional(z.enum(CATEGORIES)),
    description: z.optional(text),
    options: z.optional(schema),
    env: listOf(() => text),
    requires: listOf(() => z.enum(["worktree", "exec", "github", "history"])),
    run: callable,
  })
  .check(
    z.refine(({ id, category }) => category !== undefined || categoryOf(id) !== undefined, {
      path: ["category"],
      error: `Needed when the id's prefix is not one of ${CATEGORIES.join(", ")}`,
    }),
    z.refine(({ requires }) => !(requires.includes("exec") && requires.includes("github")), {
      path: ["requires"],
      error: "exec cannot go with github, since a token never shares a job with the change's code",
    }),
  );

const matcher = () =>
  z.discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("all") }),
    z.strictObject({ kind: z.literal("tool"), name: text }),
    z.strictObject({ kind: z.literal("glob"), pattern: text }),
  ]);

const hook = () =>
  z
    .strictObject({
      id: word,
      event: z.enum(HOOK_EVENTS),
      matcher: z.optional(matcher()),
      command: z.optional(text),
      run: z.optional(callable),
    })
    .check(z.refine(({ command, run }) => !command !== !run, "Give it either `command` or `run`"));

const manifest = z.strictObject({
  name,
  version: z.optional(text),
  description: z.optional(text),
  env: listOf(() => text),
  init: z.optional(callable),
  dispose: z.optional(callable),
  validators: listOf(() => validator),
  middleware: z._default(z.partialRecord(z.enum(MIDDLEWARE_POINTS), callable), {}),
  commands: listOf(() => z.strictObject({ name, description: z.optional(text), run: callable })),
  expect: z._default(z.record(word, callable), {}),
  taskSources: listOf(() => z.strictObject({ name, read: callable })),
  hooks: listOf(hook),
  opencode: z._default(z.record(z.string(), callable), {}),
  tools: listOf(() =>
    z.strictObject({
      id: z.optional(word),
      description: text,
      args: z.optional(z.record(z.string(), schema, "Expected an object with a zod schema for each argument")),
      execute: callable,
    }),
  ),
  skills: listOf(() =>
    z.strictObject({
      name,
      description: text,
      hidden: z.optional(z.boolean()),
      validators: listOf(() => validatorId),
      body: text,
    }),
  ),
});

/** A plugin's definition, less its functions and schemas, which stay in its worker. */
export type Manifest = z.output<typeof manifest>;

/** Whether it was meant as a whole plugin, valid or not. */
export function isDefinition(outline: unknown): boolean {
  const keys = Object.keys(Object(outline));
  const isWork = (key: string): boolean => key in manifest.shape && !/^(name|version|description|env)$/.test(key);
  return keys.includes("name") && keys.some(isWork);
}

/** `stem` is the id of a tool that gives none. */
export function checkManifest(outline: unknown, stem: string): Manifest {
  // A file with no exports at all is CommonJS to Node, whose default export is an empty object.
  if (outline === undefined || JSON.stringify(outline) === "{}") {
    const fix =
      "Make its default export definePlugin({ name, validators, ... }). If it is no plugin, start its name with _.";
    throw new GateError("plugin-failed", "It has no default export.", fix);
  }
  const checked = checkShape(
    manifest,
    outline,
    (issues) =>
      new GateError(
        "plugin-failed",
        `Its definition is not valid. ${issues}`,
        "Correct it. Steergate's docs/plugins.md lists every key.",
      ),
  );
  const names = {
    validators: checked.validators.map(({ id }) => id),
    commands: checked.commands.map((command) => command.name),
    taskSources: checked.taskSources.map((source) => source.name),
    hooks: checked.hooks.map(({ id }) => id),
    tools: checked.tools.map(({ id = stem }) => id),
    skills: checked.skills.map((skill) => skill.name),
  };
  for (const [kind, list] of Object.entries(names)) {
    const repeated = list.find((item, index) => list.indexOf(item) !== index);
    if (repeated) throw new GateError("plugin-failed", `Two of its ${kind} are named ${repeated}.`, "Rename one.");
  }
  return checked;
}
