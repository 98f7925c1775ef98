import { sep } from "node:path";
import { unescape as decodeUrl } from "node:querystring";
import { pathToFileURL } from "node:url";
import { distFile } from "../installation.js";
import { withoutStaging } from "./modules/staged-name.js";
import type { Thrown } from "./protocol.js";

const ROOT = "\0";
const IN_MEMORY = /data:text\/javascript;base64,[\w+/=]+/g;
const URL_PATH = new RegExp(`${ROOT}[^\\s:]+`, "g");

/** A sentence with the line of the plugin that threw in front, in place of a stack trace and temporary paths. */
export function describeThrown({ name = "Error", message, stack = "" }: Thrown, root: string): string {
  const marked = (text: string): string =>
    root === ""
      ? text
      : text
          .replaceAll(`${pathToFileURL(root).href}/`, ROOT)
          .replace(URL_PATH, (path) => decodeUrl(path))
          .replaceAll(root + sep, ROOT);
  const [, ...frames] = marked(stack).split(ROOT);
  const place = frames.map((frame) => /^[^\n:]+:\d+/.exec(frame)?.[0]).find(Boolean);
  const cause =
    marked(message).replaceAll(ROOT, "").replace(IN_MEMORY, "the plugin").split("\nRequire stack:")[0]?.trim() ?? "";
  const parts = [place, name === "Error" ? "" : name, /[.?!]$/.test(cause) ? cause : `${cause}.`];
  const sdk = pathToFileURL(distFile("sdk-required.mjs")).href;
  return withoutStaging(parts.filter(Boolean).join(": ")).replaceAll(sdk, "steergate");
}
