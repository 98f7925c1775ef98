import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { SyntaxFacts } from "../model/syntax.js";
import { MAX_PARSED_CHARACTERS } from "./grammars.js";
import { parse } from "./parse.js";

/** About as much as this thread parses while a second one starts and warms up. */
const WORTH_A_THREAD = 200_000;
/** Enough to keep the second thread busy while this one is deep in a large file. */
const MOST_HANDED_OVER = 16;

interface Job {
  args: Parameters<typeof parse>;
  resolve(facts: Promise<SyntaxFacts>): void;
}

const waiting: Job[] = [];
let characters = 0;
let handedOver = 0;
let working = false;

/** Parses on this thread or, once there has been much to parse, on a second one too. */
export function parseInTurn(...args: Job["args"]): Promise<SyntaxFacts> {
  const { length } = args[1];
  if (length > MAX_PARSED_CHARACTERS) return parse(...args);
  characters += length;
  return new Promise((resolve) => {
    waiting.push({ args, resolve });
    if (!working) void work();
  });
}

async function work(): Promise<void> {
  working = true;
  do {
    // The second thread's answers, and the other side of the file, arrive between turns.
    await nextTurn();
    if (characters > WORTH_A_THREAD && availableParallelism() > 1) await handOver();
    const job = waiting.pop();
    const facts = job && parse(...job.args);
    if (facts) job.resolve(facts);
    await facts?.catch(() => {});
  } while (waiting.length > 0);
  working = false;
}

/** Gives the second thread about half of what is left, and the odd one, since this thread also runs the validators. */
async function handOver(): Promise<void> {
  const { parseElsewhere } = await import("./second-thread.js");
  while (handedOver < Math.min(waiting.length, MOST_HANDED_OVER)) {
    const { args, resolve } = waiting.shift() as Job;
    handedOver++;
    resolve(parseElsewhere(...args).finally(() => handedOver--));
  }
}
