import { posix } from "node:path";
import type { FileSource } from "../../model/source.js";
import { Project, projectFolders } from "./project.js";
import { go } from "./stacks/go.js";
import { node } from "./stacks/node.js";
import { python } from "./stacks/python.js";
import { rust } from "./stacks/rust.js";
import type { Command, Step } from "./stacks/stack.js";

export type FoundStep = Step & { "working-directory"?: string };

export interface Found {
  /** Such as "pnpm in apps/web". */
  tools: string[];
  steps: FoundStep[];
  /** Policy entries, by id. */
  entries: Record<string, Omit<Command, "name">>;
}

export const NOTHING_FOUND: Found = { tools: [], steps: [], entries: {} };

/** The commands of each project in the repository, and the steps that they need. */
export async function detect(source: FileSource, paths: readonly string[]): Promise<Found> {
  const detecting = [node, python, go, rust].flatMap((stack) =>
    projectFolders(paths, stack.manifests).map(async (folder) => ({
      stack: stack.name,
      folder,
      ...(await stack.detect(new Project(source, paths, folder))),
    })),
  );
  const projects = (await Promise.all(detecting)).filter(({ commands }) => commands.length > 0);

  const entries = projects.flatMap(({ stack, folder, commands }) => {
    const shared = projects.some((other) => other.folder === folder && other.stack !== stack);
    const idOf = (name: string): string =>
      `custom:${[folder.replace("/", "."), shared && stack, name].filter(Boolean).join("-").toLowerCase()}`;
    const fromRoot = (glob: string): string => glob.replace(/[^!].*/, (rest) => posix.join(folder, rest));
    return commands.map(({ name, needs, paths: globs = folder ? ["**"] : undefined, ...settings }) => [
      idOf(name),
      { ...settings, cwd: folder || undefined, paths: globs?.map(fromRoot), needs: needs?.map(idOf) },
    ]);
  });
  const steps = projects.flatMap(({ folder, steps: own }) =>
    own.map((step): FoundStep => ("run" in step && folder ? { ...step, "working-directory": folder } : step)),
  );
  return {
    tools: projects.map(({ tool, folder }) => (folder ? `${tool} in ${folder}` : tool)),
    // A job has one version of each language.
    steps: steps.filter(
      (step, index) =>
        !("uses" in step) || steps.findIndex((other) => "uses" in other && other.uses === step.uses) === index,
    ),
    entries: Object.fromEntries(entries),
  };
}
