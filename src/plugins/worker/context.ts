import { createChange, type TreeReader } from "../../model/change.js";
import { lazy } from "../../model/memoize.js";
import type { GitHubAccess } from "../../sdk/github.js";
import type { Suites } from "../../sdk/suites.js";
import type { ExecResult, Log, ValidatorContext } from "../../sdk/validator.js";
import type { ContextData } from "../protocol.js";
import type { Call } from "./call.js";

/** A validator's context, whose functions are answered by the gate. */
export function remoteContext({ change, offers, ...data }: ContextData, call: Call, log: Log): ValidatorContext {
  const service = <Service>(prefix: string): Service | undefined => {
    const methods = offers
      .filter((offer) => offer.startsWith(prefix))
      .map((offer) => [offer.slice(prefix.length), (...args: unknown[]) => call.ask(offer, ...args)]);
    return methods.length === 0 ? undefined : Object.fromEntries(methods);
  };
  const artifactsDir = lazy(() => call.askNow("artifactsDir") as string);
  return {
    ...data,
    get artifactsDir() {
      return artifactsDir();
    },
    change: createChange(change, service<TreeReader>("change.") as TreeReader),
    signal: call.signal,
    log,
    redact: (text) => call.askNow("redact", text) as string,
    addSecret: (value) => void call.askNow("addSecret", value),
    exec: offers.includes("exec") ? (...args) => call.ask("exec", ...args) as Promise<ExecResult> : undefined,
    suites: service<Suites>("suites."),
    github: service<GitHubAccess>("github."),
  };
}
