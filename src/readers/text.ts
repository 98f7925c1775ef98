import { type Diagnostic, levelOf, position, type Reader, uncoloured } from "./reading.js";

const SEVERITY = "(?<severity>(?:fatal )?error|warning|note|info|remark|message)";
const PATH = String.raw`(?<path>(?:[a-z]:)?[^\s:][^:]{0,400}?)`;
const LINE_AND_COLUMN = String.raw`:(?<line>\d+)(?:[:.](?<column>\d+))?`;

const FORMS = [
  // tsc and MSBuild
  String.raw`^\s{0,8}(?:\d+>)?${PATH}\((?<line>\d+)(?:,(?<column>\d+))?(?:,(?<endLine>\d+),\d+)?\) ?: ${SEVERITY} ?(?<rule>[\w-]+)? ?: (?<message>.*)`,
  // tsc --pretty and pyright
  String.raw`^\s{0,8}${PATH}${LINE_AND_COLUMN} - ${SEVERITY}(?: (?<rule>\w+))?: (?<message>.*)`,
  // gcc, clang and mypy
  String.raw`^${PATH}${LINE_AND_COLUMN}(?::(?<endLine>\d+):\d+|:\{[\d:{}-]+)?: ${SEVERITY}: (?<message>.*)`,
  // go vet, flake8 and others that print no severity
  String.raw`^(?:vet: )?(?<path>(?:[a-z]:)?[^\s:]{0,400}\.[a-z]\w*)${LINE_AND_COLUMN}: (?<message>\S.*)`,
  // tsc and MSBuild, about a whole project
  String.raw`^(?:[^:]{1,400} : )?${SEVERITY} (?<rule>[a-z]+\d+): (?<message>.*)`,
];

/** Indented text that goes on with the message above, as opposed to quoted source and its carets. */
const CONTINUATION = /^ {2,}[A-Z'][^|]*$/;
const MAX_CONTINUATIONS = 6;
/** How npm, pnpm, yarn and bun repeat the script that they run, which may quote a problem without having one. */
const ECHOED_SCRIPT = /^([>$] |\S+ [\w:.-]+\$ |npm (error|ERR!) command | ?ERR_PNPM_|(error )?Command( failed)?: )/;

/** Compiler-style lines, with paths as printed. `pattern` replaces the known forms. */
export function readCompilerText(output: string, pattern?: string): Diagnostic[] {
  const forms = pattern === undefined ? FORMS.map((form) => new RegExp(form, "is")) : [new RegExp(pattern, "s")];
  const found: Diagnostic[] = [];
  const seen = new Set<string>();
  let continuations = 0;
  for (const line of uncoloured(output).split(/\r\n?|\n/)) {
    const mayMatch = pattern !== undefined || (line.includes(": ") && !ECHOED_SCRIPT.test(line));
    const groups = mayMatch ? firstMatch(forms, line) : undefined;
    const last = found.at(-1);
    if (groups && !seen.has(line)) {
      // MSBuild prints every problem again in its summary.
      seen.add(line);
      found.push(pattern === undefined ? withRuleSplitOff(diagnosticOf(groups, line)) : diagnosticOf(groups, line));
      continuations = groups.rule?.startsWith("TS") ? MAX_CONTINUATIONS : 0;
    } else if (!groups && last && continuations > 0 && CONTINUATION.test(line)) {
      last.message += `\n${line}`;
      continuations--;
    } else continuations = 0;
  }
  return found;
}

export const readText: Reader = (text, { pattern }) => ({ diagnostics: readCompilerText(text, pattern) });

type Groups = Record<string, string | undefined>;

function firstMatch(forms: readonly RegExp[], line: string): Groups | undefined {
  for (const form of forms) {
    const groups = form.exec(line)?.groups;
    if (groups) return groups;
  }
  return undefined;
}

function diagnosticOf(groups: Groups, line: string): Diagnostic {
  const message = groups.message?.trim() || line.trim();
  return {
    message,
    path: (groups.path ?? groups.file)?.trim(),
    line: position(groups.line),
    endLine: position(groups.endLine),
    column: position(groups.column),
    level: levelOf(groups.severity ?? (/^\w+Warning: /.test(message) ? "warning" : undefined)),
    rule: groups.rule,
  };
}

/** gcc, clang and mypy end a message with its rule, MSBuild with its project; flake8 starts with the rule. */
function withRuleSplitOff(diagnostic: Diagnostic): Diagnostic {
  const { message } = diagnostic;
  const bracket = message.endsWith("]") ? message.lastIndexOf(" [") : -1;
  const inside = bracket > 0 ? message.slice(bracket + 2, -1) : "";
  const trailing = /^(-W[^,\s]+|[a-z][\w.-]+(?=$|,-))/.exec(inside)?.[1];
  if (/\.\w*proj(::|$)/.test(inside)) diagnostic.message = message.slice(0, bracket);
  else if (diagnostic.rule === undefined && trailing !== undefined) {
    diagnostic.rule = trailing;
    diagnostic.message = message.slice(0, bracket).trimEnd();
  }
  diagnostic.rule ??= /^[A-Z]{1,5}\d{3,4}\b/.exec(message)?.[0];
  return diagnostic;
}
