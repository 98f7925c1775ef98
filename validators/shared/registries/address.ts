import { execFile } from "node:child_process";
import { devNull } from "node:os";
import { delimiter, isAbsolute, relative } from "node:path";
import { GateError, lazy, memoize, type ValidatorContext } from "../../../src/sdk/builtin.js";
import type { AddedPackage } from "./added.js";

export type Runner = Pick<ValidatorContext, "env" | "artifactsDir" | "workspaceRoot" | "signal">;
export type PackageManager = "npm" | "yarn" | "pip";
type Context = Runner & Pick<ValidatorContext<{ npmRegistry?: string; pypiIndex?: string }>, "options" | "change">;

/** Finds the registry for a package: in the options, or else where the runner's own npm or pip would look. */
export function registryFinder(context: Context): (added: AddedPackage) => Promise<string> {
  const { options, env } = context;
  const npm = memoize((key: string) => ask(context, "npm", ["config", "get", key, "--global"]));
  const pip = lazy(
    async () => (await askPip(context, "config", "get", "global.index-url")) ?? (await defaultRegistry(context, "pip")),
  );

  return async ({ ecosystem, name }) => {
    const option = ecosystem === "npm" ? "npmRegistry" : "pypiIndex";
    if (options[option] !== undefined) return options[option];
    const scope = /^@[\w.-]+(?=\/)/.exec(name)?.[0];
    const inherited = await notFromChange(
      context,
      ecosystem === "npm" ? (env.npm_config_registry ?? env.NPM_CONFIG_REGISTRY) : env.PIP_INDEX_URL,
    );
    const found =
      ecosystem === "npm"
        ? ((scope && (await npm(`${scope}:registry`))) ?? inherited ?? (await npm("registry")))
        : (inherited ?? (await pip()));
    if (found) return found;
    const tool = ecosystem === "npm" ? "npm" : "pip";
    throw new GateError(
      "no-registry",
      `No registry is known for ${ecosystem} packages: ${tool} did not name one.`,
      `Set the option ${option}, or install ${tool} on the runner.`,
    );
  };
}

/** The registry that the runner's own tool uses when nothing is configured. */
export function defaultRegistry(context: Runner, tool: PackageManager): Promise<string | undefined> {
  if (tool === "yarn") return ask(context, "yarn", ["config", "get", "registry", "--no-default-rc", "--offline"]);
  // Only its help tells pip's.
  if (tool === "pip")
    return askPip({ ...context, env: { ...context.env, PIP_CONFIG_FILE: devNull } }, "install", "--help");
  return ask(context, "npm", ["config", "get", "registry", "--global", "--userconfig=none", "--globalconfig=nothing"]);
}

function askPip(context: Runner, ...args: string[]): Promise<string | undefined> {
  return ask(context, process.platform === "win32" ? "python" : "python3", ["-I", "-m", "pip", ...args]);
}

/** A package manager that starts the gate may export the project's settings, which the change can edit. */
async function notFromChange({ change }: Context, address: string | undefined): Promise<string | undefined> {
  if (!address) return undefined;
  const settings = change.files.filter(({ path }) => /(^|\/)\.(npmrc|yarnrc|env)[^/]*$/.test(path));
  return settings.some((file) => file.mayContain(address.replace(/\/$/, ""))) ? undefined : address;
}

/** The first address that a program prints. It runs in an empty folder, and is never one of the checkout's. */
function ask(
  { env, artifactsDir, workspaceRoot, signal }: Runner,
  program: string,
  args: string[],
): Promise<string | undefined> {
  const outside = (folder: string): boolean => isAbsolute(folder) && /^\.\.|^\w:/.test(relative(workspaceRoot, folder));
  const kept = Object.entries(env).filter(([name]) => !/^(npm_config_registry|pip_index_url)$/i.test(name));
  const PATH = (env.PATH ?? "").split(delimiter).filter(outside).join(delimiter) || artifactsDir;
  const quiet = {
    COLUMNS: "1000",
    COREPACK_ENABLE_NETWORK: "0",
    COREPACK_ENABLE_PROJECT_SPEC: "0",
    YARN_IGNORE_PATH: "1",
    npm_config_update_notifier: "false",
    npm_config_logs_max: "0",
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
  };
  // On Windows npm and Yarn are batch files. No argument holds anything that a shell would read.
  const settings = {
    cwd: artifactsDir,
    env: { ...Object.fromEntries(kept), ...quiet, PATH },
    signal,
    shell: process.platform === "win32",
  };
  return new Promise((resolve) => {
    execFile(program, args, settings, (error, output) => {
      resolve(error ? undefined : /(?:^|--index-url[^(]*\(default:?\s+)(https?:\/\/[^\s)]+)/.exec(output)?.[1]);
    });
  });
}
