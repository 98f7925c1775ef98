import { createRequire } from "node:module";
import { BEFORE_V8_FLAGS } from "../installation.js";
import { lazy } from "../model/memoize.js";

/**
 * V8's optimising compilers and its concurrent collector take a core from git, and most runs end before they pay that
 * back. Node's own modules load slower afterwards, so call this only before heavy work or compiling WebAssembly.
 */
export const favourShortRuns = lazy((): void => {
  const { setFlagsFromString }: typeof import("node:v8") = createRequire(import.meta.url)("node:v8");
  (process as NodeJS.EventEmitter).emit(BEFORE_V8_FLAGS);
  setFlagsFromString("--wasm-tiering-budget=400000000 --no-incremental-marking-task");
  // Later versions have no such flag, and a cheaper compiler for warm code.
  if (process.versions.v8.startsWith("11.3.")) setFlagsFromString("--interrupt-budget=1000000");
});
