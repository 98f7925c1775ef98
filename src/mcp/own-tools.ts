import { setMaxListeners } from "node:events";
import * as z from "zod/mini";
import type { Gate } from "../gate.js";
import { itemNamed } from "../gate-catalog.js";
import { boundsOf, scopeRulesOf } from "../hook/bounds.js";
import { messageOf } from "../model/errors.js";
import type { Task } from "../model/task.js";
import { renderExplanation, renderList } from "../render/explain.js";
import { renderJson } from "../render/json.js";
import { renderText } from "../render/text.js";
import { checkArgs } from "../sdk/checked-args.js";
import { described } from "../sdk/helpers.js";
import { jsonSchemaOf } from "../sdk/json-schema.js";
import { listedSkills, loadSkills, skillNamed, skillTextFor } from "../skills/load.js";
import type { ToolListing, ToolReply } from "./backend.js";

export interface Call {
  gate: Gate;
  task: Task;
  signal: AbortSignal;
}

export interface OwnTool extends ToolListing {
  run(args: unknown, call: Call): Promise<ToolReply>;
}

function tool<Shape extends z.core.$ZodShape>(
  listing: Omit<ToolListing, "inputSchema">,
  shape: Shape,
  run: (args: z.output<z.ZodMiniObject<Shape, z.core.$strict>>, call: Call) => Promise<ToolReply>,
): OwnTool {
  const schema = z.strictObject(shape);
  const inputSchema = jsonSchemaOf(schema);
  return { ...listing, inputSchema, run: async (args, call) => run(checkArgs(schema, args), call) };
}

const check = tool(
  {
    name: "check",
    description:
      "Run the gate on the worktree, uncommitted and untracked files included, and get the verdict with what to fix. Call it before you say that you are done.",
  },
  {
    only: described(
      z.optional(z.array(z.string())),
      "Run just these validator ids. Only a full check shows that the work is done.",
    ),
    validators: described(z.optional(z.array(z.string())), "Also run these validator ids."),
    format: described(z.optional(z.enum(["text", "json"])), "Default: text."),
  },
  async ({ only, validators = [], format }, { gate, task, signal }) => {
    // Each running validator listens to it, and Node would report more than ten as a leak.
    setMaxListeners(0, signal);
    const request = { task: { ...task, validators: [...task.validators, ...validators] }, signal };
    const report = await gate.run({ ...request, only: only?.length ? only : undefined });
    return { text: format === "json" ? renderJson(report) : renderText(report), isError: report.verdict === "error" };
  },
);

const explain = tool(
  {
    name: "explain",
    description:
      "Say what a validator checks, how this repository sets it, and how to clear it. With no id, list them all.",
    readOnly: true,
  },
  { id: described(z.optional(z.string()), "Such as boundary:scope.") },
  async ({ id }, { gate }) => {
    if (id === undefined) return { text: renderList(await gate.catalog()) };
    const item = await itemNamed(gate, id);
    const skill = await loadSkills(gate.policy, gate.plugins).then(
      (skills) => skillTextFor(item.id, gate.policy, skills),
      (thrown) => `The skills cannot be read. ${messageOf(thrown)}`,
    );
    return { text: [await renderExplanation(item), skill].filter(Boolean).join("\n") };
  },
);

const task = tool(
  {
    name: "task",
    description:
      "Get the current task: where you may write (an empty scope sets no bound), and the validators that it asks for.",
    readOnly: true,
  },
  {},
  async (_args, { gate, task: current }) => {
    const { id, validators, config } = current;
    const [own = [], ...alsoWithin] = boundsOf(scopeRulesOf(gate.policy, gate.plugins), current);
    const facts = { id, scope: own, alsoWithin, validators, config };
    return { text: JSON.stringify(facts, null, 2) };
  },
);

const skill = tool(
  { name: "skill", description: "Read one of this repository's skills. With no name, list them.", readOnly: true },
  { name: described(z.optional(z.string()), "The skill's name.") },
  async ({ name }, { gate }) => {
    const skills = listedSkills(await loadSkills(gate.policy, gate.plugins));
    if (name !== undefined) return { text: skillNamed(name, skills).body };
    return { text: skills.map((listed) => `${listed.name}: ${listed.description}`).join("\n") };
  },
);

export const OWN_TOOLS: readonly OwnTool[] = [check, explain, task, skill];
