import { basename } from "node:path";
import type { Fields } from "../../model/fields.js";
import { physicalPath, readText } from "../disk.js";
import type { Refusal } from "../event.js";
import { type Moment, tellUser } from "../moment.js";
import { type FileRead, filesShown, type LineRange, onlyLooks } from "../shell/reads.js";
import type { Action } from "../targets.js";
import { GIVEN } from "./delivery.js";

const REQUIRED = `${GIVEN}required`;
const READ = `${GIVEN}read`;
const DONE = `${GIVEN}all-read`;
const TRIED = `${GIVEN}tried`;
/** An agent that has tried to read may have done so in a way that cannot be recognised, and must not be locked out. */
const MAX_DENIALS = 5;

interface Required {
  absolute: string;
  shown: string;
}

export function requireReading({ session }: Moment, file: Required): void {
  session.add(REQUIRED, file);
}

/** Lets through only what reads, by tool or by shell, until every line of the required files has been asked for. */
export function readingGuard(moment: Moment, { tool, commands, writes, reads }: Action): Refusal | undefined {
  const { session } = moment;
  if (!session.has(REQUIRED) || session.has(DONE)) return undefined;
  const required = session.items<Required>(REQUIRED);
  const pointedAt = tool.kind === "write" ? "" : JSON.stringify(tool.input);
  if (required.some(({ absolute }) => pointedAt.includes(basename(absolute)))) session.once(TRIED);
  const changesNothing = writes.every(({ absolute }) => absolute.startsWith("/dev/"));
  if (tool.kind === "read" || (tool.kind === "shell" && changesNothing && commands.every(onlyLooks))) {
    const byTool = /read|view|editor/i.test(tool.name)
      ? reads.map(({ absolute }) => ({ path: absolute, lines: linesAsked(tool.input) }))
      : [];
    for (const { path, lines } of [...byTool, ...filesShown(commands)])
      session.add(READ, { path: physicalPath(path), lines });
    return undefined;
  }
  const seen = session.items<FileRead>(READ);
  const unread = required.flatMap(({ absolute, shown }) => {
    const line = firstUnread(absolute, seen);
    return line === undefined ? [] : line === 1 ? shown : `${shown} (from line ${line})`;
  });
  const list = [...new Set(unread)].join(", ");
  if (unread.length > 0 && (!session.has(TRIED) || session.count(`${GIVEN}denials`) <= MAX_DENIALS)) {
    return {
      guard: "tier1",
      reason: `First read ${list}, with your read tool or with \`cat\`. Other tools are denied until then.`,
    };
  }
  if (session.once(DONE) && unread.length > 0)
    tellUser(moment, `Steergate: the agent goes on without having read ${list}.`);
  return undefined;
}

function linesAsked(input: Fields): LineRange {
  const [from, to] = Array.isArray(input.view_range) ? input.view_range : [];
  const first = Number(from ?? input.start_line ?? input.startLine ?? input.offset) || 1;
  const last = Number(to ?? input.end_line ?? input.endLine ?? first + Number(input.limit) - 1);
  return { first, last: last > 0 ? last : undefined };
}

function firstUnread(path: string, seen: readonly FileRead[]): number | undefined {
  const total = readText(path)?.trimEnd().split("\n").length ?? 0;
  const ranges = seen.flatMap((read) => (read.path === path && read.lines) || []);
  let next = 1;
  for (const { first, last = total } of ranges.sort((one, other) => one.first - other.first)) {
    if (first <= next) next = Math.max(next, last + 1);
  }
  return next > total ? undefined : next;
}
