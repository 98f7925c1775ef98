import { type MessagePort, parentPort, Worker } from "node:worker_threads";
import { type BirpcOptions, type BirpcReturn, createBirpc } from "birpc";
import { distFile } from "../installation.js";
import { parse } from "./parse.js";

let thread: { worker: Worker; rpc: BirpcReturn<{ parse: typeof parse }> } | undefined;
let owed = 0;

function over(port: Worker | MessagePort): BirpcOptions<object> {
  return { post: (message) => port.postMessage(message), on: (listener) => port.on("message", listener), timeout: -1 };
}

function start(): NonNullable<typeof thread> {
  const worker = new Worker(distFile("parser.js"), { env: {}, execArgv: [] });
  const rpc = createBirpc<{ parse: typeof parse }>({}, over(worker));
  worker.on("error", (error) => {
    thread = undefined;
    rpc.$close(error);
  });
  return { worker, rpc };
}

/** The thread keeps the process alive only while it owes an answer. */
export const parseElsewhere: typeof parse = (...args) => {
  thread ??= start();
  const { worker, rpc } = thread;
  owed++;
  worker.ref();
  return rpc.parse(...args).finally(() => --owed === 0 && worker.unref());
};

/** What the thread itself runs. */
export function serveParsing(): void {
  createBirpc({ parse }, over(parentPort as MessagePort));
}
