import { join } from "node:path";
import { GateError } from "../../src/model/errors.js";
import { folderSource } from "../../src/policy/folder-source.js";
import type { PolicyInputs, PolicyRequest } from "../../src/policy/inputs.js";
import { loadPolicy } from "../../src/policy/load.js";
import { Scratch } from "../../src/process/scratch.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { type Edits, writeFiles } from "../support/repo.js";

export interface Setup {
  /** The text of .steergate/policy.yml. */
  policy?: string;
  files?: Edits;
  org?: Edits;
  user?: Edits;
  machine?: Edits;
  managedFile?: string;
  env?: Record<string, string | undefined>;
  inputs?: PolicyInputs;
  request?: Partial<PolicyRequest>;
}

class TestScratch extends Scratch {
  override folder(purpose: string) {
    return tempFolder(purpose);
  }
}

/** Writes each layer to a real folder, and loads them. */
export function load({ policy, files, org, user, machine, managedFile, env, inputs, request }: Setup) {
  const root = tempFolder("policy");
  const folder = (name: string, edits: Edits = {}) => writeFiles(join(root, name), edits);
  const scratch = new TestScratch();
  const workspaceRoot = folder("repo", { ...(policy !== undefined && { ".steergate/policy.yml": policy }), ...files });
  folder("config/steergate", user);
  return loadPolicy({
    repository: folderSource(workspaceRoot, scratch, "main"),
    inputs: {
      orgPolicy: org && folder("org", org),
      managedFile: managedFile && join(folder("flag", { "locks.yml": managedFile }), "locks.yml"),
      local: user !== undefined,
      ...inputs,
    },
    env: cleanEnv({ XDG_CONFIG_HOME: join(root, "config"), ...env }),
    scratch,
    machineFolder: folder("machine", machine),
    ...request,
  });
}

export async function refusal(setup: Setup) {
  const outcome = await load(setup).catch((thrown) => thrown);
  if (outcome instanceof GateError) return outcome;
  throw outcome instanceof Error ? outcome : new Error("The policy was accepted.");
}

export async function entryOf(id: string, setup: Setup) {
  return (await load(setup)).entries.get(id);
}

export function noticesOf({ notices }: { notices: { message: string }[] }) {
  return notices.map(({ message }) => message).join("\n");
}
