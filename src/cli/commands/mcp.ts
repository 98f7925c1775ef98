import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { distFile } from "../../installation.js";
import type * as ServerBundle from "../../mcp/server.js";
import { type GateFlags, localOptions, withGateOptions } from "../options.js";

export function register(program: Command): void {
  withGateOptions(program.command("mcp").description("serve the gate to an agent over MCP, on stdio"))
    .option("--agent <name>", "the agent's profile")
    .action(async (flags: GateFlags & { agent?: string }) => {
      const { localBackend } = await import("../../mcp/local-backend.js");
      const { serve }: typeof ServerBundle = await import(
        /* webpackIgnore: true */ pathToFileURL(distFile("mcp.mjs")).href
      );
      await serve(localBackend(localOptions(flags), flags.agent));
    });
}
