import * as z from "zod/mini";
import {
  type ChangedFile,
  count,
  defineValidator,
  type Finding,
  type Line,
  resultOf,
  splitLines,
} from "../../src/sdk/builtin.js";
import { lacking } from "../shared/source/lists.js";

const OPENING = "<".repeat(7);
const CLOSING = ">".repeat(7);
const ANCESTOR = "|".repeat(7);
const DIVIDER = "=".repeat(7);

/** In these, a run of one character may underline a title. */
const PROSE = /\.([rq]?md|md[cx]|mkd|mdown|markdown|re?st|te?xt|adoc|asciidoc|org|rdoc)(\.(in|j2|jinja|tmpl|tpl))?$/i;
/** Such as README and CHANGES. */
const BARE_DOCUMENT = /(^|\/)[A-Z_-]+$/;

export default defineValidator({
  id: "boundary:conflict-markers",
  description: "No merge conflict marker is added",
  options: z.strictObject({}),
  async run({ change }) {
    const marks = [OPENING, CLOSING, ANCESTOR, DIVIDER].map((mark) => Buffer.from(mark));
    const suspects = change.files.filter((file) => marks.some((mark) => file.mayContain(mark)));
    const findings = (await Promise.all(suspects.map(markersIn))).flat();
    return resultOf(findings, {
      clean: "No conflict markers.",
      found: `${count(findings.length, "merge conflict is", "merge conflicts are")} not resolved.`,
    });
  },
});

/** One finding for each conflict, at its first added marker. */
async function markersIn(file: ChangedFile): Promise<Finding[]> {
  const addedInGit = await file.addedLines();
  if (!addedInGit.some(({ text }) => text.split("\r").some(markerOf))) return [];
  const rows = rowsOf(await file.read("head"));
  const lines = rows.map(({ text }) => text);
  const touched = new Set(addedInGit.map(({ line }) => line));
  // To git a file with CR line ends is one line, so an edit adds all of it again.
  const old = (await file.removedLines()).flatMap(({ text }) => (text.includes("\r") ? text.split("\r") : []));
  const inTouched = rows.flatMap((row, index) => (touched.has(row.line) ? { ...row, index } : []));
  const added = lacking(
    inTouched,
    old.map((text) => ({ text, line: 0, index: 0 })),
    ({ text }) => text,
  );
  const prose = PROSE.test(file.path) || BARE_DOCUMENT.test(file.path);
  const findings: Finding[] = [];
  let open = false;
  const quoted = prose ? newlyFenced(lines, new Set(added.map(({ index }) => index + 1))) : undefined;
  for (const { line, index, text } of added) {
    const marker = markerOf(text);
    if (marker === undefined) continue;
    if (!open && !isDecoration(marker, lines, index, prose)) {
      const message = "This is a merge conflict marker. Keep the right lines from each side and delete the markers.";
      findings.push({
        path: file.path,
        line,
        rule: "conflict-marker",
        message,
        level: quoted?.has(index + 1) ? "warn" : undefined,
      });
      open = marker === OPENING;
    } else if (marker === CLOSING) open = false;
  }
  return findings;
}

/** The lines that an editor shows, each with the number of git's line, which a lone CR does not end. */
function rowsOf(content = ""): Line[] {
  return splitLines(content).flatMap((line, at) => line.split("\r").map((text) => ({ text, line: at + 1 })));
}

/** The lines of the code blocks that the change adds. A real conflict arises in a block that was already there. */
function newlyFenced(lines: readonly string[], added: ReadonlySet<number>): Set<number> {
  const inside = new Set<number>();
  let block: { fence: string; start: number } | undefined;
  for (const [index, text] of lines.entries()) {
    const fence = /^ {0,3}(`{3,}|~{3,})/.exec(text)?.[1];
    if (block === undefined) block = fence === undefined ? undefined : { fence, start: index + 1 };
    else if (fence?.startsWith(block.fence) && text.trim() === fence) {
      if (added.has(block.start) && added.has(index + 1))
        for (let line = block.start; line <= index; line++) inside.add(line);
      block = undefined;
    }
  }
  return inside;
}

function markerOf(text: string): string | undefined {
  if (text === DIVIDER) return DIVIDER;
  return [OPENING, CLOSING, ANCESTOR].find((marker) => text === marker || text.startsWith(`${marker} `));
}

function isDecoration(marker: string, lines: readonly string[], index: number, prose: boolean): boolean {
  // Git labels its other markers, and reST allows any punctuation as an underline.
  if (marker !== DIVIDER) return prose && lines[index] === marker && isTitle(lines[index - 1]);
  // Docstrings and comments have underlined titles too. A stray divider follows code, or nothing.
  return prose || isTitle(lines[index - 1]) || (isTitle(lines[index + 1]) && lines[index + 2] === DIVIDER);
}

function isTitle(text = ""): boolean {
  const fitsItsUnderline = text.trim().length <= DIVIDER.length && /[\p{L}\p{N}][^;{}]*$/u.test(text);
  return fitsItsUnderline || /^\s*\p{L}[\p{L}\p{N} '?!:/&.-]{0,60}$/u.test(text);
}
