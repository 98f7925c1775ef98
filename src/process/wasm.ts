import { setFlagsFromString } from "node:v8";

/**
 * Optimising a WebAssembly module takes longer than most runs last, and Node would wait for it before exiting.
 * With this budget it starts only after some megabytes of input. Call this before the module is compiled.
 */
export function deferWasmOptimisation(): void {
  setFlagsFromString("--wasm-tiering-budget=400000000");
}
