import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { distFile } from "../installation.js";
import { digest } from "../model/digest.js";
import { GateError } from "../model/errors.js";
import { clip, splitLines } from "../model/text.js";
import { atExit } from "../process/cleanup.js";
import { pathInside } from "../process/path-inside.js";
import { runProcess } from "../process/run.js";
import type { PluginRequest } from "./load.js";
import { writeShim, writeZodShim } from "./modules/shim.js";
import type { StagedPlugin } from "./modules/stage.js";
import { npmEnvironment } from "./npm-environment.js";

const LAYOUT_VERSION = 1;
const INSTALL_LIMIT_MS = 180_000;
const ENTRY = "entry.mjs";
/** Peers are left out, since shims supply those that a plugin has: `steergate` and `zod`. */
const INSTALL =
  "npm install --prefix . --global=false --ignore-scripts --legacy-peer-deps --no-bin-links --no-audit --no-fund --no-update-notifier --loglevel error";

interface Package {
  name: string;
  version: string;
}

/** Installs a package into a folder of its own, once for each cache. */
export async function installPlugin({ name, version }: Package, request: PluginRequest): Promise<StagedPlugin> {
  const env = npmEnvironment(request.env, request.workspaceRoot);
  const parent = cacheFolder(request) ?? request.scratch.folder("npm");
  const registries = Object.entries(env).filter(([variable]) => /^npm_config_.*registry$/i.test(variable));
  const folder = join(parent, digest([LAYOUT_VERSION, name, version, registries, distFile()]));
  if (!existsSync(join(folder, ENTRY))) {
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    const partial = mkdtempSync(`${folder}-`);
    const removePartial = (): void => rmSync(partial, { recursive: true, force: true, maxRetries: 3 });
    const forget = atExit(removePartial);
    try {
      request.log.info(`Installing the plugin ${name}@${version}`);
      await install({ name, version }, partial, env, request);
      // Another run may have got there first.
      if (!existsSync(join(folder, ENTRY))) {
        rmSync(folder, { recursive: true, force: true });
        renameSync(partial, folder);
      }
    } finally {
      forget();
      removePartial();
    }
  }
  return { root: realpathSync(join(folder, "node_modules")), url: pathToFileURL(join(folder, ENTRY)).href };
}

/** Never below the workspace, where Node would go on to look for packages in the change's own node_modules. */
function cacheFolder({ cacheDir, env, workspaceRoot }: PluginRequest): string | undefined {
  if (cacheDir === undefined) return undefined;
  const userCache = env.XDG_CACHE_HOME || env.LOCALAPPDATA || (env.HOME && join(env.HOME, ".cache"));
  const folders = [cacheDir, ...(userCache ? [join(userCache, "steergate")] : [])].map((cache) =>
    resolve(cache, "plugins"),
  );
  return folders.find((folder) => pathInside(workspaceRoot, folder) === undefined);
}

async function install(
  { name, version }: Package,
  cwd: string,
  env: Record<string, string>,
  { redact }: PluginRequest,
): Promise<void> {
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ private: true, dependencies: { [name]: version } }));
  const failed = (cause: string): GateError => {
    const fix =
      "Check the name and version, and that npm can reach the registry with the job's own .npmrc or NPM_CONFIG_ variables. The repository's .npmrc is not read.";
    return new GateError("plugin-failed", `npm could not install it: ${cause}`, fix);
  };
  const signal = AbortSignal.timeout(INSTALL_LIMIT_MS);
  const { exitCode, stderr } = await runProcess({ command: INSTALL, cwd, env, signal }).catch((thrown) => {
    throw signal.aborted ? failed(`it took more than ${INSTALL_LIMIT_MS / 1000} s.`) : thrown;
  });
  if (exitCode !== 0) {
    const lines = splitLines(redact(stderr)).map((line) => line.replace(/^npm (error|ERR!) ?/, "").trim());
    throw failed(clip(lines.filter(Boolean).slice(0, 2).join(": "), 400));
  }
  writeShim(cwd);
  if (!existsSync(join(cwd, "node_modules", "zod"))) await writeZodShim(cwd);
  const entry = `import * as plugin from ${JSON.stringify(name)};\nexport default plugin.default;\n`;
  writeFileSync(join(cwd, ENTRY), entry);
}
