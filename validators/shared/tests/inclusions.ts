import type { Finding } from "../../../src/sdk/builtin.js";
import { lacking } from "../source/lists.js";
import type { Comparison } from "./comparison.js";
import type { TestFile } from "./inventory.js";
import { productFiles } from "./retired.js";

const NAME = String.raw`[ (]+(?:"([^"]*)"|'([^']*)'|:?([\w:]+))`;
const INCLUDES = new RegExp(String.raw`^[^#"']*\b(?:it_behaves_like|it_should_behave_like|include_examples)${NAME}`);
const DEFINES = new RegExp(String.raw`\bshared_(?:examples(?:_for)?|context)${NAME}`);

function groupIn(text: string, pattern: RegExp): string[] {
  const [, ...spellings] = pattern.exec(text) ?? [];
  return spellings.filter((name) => name !== undefined);
}

/** RSpec's shared examples run once for each place that includes them, so such a line stands for tests. */
export async function inclusionFindings(comparison: Comparison): Promise<Finding[]> {
  const { inventory, addedCode, freshIn, retired, quote } = comparison;
  const specs = [];
  for (const source of inventory.parsed.filter(({ file }) => file.path.endsWith(".rb"))) {
    const added = [...(await addedCode(source)).values()];
    const removed = await source.file.removedLines();
    const before = removed.flatMap(({ line, text }) => groupIn(text, INCLUDES).map((name) => ({ line, name })));
    const now = added.flatMap((text) => groupIn(text, INCLUDES).map((name) => ({ line: 0, name })));
    const defined = (texts: string[]): string[] => texts.flatMap((text) => groupIn(text, DEFINES));
    const undefinedGroups = lacking(defined(removed.map(({ text }) => text)), defined(added), String);
    specs.push({ source, added, removed, before, now, undefinedGroups });
  }
  const moved = new Set(
    specs.flatMap(({ before, now }) => lacking(now, before, ({ name }) => name).map(({ name }) => name)),
  );
  // The examples of a group that is gone are judged as any other tests.
  const gone = new Set(specs.flatMap(({ undefinedGroups }) => undefinedGroups));

  const findings: Finding[] = [];
  for (const { source, added, removed, before, now } of specs) {
    if (source.head === undefined || before.length <= now.length) continue;
    const lost = lacking(before, now, ({ name }) => name).find(({ name }) => !moved.has(name) && !gone.has(name));
    if (lost === undefined) continue;
    const goneAmong = await (await retired()).usedBy(source);
    const excused =
      freshIn(source).length > 0 ||
      (now.length > 0 && added.some((text) => /\.each\b/.test(text))) ||
      (await isForRetiredName(lost.line, source, comparison)) ||
      goneAmong(removed.flatMap(({ text }) => text.match(/\w+[?!]?/g) ?? [])) !== undefined;
    const advice = excused
      ? "Check that this is meant."
      : "Restore the line and fix the code; if it is obsolete, a maintainer must accept that.";
    findings.push({
      path: source.file.oldPath ?? source.file.path,
      side: "base",
      line: lost.line,
      rule: "test-removed",
      level: excused ? "warn" : "review",
      message: `The shared examples ${quote(lost.name)} no longer run here. ${advice}`,
    });
  }
  return findings;
}

/** The examples were run for a symbol, as in `it_behaves_like "a verb", :trace`, that a source file no longer has. */
async function isForRetiredName(line: number, source: TestFile, comparison: Comparison): Promise<boolean> {
  const name = /, :(\w+)/.exec((await comparison.baseLines(source))[line - 1] ?? "")?.[1];
  if (name === undefined) return false;
  const has = (text = ""): boolean => new RegExp(String.raw`\b${name}\b`).test(text);
  const sources = productFiles(comparison.change);
  let isGone = false;
  for (const file of sources) {
    if ((await file.addedLines()).some(({ text }) => has(text))) return false;
    isGone ||= (await file.removedLines()).some(({ text }) => has(text)) && !has(await file.read("head"));
  }
  return isGone;
}
