import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { pathInside } from "../../process/path-inside.js";
import { type Place, policyError } from "../errors.js";
import { type Home, pathIn, placeIn } from "../home.js";
import type { PolicyRequest } from "../inputs.js";
import { diskHome, homeFolder } from "../machine.js";
import { fetchOrg, type Remote } from "./fetch.js";
import { serverUrl, siblingUrl } from "./origin.js";

/** An org policy as someone named it. `from` is the home of the file whose `extends` did. */
export interface Reference {
  text: string;
  place: Place;
  from?: Home;
}

const SHORT = /^(\w[\w.-]*\/[\w.-]+?)(?:\.git)?\/?(?:@(.+))?$/;
const URL_FORM = /^((?:(?:https?|ssh|file):\/\/[^/]*\/|\w[\w.-]*@\w[\w.-]*:)[^@]+?)\/?(?:@(.+))?$/;

/** Finds the folder or commit that a reference names. */
export async function locate(reference: Reference, request: PolicyRequest): Promise<Home> {
  const remote = await remoteOf(reference, request);
  if (remote === undefined) return folderOf(reference, request);
  const isNew = reference.from !== undefined && request.inputs.knownOrgs?.includes(remote.name) === false;
  if (isNew && !remote.url.startsWith(`${serverUrl(request.env)}/`)) {
    const message = `The org policy ${remote.name} is on another server, so it is not read before this is merged.`;
    throw policyError(reference.place, message, "A maintainer must accept it.", "unread-policy");
  }
  return fetchOrg(remote, reference.place, request);
}

async function remoteOf({ text, from }: Reference, request: PolicyRequest): Promise<Remote | undefined> {
  const [, url, urlRef] = URL_FORM.exec(text) ?? [];
  if (url) return { url, name: url.replace(/(?<=^https?:\/\/)[^/]*@/, ""), ref: urlRef };
  const [, name, ref] = SHORT.exec(text) ?? [];
  // Only on a person's own command line may `a/b` be a folder: a change could make a folder of that name.
  if (name === undefined || (request.inputs.local && !from && existsSync(text))) return undefined;
  return { url: await siblingUrl(name, request), name, ref };
}

async function folderOf({ text, place, from }: Reference, request: PolicyRequest): Promise<Home> {
  const { inputs, env, scratch, workspaceRoot } = request;
  const typed = text.replace(/^~(?=[/\\])/, () => homeFolder(env));
  if (from && !isAbsolute(typed)) {
    const folder = pathIn(from, typed);
    if (!/^\.\.(\/|$)/.test(folder)) return { ...from, folder };
    if (from.commit || !(from.disk ?? workspaceRoot)) {
      const message = `${text} leads out of ${placeIn(from, from.folder).file}.`;
      throw policyError(place, message, "Name a folder of the same repository, or another as owner/repo.");
    }
  }
  const start = from ? join(from.disk ?? workspaceRoot ?? "", from.folder) : inputs.local ? "" : (workspaceRoot ?? "");
  const folder = resolve(start, typed);
  const inside = workspaceRoot === undefined ? undefined : pathInside(workspaceRoot, folder);
  if (inside === undefined || isOwnCheckout(workspaceRoot ?? "", inside)) return diskHome(folder, scratch);
  // The change controls the workspace, so a folder there is read as the trusted commit has it.
  const isUncommitted = inputs.local && !from && (await request.repository.list(inside)).length === 0;
  return isUncommitted ? diskHome(folder, scratch) : { source: request.repository, folder: inside, inRepository: true };
}

/** A second `actions/checkout` lands in the workspace. No commit can hold a `.git` folder, and a submodule's is a file. */
function isOwnCheckout(root: string, inside: string): boolean {
  if (inside === "" || inside === ".") return false;
  return existsSync(join(root, inside, ".git", "HEAD")) || isOwnCheckout(root, dirname(inside));
}
