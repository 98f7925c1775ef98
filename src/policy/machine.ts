import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve, win32 } from "node:path";
import { GateError } from "../model/errors.js";
import { decode } from "../model/text.js";
import type { Scratch } from "../process/scratch.js";
import { parseDocument } from "./document.js";
import { folderSource } from "./folder-source.js";
import { type Home, placeIn, readOne } from "./home.js";
import { type Layer, readLayer } from "./layer.js";
import { markdownLayers } from "./markdown-layers.js";

type Env = NodeJS.ProcessEnv;

export function machineFolder(env: Env, platform = process.platform): string {
  if (platform === "win32") return win32.join(env.ProgramData || "C:\\ProgramData", "steergate");
  return platform === "darwin" ? "/Library/Application Support/steergate" : "/etc/steergate";
}

export function homeFolder(env: Env): string {
  return env.HOME || env.USERPROFILE || homedir();
}

export function userFolder(env: Env): string {
  return join(env.XDG_CONFIG_HOME || env.APPDATA || join(homeFolder(env), ".config"), "steergate");
}

export function diskHome(folder: string, scratch: Scratch): Home {
  return { source: folderSource(folder, scratch), folder: "", disk: folder };
}

/** The layer of the home's file with this stem, if it has one. */
export async function layerIn(name: Layer["name"], home: Home, stem: string): Promise<Layer[]> {
  const document = await readOne(home, stem);
  return document ? [await readLayer(name, home, document)] : [];
}

export async function userLayers(home: Home): Promise<Layer[]> {
  if (!existsSync(home.source.label)) return [];
  return [...(await layerIn("user", home, "policy")), ...(await markdownLayers("user", home, ["*.md"])).layers];
}

export async function managedFileLayer(path: string, scratch: Scratch): Promise<Layer> {
  const file = resolve(path);
  const home = diskHome(dirname(file), scratch);
  const bytes = await home.source.read(basename(file));
  if (bytes === undefined) {
    throw new GateError(
      "unreadable-policy",
      `The managed file ${file} does not exist, or is not a file.`,
      "Correct --managed-file.",
    );
  }
  return readLayer("managed-file", home, await parseDocument(decode(bytes), placeIn(home, basename(file))));
}
