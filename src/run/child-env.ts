import type { Entry } from "../policy/types.js";
import type { RunServices } from "./services.js";

/** The whole environment of an entry's child: the job's, the entry's own, then `extra`, as middleware leaves them. */
export async function environmentFor(
  entry: Entry,
  { childEnv, plugins }: RunServices,
  extra: Record<string, string> = {},
): Promise<Record<string, string>> {
  const own = Object.entries(entry.env ?? {}).map(([name, value]) => [name, String(value)]);
  const input = { id: entry.id, env: { ...Object.fromEntries(own), ...extra } };
  const added = await plugins.through("command.env", input, async ({ env }) => env, entry);
  return { ...childEnv, ...added };
}
