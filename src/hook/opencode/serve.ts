import { createInterface } from "node:readline";
import { createBirpc } from "birpc";
import { withLocalGate } from "../../local.js";
import { lineChannel, type PluginService } from "./channel.js";

/** `steergate hook opencode serve`: keeps the plugins loaded in Node for opencode's own hooks, until stdin ends. */
export async function servePluginHooks(): Promise<void> {
  await withLocalGate(
    { directory: process.cwd(), env: process.env, policyOnly: true },
    async ({ plugins }, repository) => {
      repository.close();
      const service: PluginService = {
        names: () => [...new Set(plugins.opencode.map(({ name }) => name))],
        async call(name, input, output) {
          let changed = output;
          for (const hook of plugins.opencode.filter((each) => each.name === name))
            changed = await hook.call(input, changed);
          return changed;
        },
      };
      const lines = createInterface({ input: process.stdin });
      createBirpc(service, lineChannel(lines, process.stdout));
      await new Promise((resolve) => lines.once("close", resolve));
    },
  );
}
