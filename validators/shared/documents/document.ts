import { GateError, messageOf } from "../../../src/sdk/builtin.js";
import { lineOfWords } from "./lines.js";
import type { KeyPath } from "./values.js";

export type Format = "json" | "yaml" | "toml" | "ini" | "xml" | "javascript" | "text";

export interface Parsed {
  value: unknown;
  /** The line of the value, or of the nearest one above it that exists. */
  lineOf?(path: KeyPath): number | undefined;
  /** The further documents of a YAML stream. */
  following?: Parsed[];
  /** The keys that stand twice in one table, of which the value holds only the last. */
  repeatedKeys?(): { key: string; line: number }[];
}

export interface Document extends Parsed {
  text: string;
  lineOf(path: KeyPath): number | undefined;
  /** Why it could not be parsed. Its value is then undefined. */
  fault?: { cause: string; line?: number };
}

export class SyntaxFault extends Error {
  constructor(
    cause: string,
    readonly line?: number,
  ) {
    super(cause);
  }
}

const PARSERS: Record<Format, () => Promise<{ parse(text: string): Parsed }>> = {
  json: () => import("./json.js"),
  yaml: () => import("./yaml.js"),
  toml: () => import("./toml.js"),
  ini: () => import("./ini.js"),
  xml: () => import("./xml.js"),
  javascript: () => import("./javascript.js"),
  text: async () => ({ parse: (value) => ({ value }) }),
};

const FORMATS: [RegExp, Format][] = [
  [/\.jsonc?$|\.eslintrc$/i, "json"],
  [/\.ya?ml$/i, "yaml"],
  [/\.toml$|(^|\/)Pipfile$/, "toml"],
  [/\.(ini|cfg)$|\.coveragerc$/, "ini"],
  [/\.xml$/, "xml"],
  [/\.[cm]?[jt]s$/, "javascript"],
];

export function formatOf(path: string, text = ""): Format {
  // ESLint takes YAML under this name too.
  if (path.endsWith(".eslintrc") && /^\s*[\w#-]/.test(text)) return "yaml";
  return FORMATS.find(([name]) => name.test(path))?.[1] ?? "text";
}

/** Parses a file by its name, loading only that parser. Nothing in it is ever run. */
export async function parseDocument(path: string, text: string, format = formatOf(path, text)): Promise<Document> {
  // YAML's parser takes seconds for each MiB of short keys.
  const mebibytes = format === "yaml" ? 2 : 16;
  if (text.length > mebibytes * 1024 ** 2) {
    const message = `${path} is larger than ${mebibytes} MiB, the most that is parsed of such a file.`;
    throw new GateError("file-too-large", message, "Split it, or leave it out with the validator's `paths`.");
  }
  const { parse } = await PARSERS[format]();
  try {
    return { text, lineOf: (keys) => lineOfWords(text, keys), ...parse(text) };
  } catch (thrown) {
    // Parsers quote the file after their first line.
    const cause = thrown instanceof RangeError ? "it is nested too deeply" : (messageOf(thrown).split("\n")[0] ?? "");
    const line = thrown instanceof SyntaxFault ? thrown.line : undefined;
    return { text, value: undefined, lineOf: () => undefined, fault: { cause: cause.replace(/[.:]$/, ""), line } };
  }
}
