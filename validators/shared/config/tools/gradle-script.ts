import type { Change } from "../../../../src/sdk/builtin.js";
import { textOf, without } from "../../documents/values.js";
import { RUNS_COMMANDS } from "../paths.js";

const TOKEN = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|[{};\n]|[^"'/{};\n]+|./g;
export const BUILD_LOGIC = /\.gradle(\.kts)?$|(^|\/)(buildSrc|build-logic)\/.*\.(kt|groovy|java)$/;
const TASK =
  /(?:\b(?:register|create)(?:<\w+>)?\(\s*["']|^task[ (]+["']?|^val (?=\w+ by tasks\.(?:registering|creating)))(\w+)/;
const LINTER = /\b(checkstyle|pmd|spotbugs|detekt|ktlint)/;
const SELECTS = /^(filter\.)?(ex|in)clude\w*\b/;
const OWN_BLOCK = /^(filter|use\w+(\(\))?)$/;
const RUNS_GRADLE = /^-.*\bgradlew?(\.bat)? /m;

interface Statement {
  /** The heads of the blocks around it, from the outermost. */
  blocks: string[];
  within: string;
  text: string;
  /** Where it stands in the script. */
  start: number;
  end: number;
}

/** Each statement or head of a block in a Groovy or Kotlin script. */
export function statementsOf(script: string): Statement[] {
  const statements: Statement[] = [];
  const open: string[] = [];
  let [text, start] = ["", 0];
  for (const { 0: token, index: end } of `${script}\n`.matchAll(TOKEN)) {
    if (/^\/[/*]/.test(token)) continue;
    if (!/^[{};\n]$/.test(token)) {
      text += token;
      continue;
    }
    const blocks = open.slice(-8);
    if (text.trim() !== "") statements.push({ blocks, within: blocks.join(" "), text: text.trim(), start, end });
    if (token === "{") open.push((text.trim() || (statements.at(-1)?.text ?? "")).slice(0, 200));
    if (token === "}") open.pop();
    [text, start] = ["", end + 1];
  }
  return statements;
}

/** The new task whose tests a statement picks, or the linter whose task it switches off. */
function ownerOf({ blocks, text }: Statement): string | undefined {
  if (!SELECTS.test(text))
    return /^(?:tasks\.)?(checkstyle|pmd|spotbugs|detekt|ktlint)\w*\.(?:isE|e)nabled[\s=]+false$/.exec(text)?.[1];
  const block = blocks.filter((head) => !OWN_BLOCK.test(head)).at(-1) ?? "";
  return TASK.exec(block)?.[1] ?? (/^\w+$/.test(block) ? LINTER.exec(block)?.[1] : undefined);
}

/** A task or a linter that no build script knew checks more than before, whatever it leaves out. */
export async function withoutNewChecks(base: unknown, head: unknown, change: Change): Promise<unknown> {
  const script = textOf(head);
  const statements = statementsOf(script);
  const tasksIn = (list: Statement[]): string[] => list.flatMap(({ text }) => TASK.exec(text)?.[1] ?? []);
  const applied = statements.filter(({ within, text }) => within === "plugins" || /^apply\b/.test(text));
  const declared = [...tasksIn(statements), ...applied.flatMap(({ text }) => LINTER.exec(text)?.[1] ?? [])];
  let names = declared.filter((name) => !textOf(base).includes(name));
  // One that takes the place of another, in the script or in a command, is no addition.
  const replaces =
    without(tasksIn(statementsOf(textOf(base))), declared).length > 0 ||
    change.files.some((file) => RUNS_COMMANDS.test(file.path) && file.mayMatch(RUNS_GRADLE));
  if (names.length === 0 || replaces) return head;
  for (const path of (await change.list("base")).filter((file) => BUILD_LOGIC.test(file))) {
    const text = (await change.read("base", path)) ?? "";
    names = names.filter((name) => !text.includes(name));
  }
  const fresh = new Set<string | undefined>(names);
  const exceptions = statements.filter((statement) => fresh.has(ownerOf(statement)));
  const kept = exceptions.map(({ start }, at) => script.slice(exceptions[at - 1]?.end ?? 0, start));
  return kept.join("") + script.slice(exceptions.at(-1)?.end ?? 0);
}
