import { type Document, isMap, isScalar, LineCounter, type Node, parseDocument, Scalar, visit } from "yaml";
import { type Table, tableOf } from "../../validators/shared/documents/values.js";
import { messageOf } from "../model/errors.js";
import { memoize } from "../model/memoize.js";
import { withLineFeeds } from "../policy/document.js";
import { MAX_ALIASES, walkYaml, YAML_OPTIONS } from "../readers/yaml-walk.js";

export interface WorkflowYaml {
  /** Every value is text, as written. After a fault, this is what could still be made out. */
  root: Table;
  fault?: { cause: string; line?: number };
}

interface Mistake {
  message: string;
  pos: readonly number[];
}

const MAX_LENGTH = 1024 ** 2;

/** Reads a workflow, or an action's file. Never throws. */
export const readWorkflow = memoize((text: string): WorkflowYaml => {
  if (text.length > MAX_LENGTH) return { root: {}, fault: { cause: "it is larger than 1 MiB" } };
  const lineCounter = new LineCounter();
  let fault: WorkflowYaml["fault"];
  try {
    // Gitea obeys `<<`, so an input may arrive through one.
    const document = parseDocument(withLineFeeds(text), { ...YAML_OPTIONS, schema: "failsafe", lineCounter });
    const [first] = [...document.errors, ...mend(document)];
    fault = first && { cause: first.message, line: lineCounter.linePos(first.pos[0] ?? 0).line };
    return { root: tableOf(document.toJS({ maxAliasCount: MAX_ALIASES })), fault };
  } catch (thrown) {
    return { root: {}, fault: fault ?? { cause: messageOf(thrown) } };
  }
});

/** Finds repeated keys and stray aliases. One such as `- *.md` becomes the text that its author meant. */
function mend(document: Document): Mistake[] {
  const mistakes: Mistake[] = [];
  const note = ({ range }: Node, message: string): number => mistakes.push({ message, pos: range ?? [] });
  walkYaml({ visit, isMap, isScalar }, document, {
    repeatedKey: (key) => note(key, "this key is already set"),
    strayAlias(alias) {
      note(alias, "a value that starts with * needs quotes around it");
      return new Scalar(`*${alias.source}`);
    },
  });
  return mistakes;
}

/** A sentence that names the file and the line, or undefined when it can be read. */
export function faultIn(path: string, text: string): string | undefined {
  const { fault } = readWorkflow(text);
  if (fault === undefined) return undefined;
  const place = fault.line ? `${path}:${fault.line} is not valid YAML` : `${path} cannot be read`;
  return `${place}: ${fault.cause.replace(/\.$/, "")}.`;
}
