import type { Moment } from "../moment.js";

/** Claude Code, Codex and Copilot each cut a hook's text off at about 10,000. */
export const MAX_CONTEXT_BYTES = 9000;
/** The prefix of the facts that lapse when the agent's context is cleared or compacted. */
export const GIVEN = "given-";
const OUTBOX = "outbox";

export function carriesContext({ adapter, incoming }: Moment): boolean {
  return adapter.contextOn.includes(incoming.event);
}

/** What this reply should tell the agent. What it cannot carry, or has no room for, waits for a later one. */
export function takeContext(moment: Moment, canCarry: boolean, room = MAX_CONTEXT_BYTES): string | undefined {
  const { session, context } = moment;
  const waiting = canCarry ? [...session.take<string>(OUTBOX), ...context] : context;
  const given: string[] = [];
  let left = canCarry ? room : 0;
  for (const text of waiting.map((whole) => fitted(moment, whole))) {
    const size = Buffer.byteLength(text);
    if (size > left) session.add(OUTBOX, text);
    else {
      given.push(text);
      left -= size + 2;
    }
  }
  return given.join("\n\n") || undefined;
}

/** A text too long for any reply is saved whole, and its start says where. */
export function fitted({ session }: Moment, text: string): string {
  if (Buffer.byteLength(text) <= MAX_CONTEXT_BYTES) return text;
  const file = session.write(`text-${session.count("texts")}.md`, text);
  const start = Buffer.from(text).toString("utf8", 0, MAX_CONTEXT_BYTES - 1000);
  return `${start}\n[Cut here. Read the whole text in ${file}]`;
}
