import { type ChangedFile, splitLines } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import { COMMENT, definedIn, MAX_LINE } from "./definitions.js";
import type { TestFile } from "./inventory.js";

interface Definition {
  file: ChangedFile;
  name: string;
  /** Its first line and the lines indented below it, without its name. */
  header: string;
  body: Set<string>;
}

const MOST_DEFINITIONS = 100;
const MOST_LINES = 200;
const SAME_BODY = 0.75;
const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`/g;
const THROWS = /\b(throw|raise|panic|bail|anyhow|reject|Err|Errorf|errors\.New)\b/;

const linesOn = async (file: ChangedFile, side: "base" | "head"): Promise<string[]> =>
  splitLines((await file.read(side)) ?? "").map((line) => line.slice(0, MAX_LINE));

/** The lost definitions whose bodies stay under a new name that no new test uses. */
export async function renamedIn(
  files: ChangedFile[],
  testFiles: TestFile[],
  isLost: (name: string) => boolean,
): Promise<string[]> {
  const lost = await definitionsOn("base", files, isLost);
  if (lost.length === 0) return [];
  const former = new Set<string | undefined>();
  for (const file of files)
    for (const { text } of await file.removedLines()) former.add(definedIn(text.slice(0, MAX_LINE)));
  const gained = await definitionsOn("head", files, (name) => !former.has(name));
  const newlyTested = new Set(
    testFiles.flatMap(({ base, head }) => {
      const known = new Set(base?.tests.map(({ name }) => name));
      return head?.tests.flatMap(({ name, words }) => (known.has(name) ? [] : words)) ?? [];
    }),
  );
  const isRenamed = (old: Definition): boolean => gained.some((now) => !newlyTested.has(now.name) && isSame(old, now));
  // Of several namesakes, a test may have meant the one that is really gone.
  return [...groupBy(lost, ({ name }) => name)].filter(([, all]) => all.every(isRenamed)).map(([name]) => name);
}

function isSame(old: Definition, now: Definition): boolean {
  const shared = [...old.body].filter((line) => now.body.has(line)).length;
  if (shared < SAME_BODY * Math.max(old.body.size, now.body.size)) return false;
  if (shared > 1) return true;
  // Many short functions are alike by chance.
  const [only] = old.body;
  const doesWork = only === undefined ? /=./.test(old.header) : !/^(return)?[\w$]*;?$/.test(only);
  return doesWork && old.file === now.file && old.header === now.header;
}

async function definitionsOn(
  side: "base" | "head",
  files: ChangedFile[],
  isWanted: (name: string) => boolean,
): Promise<Definition[]> {
  const found: Definition[] = [];
  for (const file of files) {
    let lines: string[] | undefined;
    for (const { line, text } of await (side === "base" ? file.removedLines() : file.addedLines())) {
      if (found.length === MOST_DEFINITIONS) return found;
      const name = text.length < MAX_LINE ? definedIn(text) : undefined;
      if (name === undefined || !isWanted(name)) continue;
      lines ??= await linesOn(file, side);
      const below = lines.slice(line, line + MOST_LINES).filter((each) => /\w/.test(each) && !COMMENT.test(each));
      const end = below.findIndex((each) => each.search(/\S/) <= text.search(/\S/) && !/^\s*\)/.test(each));
      const plain = (code: string): string =>
        code.replace(/[\w$]+[?!]?|\s+/g, (word) => (word === name ? "" : word.trim()));
      const body = below.slice(0, end < 0 ? undefined : end).map(plain);
      found.push({ file, name, header: plain(text), body: new Set(body.filter((each) => each !== "end")) });
    }
  }
  return found;
}

/** The old texts of errors that are still thrown in the same place, under the same condition. */
export async function rewordedIn(files: ChangedFile[]): Promise<string[]> {
  const texts: string[] = [];
  for (const file of files) {
    if (file.status === "added" || file.status === "deleted") continue;
    const edits = (await file.hunks()).filter(({ baseCount, headCount }) => baseCount > 0 && headCount > 0);
    if (edits.length === 0) continue;
    const [before, now] = [await linesOn(file, "base"), await linesOn(file, "head")];
    for (const { baseStart, baseCount, headStart, headCount } of edits) {
      const kept = new Set(Array.from({ length: headCount }, (_, offset) => throwAt(now, headStart + offset)));
      for (let line = baseStart; line < baseStart + baseCount; line++) {
        const shape = throwAt(before, line);
        if (shape !== undefined && kept.has(shape)) texts.push(...(before[line - 1]?.match(QUOTED) ?? []));
      }
    }
  }
  return texts;
}

/** The throw that this line starts or continues, with the line before it, less the text of its message. */
function throwAt(lines: string[], line: number): string | undefined {
  const bare = (at: number): string => (lines[at - 1] ?? "").replace(QUOTED, '""');
  const start = [line, line - 1].find((at) => THROWS.test(bare(at)) && (at === line || /[(,+]\s*$/.test(bare(at))));
  if (start === undefined) return undefined;
  const [statement, opening] = [bare(start), /^[^"]*?(?=\(?\s*[f$]?(""|$))/];
  // Ruby puts the condition last.
  const condition = / (if|unless) .*/.exec(statement.trim())?.[0] ?? "";
  return `${lines[start - 2]}${opening.exec(statement)?.[0]}${condition}`.replace(/\s+/g, "");
}
