import type { Repository } from "../../git/repository.js";
import { VERSION } from "../../installation.js";
import { digest } from "../../model/digest.js";
import { commandShape } from "../../policy/sections/command.js";
import type { Entry } from "../../policy/types.js";
import type { RunServices } from "../services.js";
import { usesPluginForm } from "./expect.js";
import { hashFiles, inputFiles } from "./inputs.js";
import { inCheckout, type Job } from "./job.js";

/** These choose among an outcome's findings, which is done afresh each time. */
const FILTERS = ["findings", "baseFailures"];

/** A way to work out a job's key, before it runs and again after. Nothing when what it reads is not known. */
export async function keyMakerFor(
  job: Job,
  services: RunServices,
  project: () => Promise<string>,
): Promise<(() => Promise<string>) | undefined> {
  // A plugin's code is no part of the key.
  const content = usesPluginForm(job.entry) ? undefined : await contentOf(job, services);
  if (content === undefined) return undefined;
  const fixed = [VERSION, process.platform, process.arch, await project(), settingsOf(job, services)];
  return async () => digest([fixed, await content()], 64);
}

/** The same for every clone of a repository. */
export async function projectOf(repository: Repository): Promise<string> {
  const origin = await repository.git(["config", "--get", "remote.origin.url"]).catch(() => undefined);
  return origin?.toString().replace(/\/\/[^/]*@/, "//") ?? repository.layout.commonDir;
}

async function contentOf(
  { entry, mix, files }: Job,
  { repository, change }: RunServices,
): Promise<(() => Promise<string>) | undefined> {
  if (!inCheckout(mix)) return mix.fromOtherSide?.length ? undefined : async () => change.base;
  const inputs = entry.inputs ? await inputFiles(entry, entry.inputs, repository) : [];
  // Globs that match nothing are a mistake, which would otherwise keep one result for ever.
  return inputs.length === 0 ? undefined : () => hashFiles(repository.layout.root, [...inputs, ...files]);
}

function settingsOf({ entry, files, launch: { command, args, env } }: Job, { childEnv }: RunServices): unknown {
  const settings = Object.keys(commandShape).map((key) => (FILTERS.includes(key) ? null : entry[key as keyof Entry]));
  const declared = Object.entries(env).filter(
    ([name, value]) => name !== "STEERGATE_WORKSPACE" && (entry.envInputs?.includes(name) || value !== childEnv[name]),
  );
  return [entry.id, settings, command, args, files, declared.sort()];
}
