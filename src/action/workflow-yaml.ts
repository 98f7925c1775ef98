import { type Document, LineCounter, parseDocument, Scalar, visit } from "yaml";
import { type Table, tableOf } from "../../validators/shared/documents/values.js";
import { messageOf } from "../model/errors.js";
import { withLineFeeds } from "../policy/document.js";

export interface WorkflowYaml {
  /** Every value is text, as written. After a fault, this is what could still be made out. */
  root: Table;
  fault?: Fault;
}

interface Fault {
  cause: string;
  line?: number;
}

const MAX_ALIASES = 2000;

/** Reads a workflow, or an action's file. Never throws. */
export function readWorkflow(text: string): WorkflowYaml {
  const lineCounter = new LineCounter();
  // Gitea obeys `<<`, so an input may arrive through one.
  const options = { schema: "failsafe", merge: true, lineCounter, prettyErrors: false, logLevel: "error" } as const;
  let fault: Fault | undefined;
  try {
    const document = parseDocument(withLineFeeds(text), options);
    const [first] = [...document.errors, ...quoteStrayAliases(document)];
    fault = first && { cause: first.message, line: lineCounter.linePos(first.pos[0]).line };
    return { root: tableOf(document.toJS({ maxAliasCount: MAX_ALIASES })), fault };
  } catch (thrown) {
    return { root: {}, fault: fault ?? { cause: messageOf(thrown) } };
  }
}

/** Such as `- *.md`, which its author meant as text. */
function quoteStrayAliases(document: Document): { message: string; pos: [number] }[] {
  const anchors = new Set<string>();
  const strays: { message: string; pos: [number] }[] = [];
  visit(document, {
    Value(_key, { anchor }) {
      if (anchor) anchors.add(anchor);
    },
    Alias(_key, { source, range }) {
      if (anchors.has(source)) return undefined;
      strays.push({ message: `*${source} is read as an alias unless it has quotes around it`, pos: [range?.[0] ?? 0] });
      return new Scalar(`*${source}`);
    },
  });
  return strays;
}

/** A sentence that names the file and the line, or undefined for valid YAML. */
export function faultIn(path: string, text: string): string | undefined {
  const { fault } = readWorkflow(text);
  return fault && `${path}${fault.line ? `:${fault.line}` : ""} is not valid YAML: ${fault.cause.replace(/\.$/, "")}.`;
}
