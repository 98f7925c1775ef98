import { networkInterfaces } from "node:os";
import { join } from "node:path";

/** A program of STEERGATE_TOOLS. None is handed out where it could reach another host. */
export function tool(name: string) {
  const folder = process.env.STEERGATE_TOOLS;
  if (!folder || Object.keys(networkInterfaces()).join() !== "lo") throw new Error("Use `npm run test:runner`.");
  return join(folder, name);
}
