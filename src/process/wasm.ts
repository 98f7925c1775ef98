import { setFlagsFromString } from "node:v8";
import { BEFORE_V8_FLAGS } from "../installation.js";

/**
 * Optimising a WebAssembly module takes longer than most runs last, and Node would wait for it before exiting.
 * With this budget it starts only after some megabytes of input. Call this before the module is compiled.
 */
export function deferWasmOptimisation(): void {
  (process as NodeJS.EventEmitter).emit(BEFORE_V8_FLAGS);
  setFlagsFromString("--wasm-tiering-budget=400000000");
}
