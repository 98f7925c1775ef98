import type { Command } from "commander";
import { withClone } from "../adopt/clone.js";
import { readSetUp, type SetUp } from "../adopt/set-up.js";
import { type GateFlags, localOptions, withGateOptions } from "./options.js";

export interface SetUpFlags extends GateFlags {
  repo?: string;
}

export function withSetUpOptions(command: Command): Command {
  return withGateOptions(command).option("--repo <owner/name>", "the repository on GitHub (default: origin's)");
}

export function withSetUp(flags: SetUpFlags, use: (setUp: SetUp) => Promise<void>): Promise<void> {
  const options = { ...localOptions(flags), repo: flags.repo };
  return withClone(options.directory, options.env, async (repository, scratch) =>
    use(await readSetUp(repository, options, scratch)),
  );
}
