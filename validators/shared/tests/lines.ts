import { type ChangedFile, type Finding, hasTestName, isSnapshot } from "../../../src/sdk/builtin.js";
import { isOwnCode } from "../source/authored.js";
import type { Comparison } from "./comparison.js";
import { termsIn } from "./terms.js";

const CODE =
  /\.(kts?|scala|groovy|swift|php|exs|dart|c|cc|cpp|cxx|m|mm|lua|sh|bats|clj|fs|vb|zig|R|cr|hs|jl|pl|t|vue|svelte|coffee|[cm]?[jt]sx?|py|go|java|rs|rb|cs)$/;
/** At the start of a line, so that the same word in a comment or a string is left alone. */
const SKIP_MARKER = new RegExp(
  `^\\s*(${[
    String.raw`@(Ignore|Disabled|Skip|PendingFeature)\b`,
    String.raw`@(module)?tag :(skip|pending)\b`,
    String.raw`@Test\(.*\.disabled\b`,
    String.raw`@(pytest\.mark|unittest)\.(skip|xfail)`,
    String.raw`#\[ignore\b`,
    String.raw`(\$this->|self::)markTest(Skipped|Incomplete)\(`,
    `(try|throw) XCTSkip`,
    String.raw`(GTEST_SKIP|t\.Skip(f|Now)?)\(`,
    String.raw`TEST(_[FP])?\(.*\bDISABLED_`,
    String.raw`(x(it|test|describe|context)|(it|test|describe)\.(skip|only))\s*[("']`,
    String.raw`(skip|pending)(\s*$|\s*\(?["'])`,
    String.raw`ignore\("`,
    String.raw`(\}, )?skip: (true|["'])`,
    String.raw`return error\.SkipZigTest`,
  ].join("|")})`,
);
/** A longer run of added lines is taken to be a new test. */
const MARKER_HUNK_LINES = 3;

/** The checks that need no parser: edited snapshots, and skips and deleted files in other languages. */
export async function lineFindings(comparison: Comparison): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const file of comparison.change.files) {
    if (
      isSnapshot(file.path) &&
      file.status !== "added" &&
      (await file.hunks()).some(({ baseCount }) => baseCount > 0)
    ) {
      const message = `This snapshot was ${file.status === "deleted" ? "deleted" : "edited"}. Check that the task asks for the new output.`;
      findings.push({ path: file.path, rule: "expectation-changed", level: "warn", message });
    }
  }
  for (const file of comparison.inventory.unparsed) {
    if (!CODE.test(file.path) || !isOwnCode(file.path) || file.status === "added") continue;
    findings.push(...(file.status === "deleted" ? await deletion(file, comparison) : await markersIn(file)));
  }
  return findings;
}

async function markersIn(file: ChangedFile): Promise<Finding[]> {
  const added = await file.addedLines();
  const markers = added.filter(({ text }) => SKIP_MARKER.test(text));
  if (markers.length <= (await file.removedLines()).filter(({ text }) => SKIP_MARKER.test(text)).length) return [];
  const texts = new Map(added.map(({ line, text }) => [line, text]));
  const growth = new Map<number, number>();
  for (const { headStart, headCount, baseCount } of await file.hunks()) {
    for (let line = headStart; line < headStart + headCount; line++) growth.set(line, headCount - baseCount);
  }
  return markers.map(({ line, text }) => {
    const conditional = /\b(if|unless)\b|(If|Unless|if)\(/.test(
      `${texts.get(line - 1) ?? ""} ${text.replace(/".*"/, "")}`,
    );
    const level = (growth.get(line) ?? 0) > MARKER_HUNK_LINES ? "warn" : conditional ? "review" : undefined;
    const message = "This line skips a test. Remove it, and fix the code until the test passes.";
    return { path: file.path, line, rule: "test-skipped", level, message };
  });
}

async function deletion(file: ChangedFile, { gains, retired, quote }: Comparison): Promise<Finding[]> {
  if (!hasTestName(file.path)) return [];
  const text = (await file.read("base")) ?? "";
  if ((await gains()).share(termsIn(text), { places: 4 }) >= 0.7) return [];
  const subject = (await retired()).subjectOf(file.path);
  const message = subject
    ? `This test file is gone, along with ${quote(subject)}. Check that this is meant.`
    : "This test file is gone, and nothing in the change replaces it. Restore it and fix the code; if it is obsolete, a maintainer must accept that.";
  return [{ path: file.path, rule: "test-removed", level: subject ? "warn" : "review", message }];
}
