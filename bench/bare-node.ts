import type { Contestant } from "./case.js";

export function bareNode(cwd: string, name = "node -e 0", code = "0"): Contestant {
  return { name, command: [process.execPath, "-e", code], cwd };
}
