import * as z from "zod/mini";
import {
  type ChangedFile,
  clip,
  count,
  defineValidator,
  type Finding,
  type FunctionFacts,
  resultOf,
  type Side,
  type SyntaxFacts,
} from "../../src/sdk/builtin.js";
import { groupBy, lacking } from "../shared/source/lists.js";
import {
  covers,
  goneFrom,
  type Handler,
  handlersIn,
  isNormalEnd,
  isOptionalImport,
  isRestructured,
  silencersRemoved,
} from "../shared/stubs/handlers.js";
import { type Moved, movedIn } from "../shared/stubs/moved.js";
import { isProductCode, isSuspect } from "../shared/stubs/suspects.js";

interface Sides {
  file: ChangedFile;
  base?: SyntaxFacts;
  head?: SyntaxFacts;
  handlers: Record<Side, Handler[]>;
  silencersRemoved: number;
}

/** How many former handlers a new one is held against. */
const MAX_FORMERS = 20;
const PROMISE = /^\W*(todo|fixme)\W+implement\b/i;

export default defineValidator({
  id: "contract:no-stubs",
  description: "No function is left as a stub, and no error is newly swallowed",
  options: z.strictObject({}),
  async run({ change: { files }, redact }) {
    const flags = await Promise.all(files.map(isSuspect));
    const suspects = await Promise.all(files.filter((_, index) => flags[index]).map(sidesOf));
    const quote = (name: string): string => `"${clip(redact(name), 100)}"`;
    const judge = (others: Sides[], isMoved?: Moved): Finding[] => [
      ...stubFindings(suspects, others, quote, isMoved),
      ...swallowFindings(suspects, others),
    ];
    // Only the other files can show that a finding's code merely moved, or that a subclass fills the stub in.
    const rest = files.filter((file, index) => !flags[index] && isProductCode(file.path));
    const findings =
      judge([]).length === 0
        ? []
        : judge(
            await Promise.all(rest.map(sidesOf)),
            await movedIn(
              files,
              suspects.map(({ file }) => file),
            ),
          );
    return resultOf(findings, {
      clean: "No new stubs or swallowed errors.",
      found: `${count(findings.length, "new stub or swallowed error", "new stubs or swallowed errors")}.`,
    });
  },
});

async function sidesOf(file: ChangedFile): Promise<Sides> {
  const [base, head] = await Promise.all([file.syntax("base"), file.syntax("head")]);
  const handlers = { base: await handlersIn(file, "base"), head: await handlersIn(file, "head") };
  return { file, base, head, handlers, silencersRemoved: await silencersRemoved(file) };
}

/** The items that the change brought in: neither there under the same key, nor moved from elsewhere. */
function introduced<Item>(
  all: Sides[],
  itemsOf: (sides: Sides, side: Side) => Item[],
  keys: ((item: Item, path: string) => string)[],
): { sides: Sides; item: Item }[] {
  const on = (side: "base" | "head"): { sides: Sides; item: Item }[] =>
    all.flatMap((sides) => itemsOf(sides, side).map((item) => ({ sides, item })));
  let [fresh, spare] = [on("head"), on("base")];
  for (const key of keys) {
    const keyOf = ({ sides, item }: { sides: Sides; item: Item }): string => key(item, sides.file.path);
    [fresh, spare] = [lacking(fresh, spare, keyOf), lacking(spare, fresh, keyOf)];
  }
  return fresh;
}

function hasComment(
  facts: SyntaxFacts | undefined,
  { line, endLine }: { line: number; endLine: number },
  pattern: RegExp,
): boolean {
  return (facts?.comments ?? []).some(
    (comment) => comment.line >= line && comment.line <= endLine && pattern.test(comment.text),
  );
}

