import { isDeepStrictEqual } from "node:util";
import type { MiddlewarePoint } from "../../sdk/middleware.js";
import type { Plugin } from "../../sdk/plugin.js";
import type { Call } from "./call.js";

/** Middleware is given copies, so what it edits in place has to be carried back to the gate. */
export async function runMiddleware(
  plugin: Plugin,
  point: MiddlewarePoint,
  input: unknown,
  call: Call,
): Promise<unknown> {
  let seen = structuredClone(input);
  let inner: Promise<unknown> | undefined;
  const next = (changed: unknown = input): Promise<never> => {
    seen = structuredClone(input);
    const rest = call.ask("next", changed) as Promise<never>;
    // The gate knows when the rest of the chain fails, so middleware that does not wait for it must not crash.
    inner = rest.catch(() => undefined);
    return rest;
  };
  const returned = await plugin.middleware?.[point]?.(input as never, next);
  if (returned !== undefined) return returned;
  if (!isDeepStrictEqual(input, seen)) {
    if (inner) throw new Error("It changed its context after calling next. Return the new value instead.");
    void next();
  }
  return inner;
}
