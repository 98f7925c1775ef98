import { posix } from "node:path";
import type { FileSource } from "../model/source.js";
import { decode } from "../model/text.js";
import { type PolicyDocument, parseDocument } from "./document.js";
import { type Place, policyError } from "./errors.js";

/** A folder that holds policy files, with the plugins, binaries and skills that go with them. */
export interface Home {
  source: FileSource;
  /** From the source's root, which is "". */
  folder: string;
  /** The source's root on this machine, when people edit it there. */
  disk?: string;
  inRepository?: boolean;
  /** Of an org policy repository. */
  name?: string;
  commit?: string;
  /** Its rank among those who may lock policy, from 1. */
  authority?: number;
  /** The change under judgement chose it. */
  tightenOnly?: boolean;
}

export const OWN_FOLDER = ".steergate";
const EXTENSIONS = ["yml", "yaml", "json", "jsonc"];

export function fileNames(stem: string): string[] {
  return EXTENSIONS.map((extension) => `${stem}.${extension}`);
}

/** A path from the home's folder as one from its source's root. */
export function pathIn({ folder }: Home, path: string): string {
  return fromRoot(posix.join(folder, path.replaceAll("\\", "/")));
}

/** `./src/` is `src`, and `.` is "". */
export function fromRoot(path: string): string {
  return posix.normalize(`./${path}/`).replace(/^\.\/$|\/$/, "");
}

export function placeIn({ source, inRepository }: Home, path: string): Place {
  return inRepository ? { file: path, inRepository } : { file: `${source.label}/${path}` };
}

/** The one file with this stem and any of the policy's extensions. */
export async function readOne(home: Home, stem: string): Promise<PolicyDocument | undefined> {
  const paths = fileNames(stem).map((name) => pathIn(home, name));
  const files = await Promise.all(paths.map(async (path) => ({ path, bytes: await home.source.read(path) })));
  const [first, second] = files.filter(({ bytes }) => bytes !== undefined);
  if (first?.bytes === undefined) {
    await Promise.all(paths.map((path) => refuseNonFile(home, path)));
    return undefined;
  }
  if (second) {
    const message = `${posix.basename(first.path)} is beside it, and only one of them can be the policy.`;
    throw policyError(placeIn(home, second.path), message, "Join them into one file.");
  }
  return parseDocument(decode(first.bytes), placeIn(home, first.path));
}

/** Such as a link into a volume that is not mounted, or the folder that Docker makes for a missing file. */
async function refuseNonFile(home: Home, path: string): Promise<void> {
  if (!(await home.source.isObstructed(path))) return;
  const message =
    "It is a folder, is in a submodule, or is behind a link that leads to no file that the gate can read.";
  throw policyError(placeIn(home, path), message, "Put the file there, or remove it.", "unreadable-policy");
}

export function rankOf({ authority }: Home): { managed: boolean; authority?: number } {
  return authority === undefined ? { managed: false } : { managed: true, authority };
}
