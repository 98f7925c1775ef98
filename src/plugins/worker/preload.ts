import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { distFile } from "../../installation.js";
import { CodeCache } from "../../process/code-cache.js";
import type * as Sdk from "../../sdk/index.js";
import type { WorkerData } from "../protocol.js";

/** Neither the SDK nor Node's loader of ES modules need wait for the plugin. */
export function preload({ withZod, codeFolder }: WorkerData): void {
  if (withZod && codeFolder) requireCompiledSdk(new CodeCache(codeFolder));
  void import(/* webpackIgnore: true */ pathToFileURL(distFile(withZod ? "sdk-required.mjs" : "define.mjs")).href);
}

function requireCompiledSdk(cache: CodeCache): void {
  const filename = distFile("sdk.js");
  const load = createRequire(filename);
  const exports = cache.run(filename, "sdk", load) as typeof Sdk;
  load.cache[filename] = { id: filename, filename, loaded: true, exports } as NodeJS.Module;
  // So that the saved code holds what nearly every schema runs.
  exports.z.object({ value: exports.z.string().default("") }).parse({});
  cache.save();
}
