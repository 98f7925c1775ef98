import type * as z from "zod/mini";
import { GateError, messageOf } from "../model/errors.js";
import type { Redactor } from "../model/redact.js";
import type { PluginEvent } from "../model/report.js";
import { clip } from "../model/text.js";
import { plain } from "../render/safe-text.js";
import { checkShape } from "../sdk/checked.js";
import type { Log } from "../sdk/validator.js";
import { describeThrown } from "./describe-thrown.js";
import type { Outcome, Requests, Stream, Thrown } from "./protocol.js";
import { type Offers, PluginThread } from "./thread.js";

const MAX_MESSAGE = 2000;
const FIX = "Fix the plugin, or take it out of the policy.";

/** What the plugins of one gate share. */
export interface Surroundings {
  log: Log;
  redact: Redactor;
  emit(event: PluginEvent): void;
  /** How long a plugin may take over one step. */
  limitMs: number;
}

export interface CallOptions<Reply> {
  /** Names the step in messages, such as "hook no-force". */
  what: string;
  reply?: z.core.$ZodType<Reply>;
  offers?: Offers;
  signal?: AbortSignal;
  /** For steps whose caller sets the limit. */
  unlimited?: boolean;
}

/** A plugin in its worker. Whatever goes wrong there comes out as a GateError that names it. */
export class RunningPlugin {
  /** Its file or package, until it has said its name. */
  name: string;
  /** Where its files were unpacked, so that messages can name them as their author does. */
  root = "";
  onPrint?: (stream: Stream, text: string) => void;
  readonly surroundings: Surroundings;
  readonly #label: string;
  readonly #thread: PluginThread;
  #active = false;
  #disabled?: GateError;

  constructor(label: string, surroundings: Surroundings) {
    this.name = label;
    this.#label = label;
    this.surroundings = surroundings;
    const { log, redact } = surroundings;
    this.#thread = new PluginThread({
      log: (level, message) => log[level](plain(`${this.name}: ${redact(message)}`)),
      print: (stream, text) => this.onPrint?.(stream, redact(text)),
      died: (cause) => this.disable(this.#describe(cause)),
    });
  }

  async call<Name extends keyof Requests, Reply = unknown>(
    name: Name,
    input: Requests[Name],
    options: CallOptions<Reply>,
  ): Promise<Reply> {
    const outcome = await this.#request(name, input, options);
    if ("thrown" in outcome) {
      const { code, message, fix, plugins } = outcome.thrown;
      throw code && fix
        ? new GateError(code, message, fix, plugins)
        : this.fault(options.what, this.#describe(outcome.thrown));
    }
    if (!options.reply) return outcome.value as Reply;
    return checkShape(options.reply, outcome.value, (issues) => this.fault(options.what, `Bad reply. ${issues}`));
  }

  /** A failure of one step, after which the plugin carries on. */
  fault(what: string, cause: string): GateError {
    if (!this.#active) return new GateError("plugin-failed", `${what} failed. ${cause}`, FIX, [this.#label]);
    this.surroundings.emit({ type: "plugin.error", plugin: this.name, message: `${what} failed. ${cause}` });
    return new GateError("plugin-error", `Plugin ${this.name}: ${what} failed. ${cause}`, FIX, [this.#label]);
  }

  activate(version: string | undefined): void {
    if (this.#disabled) return;
    this.#active = true;
    this.surroundings.emit({ type: "plugin.loaded", plugin: this.name, message: version });
  }

  /** Ends its worker. Every call from now on throws the error that this returns. */
  disable(cause: string, fix = FIX): GateError {
    if (this.#disabled) return this.#disabled;
    const message = this.surroundings.redact(cause);
    this.#disabled = new GateError("plugin-failed", `Plugin ${this.name} is disabled. ${message}`, fix, [this.#label]);
    this.#active = false;
    this.#thread.end();
    this.surroundings.emit({ type: "plugin.failed", plugin: this.name, message });
    return this.#disabled;
  }

  async dispose(hasHandler = false): Promise<void> {
    await this.#thread.checked;
    // A failure here has become an event, and there is nothing left for it to spoil.
    if (this.#active && hasHandler) await this.call("dispose", undefined, { what: "dispose" }).catch(() => {});
    if (this.#active) this.surroundings.emit({ type: "plugin.disposed", plugin: this.name });
    this.#active = false;
    this.#thread.end();
  }

  async #request<Name extends keyof Requests>(
    name: Name,
    input: Requests[Name],
    { what, offers = {}, signal, unlimited }: CallOptions<unknown>,
  ): Promise<Outcome> {
    if (this.#disabled) throw this.#disabled;
    const { limitMs } = this.surroundings;
    const limit = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    let waiting = 0;
    const startClock = (): void => {
      if (!unlimited && waiting === 0) timer = setTimeout(() => limit.abort(), limitMs).unref();
    };
    // Time spent waiting for the gate, as middleware does in `next`, is not the plugin's.
    const offClock = Object.entries(offers).map(([key, offer]) => {
      const paused = async (...args: never[]): Promise<unknown> => {
        clearTimeout(timer);
        waiting += 1;
        try {
          return await offer(...args);
        } finally {
          waiting -= 1;
          startClock();
        }
      };
      return [key, paused];
    });
    startClock();
    try {
      const either = signal ? AbortSignal.any([signal, limit.signal]) : limit.signal;
      return await this.#thread.request(name, input, Object.fromEntries(offClock), either);
    } catch (thrown) {
      signal?.throwIfAborted();
      if (this.#disabled) throw this.#disabled;
      throw this.fault(what, limit.signal.aborted ? `It took more than ${limitMs / 1000} s.` : messageOf(thrown));
    } finally {
      clearTimeout(timer);
    }
  }

  #describe(thrown: Thrown): string {
    return clip(this.surroundings.redact(describeThrown(thrown, this.root)), MAX_MESSAGE);
  }
}
