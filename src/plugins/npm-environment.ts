import { existsSync, readFileSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { parse } from "ini";
import { decode } from "../model/text.js";
import { childEnvironment } from "../process/environment.js";
import { pathInside } from "../process/path-inside.js";

/**
 * What npm runs with. Started through `npx` or a package script, the gate inherits the checkout's .npmrc as variables
 * and its node_modules/.bin on the path: both are the change's, so both are taken out.
 */
export function npmEnvironment(env: NodeJS.ProcessEnv, workspaceRoot: string): Record<string, string> {
  const projects = env.npm_execpath ? [workspaceRoot, env.npm_config_local_prefix, env.INIT_CWD] : [];
  const inherited = new Set(projects.flatMap((folder) => (folder ? variablesOf(join(folder, ".npmrc")) : [])));
  const trusted = (folder: string): boolean => isAbsolute(folder) && pathInside(workspaceRoot, folder) === undefined;
  return Object.fromEntries(
    Object.entries(childEnvironment(env))
      .filter(([name]) => !inherited.has(name))
      .map(([name, value]) => [
        name,
        /^path$/i.test(name) ? value.split(delimiter).filter(trusted).join(delimiter) : value,
      ]),
  );
}

function variablesOf(npmrc: string): string[] {
  const keys = existsSync(npmrc) ? Object.keys(parse(decode(readFileSync(npmrc)))) : [];
  return keys.map((key) => `npm_config_${key.replaceAll("-", "_").toLowerCase()}`);
}
