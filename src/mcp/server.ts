import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  McpError,
} from "@modelcontextprotocol/sdk/types.js";
import type { Backend } from "./backend.js";

const INSTRUCTIONS =
  "Steergate decides whether a change to this repository is done. Call `task` before you start, and `check` before you say that you have finished. Fix what fails; never skip a test or suppress a finding to pass.";
/** Calls in flight may finish for this long after the client has closed its end. */
const LINGER_MS = 30_000;

/** Serves on stdio. The SDK's low-level server is used because plugins' schemas live in their workers. */
export async function serve(backend: Backend): Promise<void> {
  const server = new Server(
    { name: "steergate", version: backend.version },
    { capabilities: { tools: {}, prompts: {} }, instructions: INSTRUCTIONS },
  );

  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: (await backend.tools()).map(({ readOnly, inputSchema, ...tool }) => ({
      ...tool,
      inputSchema: { ...inputSchema, type: "object" as const },
      annotations: readOnly ? { readOnlyHint: true } : undefined,
    })),
  }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const reply = await backend.call(params.name, params.arguments ?? {}, signal);
    if (!reply) throw new McpError(ErrorCode.InvalidParams, `There is no tool ${params.name}.`);
    return { content: [{ type: "text", text: reply.text }], isError: reply.isError ?? false };
  });

  server.setRequestHandler(ListPromptsRequestSchema, async () => ({
    prompts: (await backend.skills()).map(({ name, description }) => ({ name, description })),
  }));

  server.setRequestHandler(GetPromptRequestSchema, async ({ params }) => {
    const skill = (await backend.skills()).find(({ name }) => name === params.name);
    if (!skill) throw new McpError(ErrorCode.InvalidParams, `There is no skill ${params.name}.`);
    return {
      description: skill.description,
      messages: [{ role: "user", content: { type: "text", text: skill.body } }],
    };
  });

  process.stdin.once("end", () => setTimeout(() => server.close(), LINGER_MS).unref());
  await server.connect(new StdioServerTransport());
}
