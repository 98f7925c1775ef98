import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import { createRedactor } from "../../src/model/redact.js";
import type { PluginHost } from "../../src/plugins/host.js";
import { loadPlugins, type PluginRequest } from "../../src/plugins/load.js";
import { folderSource } from "../../src/policy/folder-source.js";
import { Scratch } from "../../src/process/scratch.js";
import { runValidator, type Scenario } from "../../src/testing/tester.js";
import { tempFolder } from "../support/environment.js";
import { type Edits, writeFiles } from "../support/repo.js";

export const SECRET = "s3cret-value-123";

/** Loads the files directly in `plugins/` as the repository's, and those in `org/` as managed ones. */
export async function load(files: Edits, request: Partial<PluginRequest> = {}) {
  const scratch = new Scratch();
  const source = folderSource(writeFiles(tempFolder("source"), files), scratch, "the trusted commit");
  const refs = Object.keys(files)
    .filter((path) => /^(plugins|org)\/[^/_]+s$/.test(path))
    .map((path) => ({
      kind: "file" as const,
      source,
      path,
      label: path,
      managed: path.startsWith("org/"),
      place: path,
      found: true,
    }));
  const logged: string[] = [];
  const logAt = (level: string) => (message: string) => void logged.push(`${level} ${message}`);
  const log = { debug: logAt("debug"), info: logAt("info"), warn: logAt("warn") };
  const redact = createRedactor([SECRET]);
  const host = await loadPlugins({ refs, env: {}, scratch, workspaceRoot: "/workspace", log, redact, ...request });
  onTestFinished(async () => {
    await host.dispose();
    scratch.remove();
  });
  return { host, logged, redact };
}

/** The text of a plugin whose one validator, `custom:NAME`, has this body. */
export function validating(name: string, body: string, more = "") {
  return `export default { name: "${name}", ${more} validators: [{ id: "custom:${name}", async run(ctx) { ${body} } }] };`;
}

export function run(host: PluginHost, id: string, scenario: Scenario = {}) {
  const found = host.validators.get(id)?.[0];
  if (!found) throw new Error(`${id} is not defined: ${JSON.stringify(host.failures)}`);
  return runValidator(found.validator, scenario);
}

export function eventsOf(host: PluginHost) {
  return host.events.map(({ type, plugin }) => `${type} ${plugin}`);
}

/** A server on loopback for the length of the test. */
export async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export const PULL_REQUEST = {
  number: 7,
  title: "Add a cart",
  body: "",
  author: "octocat",
  labels: [],
  baseRef: "main",
  headRef: "cart",
  draft: false,
  closes: [],
};
