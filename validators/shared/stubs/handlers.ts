import { type CatchFacts, type ChangedFile, lazy, type Side, splitLines } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";

/** A handler with the text that tells it from others. */
export interface Handler extends CatchFacts {
  /** The kinds of error that it names, without their modules. */
  kinds: string[];
  statements: string[];
  /** The line above it: the end of what it guards. */
  guarded: string;
  /** The nearby lines of its function that are in no handler. */
  around(): { before: Set<string>; after: Set<string> };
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

/** How far from a handler its fallback may move. */
const REACH = 40;

function codeIn(lines: readonly string[]): string[] {
  return lines.map((line) => line.replace(/(^|\s)(#|\/\/).*/, "").replace(/^[\s{}]+|[\s;{}]+$/g, "")).filter(Boolean);
}

export async function handlersIn(file: ChangedFile, side: Side): Promise<Handler[]> {
  const { catches = [], functions = [] } = (await file.syntax(side)) ?? {};
  if (catches.length === 0) return [];
  const lines = splitLines((await file.read(side)) ?? "").map((line) => line.slice(0, 500));
  const handled = lazy(() => {
    const marks = new Uint8Array(lines.length + 1);
    for (const { line, endLine } of catches) marks.fill(1, line, endLine + 1);
    return marks;
  });
  const outside = (from: number, to: number): string[] =>
    codeIn(lines.slice(from - 1, to).filter((_, at) => !handled()[from + at]));
  return catches.map((facts) => {
    const text = lines.slice(facts.line - 1, facts.endLine).join("\n");
    const { 0: header = "", index = 0 } = HEADER.exec(text) ?? {};
    return {
      ...facts,
      // C# chooses among errors with a filter.
      broad: facts.broad && !/\bwhen *\((?!true\))/.test(header),
      kinds: codeIn(header.split("\n")).join(" ").match(KIND) ?? [],
      statements: codeIn(text.slice(index + header.length).split("\n")),
      guarded: `${lines[facts.line - 2]?.trim()} ${text.slice(0, index).trim()}`,
      around: lazy(() => {
        const holder = functions.findLast(({ line, endLine }) => line <= facts.line && facts.endLine <= endLine);
        const before = outside(Math.max(holder?.line ?? 1, facts.line - REACH), facts.line);
        const after = outside(facts.endLine, Math.min(holder?.endLine ?? lines.length, facts.endLine + REACH));
        return { before: new Set(before.map(undeclared)), after: new Set(after) };
      }),
    };
  });
}

/** `sum = 0` for `let sum: number = 0`. */
function undeclared(line: string): string {
  return line.replace(/: [^=]+ = | := /, " = ").replace(/^[^=]* (?=[\w.@]+ = )/, "");
}

export function isNormalEnd({ broad, kinds }: Handler): boolean {
  return !broad && kinds.length > 0 && kinds.every((kind) => NORMAL_END.test(kind));
}

export function isOptionalImport({ kinds }: Handler): boolean {
  return kinds.every((kind) =>
    /^(Import|ModuleNotFound|Load|NoClassDefFound)Error$|^ClassNotFoundException$/.test(kind),
  );
}

/** The handlers of the base that did something, and are gone. */
export function goneFrom({ base, head }: Record<Side, Handler[]>): Handler[] {
  const working = (all: Handler[]): Handler[] => all.filter(({ swallows }) => !swallows);
  return lacking(working(base), working(head), ({ kinds, statements }) => [...kinds, ...statements].join("\n"));
}

/** Whether a former handler caught what this one catches. */
export function covers({ broad, kinds }: Handler, handler: Handler): boolean {
  return broad || (!handler.broad && kinds.some((kind) => handler.kinds.includes(kind)));
}

/** Whether the function does, on its way past the empty handler, what the former handler did. */
export function isRestructured(former: Handler, handler: Handler): boolean {
  const { before, after } = handler.around();
  return former.statements.every(
    (statement) =>
      RETURNS_NOTHING.test(statement) ||
      (!USES_ERROR.test(statement) &&
        (after.has(statement) ||
          after.has(statement.replace(/^return /, "")) ||
          (/^[\w.@]+ = /.test(statement) && before.has(statement)))),
  );
}

/** How many errors the change stops silencing by other means, such as a promise's empty `.catch()`. */
export async function silencersRemoved(file: ChangedFile): Promise<number> {
  const [removed = 0, added = 0] = [await file.removedLines(), await file.addedLines()].map(
    (lines) => lines.filter(({ text }) => SILENCER.test(text.slice(0, 500))).length,
  );
  return removed - added;
}
