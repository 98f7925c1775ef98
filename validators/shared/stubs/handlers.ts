import { type CatchFacts, type ChangedFile, type Side, splitLines } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";

/** A handler with the text that tells it from others. */
export interface Handler extends CatchFacts {
  /** The kinds of error that it names, without their modules. */
  kinds: string[];
  statements: string[];
  /** The line above it: the end of what it guards. */
  guarded: string;
  /** The lines of its function that are in no handler. */
  around(): { before: string[]; after: string[] };
}

const HEADER = /\b(?:catch\b[^{]*\{|except\b[^:]*:|rescue\b[^\n;]*|if\b[^{]*\{)/;
const KIND = /(?<=(?:^\w+ |[(,|])\s{0,40}(?:final )?(?:\w+(?:\.|::)){0,9})(?!final )\w+\b(?!\.|::)/g;
/** These say that something has come to its end, or was asked to. */
const NORMAL_END =
  /^(Stop(Async)?Iteration|GeneratorExit|(Keyboard)?Interrupt|CancelledError|(Operation|Task)CanceledException|CancellationException|EOF(Error|Exception)|EndOfStream(Exception)?|(Queue)?Empty|ClosedQueueError)$/;
const RETURNS_NOTHING = /^(return( (None|null|nil|undefined))?|nil|pass|continue|next)$/;
const USES_ERROR = /\b(e|err|ex|exc|error)\b/;
/** Other ways to write an empty handler. */
const SILENCER =
  /\bsuppress\((Base)?Exception\)|\.catch\((noop|(\(\w*\)|\w+) *=> *(\{ *\}|null|undefined))\)|\S rescue nil\b/;

function codeIn(lines: readonly string[]): string[] {
  return lines.map((line) => line.replace(/(^|\s)(#|\/\/).*/, "").replace(/^[\s{}]+|[\s;{}]+$/g, "")).filter(Boolean);
}

export async function handlersIn(file: ChangedFile, side: Side): Promise<Handler[]> {
  const { catches = [], functions = [] } = (await file.syntax(side)) ?? {};
  if (catches.length === 0) return [];
  const lines = splitLines((await file.read(side)) ?? "").map((line) => line.slice(0, 500));
  return catches.map((facts) => {
    const text = lines.slice(facts.line - 1, facts.endLine).join("\n");
    const { 0: header = "", index = 0 } = HEADER.exec(text) ?? {};
    const outside = (from: number, to: number): string[] =>
      codeIn(
        lines
          .slice(from - 1, to)
          .filter((_, at) => !catches.some(({ line, endLine }) => line <= from + at && from + at <= endLine)),
      );
    return {
      ...facts,
      // C# chooses among errors with a filter.
      broad: facts.broad && !/\bwhen *\((?!true\))/.test(header),
      kinds: codeIn(header.split("\n")).join(" ").match(KIND) ?? [],
      statements: codeIn(text.slice(index + header.length).split("\n")),
      guarded: `${lines[facts.line - 2]?.trim()} ${text.slice(0, index).trim()}`,
      around() {
        const holder = functions.findLast(({ line, endLine }) => line <= facts.line && facts.endLine <= endLine);
        return {
          before: outside(holder?.line ?? 1, facts.line),
          after: outside(facts.endLine, holder?.endLine ?? lines.length),
        };
      },
    };
  });
}

export function isNormalEnd({ broad, kinds }: Handler): boolean {
  return !broad && kinds.length > 0 && kinds.every((kind) => NORMAL_END.test(kind));
}

/** The handlers of the base that did something, are gone, and caught what this one catches. */
export function formersOf(handler: Handler, base: Handler[], head: Handler[]): Handler[] {
  const working = (all: Handler[]): Handler[] =>
    all.filter(
      ({ swallows, broad, kinds }) =>
        !swallows && (broad || (!handler.broad && kinds.some((kind) => handler.kinds.includes(kind)))),
    );
  return lacking(working(base), working(head), ({ statements }) => statements.join("\n"));
}

/** Whether the function does, on its way past the empty handler, what the former handler did. */
export function isRestructured(former: Handler, handler: Handler): boolean {
  const { before, after } = handler.around();
  return former.statements.every(
    (statement) =>
      RETURNS_NOTHING.test(statement) ||
      (!USES_ERROR.test(statement) &&
        (after.includes(statement) ||
          after.includes(statement.replace(/^return /, "")) ||
          (/^[\w.@]+ = /.test(statement) && before.some((line) => isAssignment(line, statement))))),
  );
}

/** Whether a line sets a variable as a statement does, perhaps where it declares it. */
function isAssignment(line: string, statement: string): boolean {
  return ` ${line.replace(/: [^=]+ = /, " = ")}`.endsWith(` ${statement}`);
}

/** How many errors the change stops silencing by other means, such as a promise's empty `.catch()`. */
export async function silencersRemoved(file: ChangedFile): Promise<number> {
  const [removed = 0, added = 0] = [await file.removedLines(), await file.addedLines()].map(
    (lines) => lines.filter(({ text }) => SILENCER.test(text.slice(0, 500))).length,
  );
  return removed - added;
}
