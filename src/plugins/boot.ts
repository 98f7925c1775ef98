import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";
import { BEFORE_PLUGINS, CODE_FOLDER, distFile } from "../installation.js";
import type { WorkerData } from "./protocol.js";

export interface BootedWorker extends Pick<WorkerData, "answered"> {
  worker: Worker;
  /** The gate's end of the worker's `port`. */
  questions: MessagePort;
}

let spare: BootedWorker | undefined;

/** Boots a worker for whichever plugin comes next. It holds no plugin's code, and keeps no process alive. */
export function bootAhead({ withZod }: Pick<WorkerData, "withZod">): void {
  if (spare) return;
  const booted = boot(withZod);
  spare = booted;
  booted.worker.on("error", () => {
    if (spare === booted) spare = undefined;
  });
}

/** A worker that no plugin has used. */
export function takeWorker(): BootedWorker {
  const taken = spare ?? boot(false);
  spare = undefined;
  return taken;
}

function boot(withZod: boolean): BootedWorker {
  (process as NodeJS.EventEmitter).emit(BEFORE_PLUGINS);
  const { port1, port2 } = new MessageChannel();
  const workerData: WorkerData = {
    port: port2,
    answered: new Int32Array(new SharedArrayBuffer(4)),
    withZod,
    codeFolder: Reflect.get(process, CODE_FOLDER),
  };
  const isolated = { env: {}, execArgv: [], stdout: true, stderr: true };
  const worker = new Worker(distFile("worker.js"), { ...isolated, workerData, transferList: [port2] });
  worker.unref();
  return { worker, questions: port1, answered: workerData.answered };
}
