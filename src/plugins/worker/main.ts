import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { createBirpc } from "birpc";
import { outcomeOf, settle } from "../outcome.js";
import type { GateSide, Question, WorkerData, WorkerSide } from "../protocol.js";
import type { Call } from "./call.js";
import { createHandlers } from "./handlers.js";
import { captureOutput } from "./output.js";
import { preload } from "./preload.js";

const parent = parentPort as MessagePort;
const { port, answered } = workerData as WorkerData;
const running = new Map<number, AbortController>();

const gate = createBirpc<GateSide, WorkerSide>(
  {
    async request(id, name, input) {
      const controller = new AbortController();
      running.set(id, controller);
      const call: Call = {
        signal: controller.signal,
        ask: async (offer, ...args) => settle(await gate.ask(id, offer, args)),
        askNow: (offer, ...args) => askNow([id, offer, args]),
      };
      // Cloning here blames a reply that is not plain data on this call, and not on the whole plugin.
      const outcome = await outcomeOf(async () => structuredClone(await handlers[name](input as never, call)));
      running.delete(id);
      return outcome;
    },
    abort: (id) => running.get(id)?.abort(),
  },
  {
    post: (message) => parent.postMessage(message),
    on: (listener) => parent.on("message", listener),
    eventNames: ["log", "print"],
    timeout: -1,
  },
);

const handlers = createHandlers(captureOutput(gate));

preload(workerData);

function askNow(question: Question): unknown {
  Atomics.store(answered, 0, 0);
  port.postMessage(question);
  while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
  return settle(receiveMessageOnPort(port)?.message);
}
