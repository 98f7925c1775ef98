import type { JsonSchema } from "../plugins/host.js";

export interface ToolListing {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  readOnly?: boolean;
}

export interface ToolReply {
  text: string;
  isError?: boolean;
}

export interface SkillListing {
  name: string;
  description: string;
  body: string;
}

/** What the server offers. It is handed to the server's bundle, which then need not hold a second engine. */
export interface Backend {
  version: string;
  tools(): Promise<ToolListing[]>;
  /** Undefined when there is no such tool. Never throws. */
  call(name: string, args: unknown, signal: AbortSignal): Promise<ToolReply | undefined>;
  skills(): Promise<SkillListing[]>;
}
