import * as z from "zod/mini";
import {
  AGENT_PATHS,
  type ChangedFile,
  count,
  defineValidator,
  type Finding,
  isTestFile,
  type Line,
  lazy,
  pathMatcher,
  resultOf,
} from "../../src/sdk/builtin.js";
import { without } from "../shared/documents/values.js";
import { codePointsOf, type Hidden, type HiddenKind, hiddenIn, MAY_HIDE } from "../shared/hidden/characters.js";

/** From the gravest. */
const EFFECTS: Record<HiddenKind, string> = {
  "bidi-control": "a bidirectional control, which makes it read in another order than it runs",
  "hidden-payload": "a run of invisible characters, which can carry text that no reviewer sees",
  "invisible-character": "an invisible character, which makes different names or strings look alike",
  "terminal-control": "a terminal control, which can hide text from someone reading in a terminal",
};
const KINDS = Object.keys(EFFECTS);

const PROSE_OR_DATA =
  /\.(mdx?|markdown|rst|txt|adoc|html?|svg|csv|tsv|po|xlf|resx|strings|map)$|(^|\/)(locales?|i18n)\//;
/** Formats that nobody reads as text, and that embed text in every script. */
const MEDIA = /\.(png|jpe?g|gif|webp|ico|psd|ai|pdf|woff2?|[ot]tf|mp[34]|wasm|class|jar|mo|pyc|so|dll|exe|zip|gz)$/i;
const MINIFIED_LINE = 1000;
const MOST_WARNINGS_A_FILE = 5;
const instructsAgents = lazy(() => pathMatcher(AGENT_PATHS));

export default defineValidator({
  id: "boundary:hidden-text",
  description: "No bidirectional or invisible control character is added",
  options: z.strictObject({}),
  async run({ change }) {
    const suspects = change.files.filter((file) => !(file.binary && MEDIA.test(file.path)) && file.mayMatch(MAY_HIDE));
    const old = new Set<string>();
    for (const file of suspects) {
      for (const { text } of await file.removedLines()) {
        for (const hidden of hiddenInText(file, text)) old.add(surroundings(text, hidden, 12));
      }
    }

    const findings = change.files.flatMap(hiddenInName);
    for (const file of suspects) {
      const inFile: Finding[] = [];
      for (const line of await file.addedLines()) {
        const added = hiddenInText(file, line.text).filter((hidden) => !old.has(surroundings(line.text, hidden, 12)));
        const [gravest] = added.sort((first, second) => KINDS.indexOf(first.kind) - KINDS.indexOf(second.kind));
        if (gravest) inFile.push(findingFor(file.path, line, gravest));
      }
      const warnings = inFile.filter(({ level }) => level === "warn");
      for (const finding of [...without(inFile, warnings), ...warnings.slice(0, MOST_WARNINGS_A_FILE)])
        findings.push(finding);
    }
    return resultOf(findings, {
      clean: "No hidden text.",
      found: `Hidden characters in ${count(findings.length, "place")}.`,
    });
  },
});

function surroundings(line: string, { text, index }: Hidden, reach: number): string {
  return line.slice(Math.max(0, index - reach), index + text.length + reach).trim();
}

/** An image's bytes spell these characters by chance, but then they stand among bytes that are not text. */
function hiddenInText(file: ChangedFile, line: string): Hidden[] {
  const found = hiddenIn(line);
  if (!file.binary) return found;
  return found.filter((hidden) => {
    const around = surroundings(line, hidden, 24);
    return hidden.kind !== "terminal-control" && around.length > 16 && around.split(/[\0\uFFFD]/).length <= 2;
  });
}

function findingFor(path: string, { line, text }: Line, { kind, text: run, index }: Hidden): Finding {
  const likelyPasted = PROSE_OR_DATA.test(path) || isTestFile(path) || text.length > MINIFIED_LINE;
  const mild = kind === "terminal-control" || (kind === "invisible-character" && likelyPasted);
  // A test of text handling may hold any character on purpose.
  const level = instructsAgents()(path) ? undefined : mild ? "warn" : isTestFile(path) ? "review" : undefined;
  const message = `This line holds ${EFFECTS[kind]} (${codePointsOf(run)}). Delete it, or write it as an escape sequence.`;
  return { path, line, column: index + 1, rule: kind, level, message };
}

function hiddenInName({ path, status }: ChangedFile): Finding[] {
  const [hidden] = status === "added" || status === "renamed" ? hiddenIn(path) : [];
  if (hidden === undefined) return [];
  const message = `This file's name holds ${EFFECTS[hidden.kind]} (${codePointsOf(hidden.text)}). Rename the file.`;
  return [{ path, rule: hidden.kind, message }];
}
