import { lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { GateError } from "../../model/errors.js";
import type { HostName } from "../../sdk/hook.js";
import { readText, statOf } from "../disk.js";
import { HOST_FILES } from "../hosts/files.js";
import { entriesFor } from "./entries.js";
import { type Launcher, launchCommand } from "./launcher.js";
import { withEntries } from "./settings.js";

const MODULE_HEADER = "// Written by `steergate hook install opencode`.";

/** Adds the hooks or, without a launcher, takes them out. Gives whether the host's file changed. */
export function setHooks(host: HostName, root: string, launcher?: Launcher): boolean {
  const file = join(root, HOST_FILES[host]);
  const before = readText(file);
  if (before === undefined && launcher === undefined) return false;
  const after =
    host === "opencode"
      ? opencodeModule(before, launcher)
      : withEntries(
          before ?? "",
          HOST_FILES[host],
          host,
          launcher ? entriesFor(host, launchCommand(launcher, host)) : new Map(),
        );
  if (after === before) return false;
  if (after === undefined) {
    rmSync(file);
    for (let folder = dirname(file); folder !== root && isEmptyFolder(folder); folder = dirname(folder))
      rmdirSync(folder);
    return true;
  }
  const mark = statOf(file) && readFileSync(file, "utf8").startsWith("\uFEFF") ? "\uFEFF" : "";
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, mark + after);
  return true;
}

function isEmptyFolder(path: string): boolean {
  return lstatSync(path).isDirectory() && readdirSync(path).length === 0;
}

function opencodeModule(before: string | undefined, launcher: Launcher | undefined): string | undefined {
  if (before !== undefined && !before.startsWith(MODULE_HEADER)) {
    throw new GateError(
      "bad-settings",
      `${HOST_FILES.opencode} is not one that Steergate wrote.`,
      "Rename it, then run this again.",
    );
  }
  if (launcher === undefined) return undefined;
  const module = `${launcher.dist}/opencode.mjs`;
  const specifier = launcher.kind === "project" ? `../../${module}` : pathToFileURL(module).href;
  return `${MODULE_HEADER}\nexport { Steergate } from ${JSON.stringify(specifier)};\n`;
}