function stubFindings(suspects: Sides[], others: Sides[], quote: (name: string) => string, isMoved?: Moved): Finding[] {
  const all = [...suspects, ...others];
  const stubsOf = (sides: Sides, side: Side): FunctionFacts[] => {
    const facts = sides[side];
    return (facts?.functions ?? []).filter(
      (each) => !each.inTestCode && (each.stub || (each.hollow && hasComment(facts, each, PROMISE))),
    );
  };
  const working = (side: "base" | "head"): Map<string, FunctionFacts[]> =>
    groupBy(
      all.flatMap((sides) => sides[side]?.functions.filter(({ stub, hollow }) => !stub && !hollow) ?? []),
      ({ name }) => name,
    );
  const [before, now] = [working("base"), working("head")];

  const stubs = introduced(all, stubsOf, [({ fullName }, path) => `${path}\0${fullName}`, ({ name }) => name]);
  return stubs.flatMap(({ sides, item: { name, fullName, line, endLine, abstract, stub } }): Finding[] => {
    const namesakes = (functions: FunctionFacts[] = []): number =>
      functions.filter((other) => other.fullName === fullName).length;
    const emptied = namesakes(before.get(name)) > namesakes(now.get(name));
    // Python and Ruby declare an abstract method by raising in it.
    const overridden =
      /\.(py|rb)$/.test(sides.file.path) && fullName !== name && now.has(name) && !name.startsWith("__");
    if (abstract === "declared" || overridden || (abstract && !emptied)) return [];
    if (!emptied && isMoved?.(sides.file, line, endLine)) return [];
    const what = stub ? 'only throws "not implemented"' : "holds only a note to implement it";
    const message = emptied
      ? `The function ${quote(fullName)} was emptied, and now ${what}. Restore its body.`
      : `The new function ${quote(fullName)} ${what}. Implement it, declare it abstract, or leave it out.`;
    return [{ path: sides.file.path, line, rule: "stub", level: abstract ? "warn" : undefined, message }];
  });
}

function swallowFindings(suspects: Sides[], others: Sides[]): Finding[] {
  const swallowing = ({ handlers }: Sides, side: Side): Handler[] =>
    handlers[side].filter((handler) => handler.swallows && !handler.inTestCode && !isNormalEnd(handler));
  const keys = [
    ({ within, broad, guarded }: Handler, path: string) => `${path}\0${within}\0${broad}\0${guarded}`,
    ({ within, broad }: Handler, path: string) => `${path}\0${within}\0${broad}`,
    ({ broad }: Handler) => String(broad),
  ];
  const byFile = groupBy(introduced([...suspects, ...others], swallowing, keys), ({ sides }) => sides);
  return [...byFile].flatMap(([sides, fresh]) =>
    judgeHandlers(
      sides,
      fresh.map(({ item }) => item),
    ),
  );
}

/** A finding for each of a file's new empty handlers. */
function judgeHandlers({ file, head, handlers, silencersRemoved }: Sides, fresh: Handler[]): Finding[] {
  const byFunction = (all: Handler[]): Map<string, Handler[]> => groupBy(all, ({ within }) => within);
  const gone = goneFrom(handlers);
  const goneIn = byFunction(gone);
  const [before, now] = [handlers.base, handlers.head].map((all) =>
    byFunction(all.filter(({ swallows }) => !swallows)),
  );
  const peers = groupBy(fresh, ({ within, broad }) => `${within}\0${broad}`);
  const alike = groupBy(fresh, ({ broad }) => broad);
  return fresh.map((item) => {
    const { within, broad, line } = item;
    // A handler may also leave its function for a new one.
    const formers = (goneIn.get(within) ?? gone).slice(0, MAX_FORMERS).filter((former) => covers(former, item));
    const isFewer = (before?.get(within)?.length ?? 0) > (now?.get(within)?.length ?? 0);
    const emptied = isFewer && formers.some((former) => former.within === within) && !isOptionalImport(item);
    // Each former handler or silencer excuses one new handler.
    const rewritten =
      (alike.get(broad) ?? []).length <= silencersRemoved ||
      (peers.get(`${within}\0${broad}`) ?? []).length <=
        formers.filter((former) => isRestructured(former, item)).length;
    const explained = hasComment(head, item, /^(?!\W*(todo|fixme))\W*\w/i);
    // To ignore one chosen kind of error, or to say why, is usually a decision.
    const blocks = !explained && !rewritten && (broad || emptied);
    const message = `This ${broad ? "drops every error" : "drops an error"} without a trace. Handle it, log it or let it pass on; if it is harmless, catch only that kind and say why in a comment.`;
    return { path: file.path, line, rule: "swallowed-error", level: blocks ? undefined : "warn", message };
  });
}
