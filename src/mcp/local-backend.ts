import type { Gate } from "../gate.js";
import { localTask } from "../hook/task.js";
import { VERSION } from "../installation.js";
import { type LocalOptions, withLocalGate } from "../local.js";
import { messageOf, problemOf } from "../model/errors.js";
import { createRedactor, redactAll, secretsIn } from "../model/redact.js";
import type { PluginTool } from "../plugins/host.js";
import { plain } from "../render/safe-text.js";
import { listedSkills, loadSkills } from "../skills/load.js";
import type { Backend, ToolListing, ToolReply } from "./backend.js";
import { type Call, OWN_TOOLS } from "./own-tools.js";
import { truncate } from "./truncate.js";

/** Opens the gate afresh for each request, so that it sees the worktree, the base and the policy as they are now. */
export function localBackend(options: LocalOptions, agent?: string): Backend {
  const redactEnv = createRedactor(secretsIn(options.env));
  // Agents list once, at the start. A broken policy must not take away the tools that would tell them about it.
  const listing = <Item>(list: (gate: Gate) => Promise<Item[]>): Promise<Item[]> =>
    withLocalGate(options, async (gate) => redactAll(await list(gate), gate.redact)).catch((thrown) => {
      options.log?.warn(redactEnv(messageOf(thrown)));
      return [];
    });

  return {
    version: VERSION,
    async tools() {
      const own = OWN_TOOLS.map(({ run: _, ...tool }) => tool);
      return [...own, ...(await listing(listPluginTools))];
    },
    skills: () =>
      listing(async ({ policy, plugins }) =>
        listedSkills(await loadSkills(policy, plugins)).map(({ name, description, body }) => ({
          name,
          description,
          body,
        })),
      ),
    async call(name, args, signal) {
      let redact = redactEnv;
      const reply = await withLocalGate({ ...options, policyOnly: name !== "check" }, (gate, { layout }) => {
        redact = gate.redact;
        return runTool(name, args, { gate, signal, task: { ...localTask(layout.gitDir, options.env), agent } });
      }).catch((thrown): ToolReply => {
        const { message, fix } = problemOf(thrown);
        return { text: plain(`${message}\nFix: ${fix}`), isError: true };
      });
      return reply && { ...reply, text: truncate(redact(reply.text)) };
    },
  };
}

function nameOf({ id, plugin }: PluginTool): string {
  return OWN_TOOLS.some(({ name }) => name === id) ? `${plugin}_${id}` : id;
}

/** Less those of a plugin that has been disabled, which is in the log. */
async function listPluginTools({ plugins }: Gate): Promise<ToolListing[]> {
  const listed = await Promise.allSettled(
    plugins.tools.map(async (tool) => ({
      name: nameOf(tool),
      description: tool.description,
      inputSchema: await tool.argsSchema(),
    })),
  );
  return listed.flatMap((outcome) => (outcome.status === "fulfilled" ? outcome.value : []));
}

async function runTool(name: string, args: unknown, call: Call): Promise<ToolReply | undefined> {
  const own = OWN_TOOLS.find((tool) => tool.name === name);
  if (own) return own.run(args, call);
  const contributed = call.gate.plugins.tools.find((tool) => nameOf(tool) === name);
  return contributed && { text: await contributed.execute(args, call.signal) };
}
