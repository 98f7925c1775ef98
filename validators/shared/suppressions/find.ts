import { type ChangedFile, type Excerpt, grammarOf, type Side, splitLines } from "../../../src/sdk/builtin.js";
import { isGenerated, isOwnCode } from "../source/authored.js";
import { closes, type Directive, directivesIn, HINT, isRegionEnd } from "./directives.js";

export interface Suppression extends Directive {
  file: ChangedFile;
  line: number;
  /** The code that it applies to, without white space. */
  code: string;
}

const OTHER_CODE = /\.(vue|svelte|astro|s?css|less|kts?|scala|groovy|swift|php|c|cc|cpp|h|hpp|sh|bash)$/;
const LINT_LIST = /^\s*(allow|expect)\(/;
const COMMENT_START = /^(?:[^"'`#/<]|"[^"]*"|'[^']*'|\/(?![/*])|<(?!!--))*((?:#|\/[/*]|<!--).*)/;

/** The suppressions on the lines that the change added to a file (`head`) or removed from it (`base`). */
export async function suppressionsOn(side: Side, file: ChangedFile): Promise<Suppression[]> {
  if (!(grammarOf(file.path) || OTHER_CODE.test(file.path)) || !isOwnCode(file.path)) return [];
  return suppressionsAmong(await (side === "head" ? file.addedLines() : file.removedLines()), side, file);
}

/** Rust's `expect` silences what `allow` does. */
export function plainName({ name }: Directive): string {
  return name === "expect" ? "allow" : name;
}

/** Those that covered the whole of a file before the change. */
export async function fileWideBefore(file: ChangedFile): Promise<Suppression[]> {
  const lines = splitLines((await file.read("base")) ?? "").map((text, at) => ({ line: at + 1, text }));
  return (await suppressionsAmong(lines, "base", file)).filter(({ reach }) => reach === "file");
}

async function suppressionsAmong(among: readonly Excerpt[], side: Side, file: ChangedFile): Promise<Suppression[]> {
  const hinted = among.filter(({ text }) => HINT.test(text));
  // Words such as "ignore" are common in code, and only those that read as a directive are worth a parse.
  const suspects = hinted.filter(({ text }) => mayHoldDirective(text) || (side === "base" && LINT_LIST.test(text)));
  if (suspects.length === 0 || (await isGenerated(file))) return [];

  const lines = splitLines((await file.read(side)) ?? "");
  const parsed = await file.syntax(side);
  const { comments, annotations } = parsed && !parsed.unparsed ? parsed : excerptsByLine(lines);
  const changed = new Set(suspects.map(({ line }) => line));
  const ends = [...comments, ...annotations].filter(({ text }) => isRegionEnd(text));
  const read = (excerpts: Excerpt[], kind: "comment" | "annotation"): Suppression[] =>
    excerpts.flatMap(({ line, text }) => {
      const parts = splitLines(text);
      // An old attribute that was spread over lines may name its lints on any of them.
      const telling = side === "base" && kind === "annotation" ? parts : parts.slice(0, 2);
      if (!telling.some((_, at) => changed.has(line + at))) return [];
      const whole = lines[line - 1] ?? "";
      const beside = whole.replace(parts[0] ?? "", "").trim();
      const code = (/\w/.test(beside) ? beside : (lines[line - 1 + parts.length] ?? "")).replace(/\s+/g, "");
      return directivesIn(text, kind).map((directive) => {
        const coversFile = spreads(directive, {
          text,
          beside,
          indented: /^\s/.test(whole),
          closed: ends.some((end) => end.line > line && closes(end.text, directive)),
          code,
        });
        return { ...directive, reach: coversFile ? "file" : "line", file, line, code };
      });
    });
  return [...read(comments, "comment"), ...read(annotations, "annotation")].sort(
    (first, second) => first.line - second.line,
  );
}

function mayHoldDirective(line: string): boolean {
  const tails = [...line.matchAll(/#|\/[/*]|<!--|^\s*\*?/g)].slice(0, 20).map(({ index }) => line.slice(index));
  return (
    /(^|\W)@(\w+[.:])*(Suppress|no_type)|^\s*#(!?\[|\s*(pragma|nullable))|SuppressMessage|ExcludeFrom|^\s*(allow|expect)\([\w:]+\)$/.test(
      line,
    ) || tails.some((tail) => directivesIn(tail.replace(/\*\/.*/, ""), "comment").length > 0)
  );
}

/** Whether a directive reaches to the end of its file. */
function spreads(
  { name, reach }: Directive,
  place: { text: string; beside: string; indented: boolean; closed: boolean; code: string },
): boolean {
  const alone = place.beside === "" && !place.indented;
  if (/^nolint$/.test(name)) return alone && place.code.startsWith("package");
  // An inner attribute in a function or a module reaches only that far.
  if (place.text.startsWith("#![")) return alone;
  if (reach !== "region") return reach === "file";
  if (/^pylint/.test(name)) return alone && !place.closed && !name.endsWith("next");
  if (/^ReSharper/.test(name)) return alone && !place.closed;
  return !place.closed && (place.beside === "" || name.endsWith("lint-disable"));
}

/** For languages that have no grammar here: a comment starts outside quotes, and an annotation starts its line. */
function excerptsByLine(lines: string[]): { comments: Excerpt[]; annotations: Excerpt[] } {
  const matching = (pattern: RegExp): Excerpt[] =>
    lines.flatMap((line, index) => {
      const text = line.length < 1000 ? pattern.exec(line)?.[1] : undefined;
      return text === undefined ? [] : [{ line: index + 1, text }];
    });
  return { comments: matching(COMMENT_START), annotations: matching(/^\s*(@\w.*)/) };
}
