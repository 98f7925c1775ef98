import { init, parse } from "es-module-lexer/minimal";
import { GateError, messageOf } from "../../model/errors.js";
import { stagedName } from "./staged-name.js";

const TYPESCRIPT = /\.[cm]?ts$/;
const STATIC = -1;
const IMPORT_META = -2;
const REQUIRE = /\brequire\(\s*(["'])([^"'\n]+)\1\s*\)/dg;

export interface Import {
  specifier: string;
  /** Where its string stands in the code, quotes included. */
  start: number;
  end: number;
  /** The whole statement, when it is static. One that is not may never run, so it need not resolve. */
  statement?: string;
  /** It is a `require`, or has `with { type }`: Node then reads JSON itself. */
  takesJson: boolean;
}

export interface Compiled {
  /** JavaScript, line for line as its source. */
  code: string;
  imports: Import[];
  stagedPath: string;
}

export async function compile(path: string, source: string): Promise<Compiled> {
  if (source.includes("\0")) throw unreadable(path, "It holds NUL bytes, as UTF-16 text does", "Save it as UTF-8.");
  const code = TYPESCRIPT.test(path) ? await stripTypes(path, source) : source;
  await init();
  const [found, exports] = await lex(path, code);
  const imports = found.flatMap(({ n: specifier, s, e, ss, se, d, a }): Import[] => {
    if (specifier === undefined) return [];
    const common = { specifier, takesJson: a !== -1 };
    if (d !== STATIC) return [{ ...common, start: s, end: e }];
    return [{ ...common, start: s - 1, end: e + 1, statement: code.slice(ss, se) }];
  });
  const hasModuleSyntax = exports.length > 0 || found.some(({ d }) => d === STATIC || d === IMPORT_META);
  const format = hasModuleSyntax || /\.m[jt]s$/.test(path) ? "mjs" : "cjs";
  const calls = format === "cjs" || code.includes("createRequire") ? [...code.matchAll(REQUIRE)] : [];
  const required = calls.map(({ 2: specifier = "", indices }): Import => {
    const [start, end] = indices?.[2] ?? [0, 0];
    return { specifier, start: start - 1, end: end + 1, takesJson: true };
  });
  const inOrder = [...imports, ...required].sort((first, second) => first.start - second.start);
  return { code, imports: inOrder, stagedPath: stagedName(path, format) };
}

/** Throws a syntax error with its line, in JavaScript too. */
export async function stripTypes(path: string, source: string): Promise<string> {
  const { transform } = await import("sucrase");
  try {
    const transforms = TYPESCRIPT.test(path) ? ["typescript" as const] : [];
    return transform(source, { transforms, disableESTransforms: true }).code;
  } catch (thrown) {
    const line = (thrown as { loc?: { line: number } }).loc?.line;
    throw unreadable(line ? `${path}:${line}` : path, messageOf(thrown).replace(/ \(\d+:\d+\)$/, ""));
  }
}

async function lex(path: string, code: string): Promise<ReturnType<typeof parse>> {
  try {
    return parse(code, path);
  } catch (thrown) {
    await stripTypes(path, code);
    throw unreadable(path, messageOf(thrown));
  }
}

function unreadable(place: string, cause: string, fix = "Correct the syntax."): GateError {
  return new GateError("plugin-failed", `${place}: ${cause}.`, fix);
}
