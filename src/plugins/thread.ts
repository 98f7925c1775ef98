import type { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import type { Log } from "../sdk/validator.js";
import { takeWorker } from "./boot.js";
import { outcomeOf, thrownData } from "./outcome.js";
import type { GateSide, Outcome, Question, Requests, Stream, Thrown, WorkerSide } from "./protocol.js";

/** How long a worker has to show that it still answers, once a call to it is given up. */
const GRACE_MS = 1000;

/** The functions that a plugin may call back during one request. */
export type Offers = Record<string, (...args: never[]) => unknown>;

export interface ThreadListener {
  log(level: keyof Log, message: string): void;
  print(stream: Stream, text: string): void;
  /** The worker ended by itself, or was stuck. */
  died(cause: Thrown): void;
}

/** One plugin's worker thread, and the calls in flight to it. */
export class PluginThread {
  readonly #worker: Worker;
  readonly #rpc: BirpcReturn<WorkerSide, GateSide>;
  readonly #calls = new Map<number, Offers>();
  readonly #listener: ThreadListener;
  #lastCall = 0;
  #ended = false;
  /** Settles once the worker has answered since a call was given up, or has been found stuck. */
  checked?: Promise<void>;

  constructor(listener: ThreadListener) {
    this.#listener = listener;
    const { worker, questions, answered } = takeWorker();
    const ask: GateSide["ask"] = (call, name, args) =>
      outcomeOf(() => {
        const offer = this.#calls.get(call)?.[name];
        if (!offer) throw new Error(`${name} was used after the call that it belongs to had ended`);
        return offer(...(args as never[]));
      });
    this.#rpc = createBirpc<WorkerSide, GateSide>(
      { ask, log: listener.log, print: listener.print },
      {
        post: (message) => worker.postMessage(message),
        on: (onMessage) => worker.on("message", onMessage),
        timeout: -1,
      },
    );
    questions.on("message", async (question: Question) => {
      questions.postMessage(await ask(...question));
      Atomics.store(answered, 0, 1);
      Atomics.notify(answered, 0);
    });
    worker.on("error", (thrown) => this.#die(thrownData(thrown)));
    worker.on("exit", (code) => this.#die({ message: `It called process.exit(${code})` }));
    questions.unref();
    worker.unref();
    this.#worker = worker;
  }

  /** Rejects with the signal's reason, or once the thread has ended. */
  request<Name extends keyof Requests>(
    name: Name,
    input: Requests[Name],
    offers: Offers,
    signal: AbortSignal,
  ): Promise<Outcome> {
    const call = ++this.#lastCall;
    this.#calls.set(call, offers);
    this.#worker.ref();
    return new Promise<Outcome>((resolve, reject) => {
      signal.throwIfAborted();
      const giveUp = (): void => {
        reject(signal.reason);
        this.#abort(call);
      };
      signal.addEventListener("abort", giveUp, { once: true });
      this.#rpc
        .request(call, name, input)
        .finally(() => signal.removeEventListener("abort", giveUp))
        .then(resolve, reject);
    }).finally(() => {
      this.#calls.delete(call);
      if (this.#calls.size === 0) this.#worker.unref();
    });
  }

  /** Does not wait, since a worker that is blocked in a synchronous system call ends only when that does. */
  end(): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#rpc.$close();
    void this.#worker.terminate();
  }

  #abort(call: number): void {
    // Waiting one more turn lets an answer through that came while this thread was the busy one.
    let answered = false;
    const check = (): void => {
      if (!answered) this.#die({ message: "It stopped answering, as in an endless loop" });
    };
    const timer = setTimeout(() => setImmediate(check), GRACE_MS);
    const stopWaiting = (): void => {
      answered = true;
      clearTimeout(timer);
    };
    this.checked = this.#rpc.abort(call).then(stopWaiting, stopWaiting);
  }

  #die(cause: Thrown): void {
    if (this.#ended) return;
    this.#listener.died(cause);
    this.end();
  }
}
