import type { Interface } from "node:readline";
import type { Writable } from "node:stream";
import type { ChannelOptions } from "birpc";

export interface PluginService {
  names(): string[];
  call(name: string, input: unknown, output: unknown): Promise<unknown>;
}

/** One JSON message a line. */
export function lineChannel(lines: Interface, output: Writable): ChannelOptions {
  return {
    post: (line) => output.write(`${line}\n`),
    on: (receive) => lines.on("line", receive),
    serialize: (message) => JSON.stringify(message, (_key, value) => (value instanceof Error ? value.message : value)),
    deserialize: JSON.parse,
  };
}
