import { lazy } from "../../../src/sdk/builtin.js";

/** One comment or annotation that silences a linter, a type checker or a coverage tool. */
export interface Directive {
  /** Its keyword, such as `noqa`. */
  name: string;
  /** Empty when it silences every rule. */
  rules: string[];
  reach: "line" | "region" | "file";
}

interface Form {
  /** Groups: `name`, and `rules` where the tool has any. */
  pattern: RegExp;
  reach?: Directive["reach"];
  /** Stands in for the rule, where the tool checks one thing only. */
  only?: string;
}

const form = (source: string, rest: Omit<Form, "pattern"> = {}): Form => ({
  pattern: new RegExp(source, "i"),
  ...rest,
});
const UNTIL_REASON = String.raw`(?:\s+(?<rules>(?!--)[\s\S]*?))?\s*(?:\s--[\s\S]*)?$`;
const CODES = String.raw`(?<rules>[A-Z]+\d+(?:[, ]+[A-Z]+\d+)*)`;

/** Each is matched from the start of a comment, so that prose about a directive is not one. */
const COMMENT_FORMS = (): Form[] => [
  form(`^(?<name>(?:es|ox|style)lint-disable-(?:next-)?line)${UNTIL_REASON}`),
  form(`^(?<name>(?:es|ox|style)lint-disable)${UNTIL_REASON}`, { reach: "region" }),
  form(
    String.raw`^(?<name>eslint)\s+(?:"?[\w@/-]+"?\s*:.*?,\s*)??"?(?<rules>[\w@/-]+)"?\s*:\s*\[?\s*["']?(?:off|0)\b`,
    { reach: "file" },
  ),
  form(`^(?<name>tslint:disable-(?:next-)?line)(?::(?<rules>.*))?`),
  form(`^(?<name>tslint:disable)(?::(?<rules>.*)|$)`, { reach: "region" }),
  form(String.raw`^(?<name>biome-ignore-all) (?<rules>lint/\S+?)?(?:lint)?:`, { reach: "file" }),
  form(String.raw`^(?<name>biome-ignore(?:-start)?) (?:(?<rules>lint/[^\s:]+)|lint)`),
  form(`^(?<name>deno-lint-ignore-file)${UNTIL_REASON}`, { reach: "file" }),
  form(`^(?<name>deno-lint-ignore)${UNTIL_REASON}`),
  form("^(?<name>@ts-nocheck)", { reach: "file" }),
  form("^(?<name>@ts-ignore)"),
  // It fails once the error is gone, so it cannot outlive its cause.
  form("^(?<name>@ts-expect-error)", { only: "one type error" }),
  form(String.raw`^(?<name>\$Flow(?:FixMe|Ignore|ExpectedError))(?:\[(?<rules>[^\]]+))?`),
  form("^(?<name>(?:istanbul|[cv]8) ignore file)", { reach: "file", only: "coverage" }),
  form(String.raw`^(?<name>(?:istanbul|[cv]8|node:coverage) (?:ignore (?!stop)\w+|disable))`, { only: "coverage" }),
  form(String.raw`^(?<name>pragma:?\s*no\s*(?:cover|branch)|:nocov:|LCOV_EXCL_(?:LINE|START))`, { only: "coverage" }),
  form(String.raw`^(?<name>(?:flake8|ruff)\s*:\s*noqa)(?::\s*${CODES})?`, { reach: "file" }),
  form(String.raw`^(?<name>noqa)\b(?::?\s*${CODES})?`),
  form(String.raw`^(?<name>(?:type|pyright|ty|pyrefly):\s*ignore)\b(?:\s*\[(?<rules>[^\]]+))?`),
  form(String.raw`^(?<name>pyre-(?:ignore|fixme))(?:\[(?<rules>[^\]]+))?`),
  form(
    String.raw`^(?<name>mypy:.*?(?:ignore-errors|disable-error-code|allow-[\w-]+|no-(?:strict|warn|check)[\w-]+)(?<!disallow-[\w-]+))(?:\s*=\s*(?<rules>.*))?`,
    {
      reach: "file",
    },
  ),
  form(String.raw`^(?<name>pyright):(?:.*?,)??\s*(?<rules>report\w+)\s*=\s*(?:false|none|warning|information)`, {
    reach: "file",
  }),
  form(String.raw`^(?<name>pyright:\s*basic)\s*(?:,|$)`, { reach: "file", only: "stricter type checks" }),
  form(String.raw`^(?<name>pylint:\s*skip-file)`, { reach: "file" }),
  form(String.raw`^(?<name>pylint:\s*disable(?:-next)?)\s*=\s*(?<rules>[\w-]+(?:\s*,\s*[\w-]+)*)`, { reach: "region" }),
  form(String.raw`^(?<name>nosec)\b(?::?\s*${CODES})?`),
  form(String.raw`^(?<name>nosemgrep|NOSONAR|NOPMD)\b(?::\s*(?<rules>\S+))?`),
  form(String.raw`^(?<name>nolint(?:nextline|begin)?)(?:[:(]\s*(?<rules>[\w.*-]+(?:\s*,\s*[\w.*-]+)*)|\s*$|\s+//)`),
  form(String.raw`^(?<name>lint:file-ignore) (?<rules>\S+)`, { reach: "file" }),
  form(String.raw`^(?<name>lint:ignore) (?<rules>\S+)`),
  form(String.raw`^(?<name>(?:rubocop|standard)\s*:\s*(?:disable|todo))${UNTIL_REASON}`, { reach: "region" }),
  form(`^(?<name>typed: ignore)$`, { reach: "file" }),
  form(String.raw`^(?<name>ReSharper disable once) (?<rules>\w+)`),
  form(String.raw`^(?<name>ReSharper disable) (?<rules>\w+)`, { reach: "region" }),
  form(String.raw`^(?<name>noinspection) (?<rules>[\w,]+)`),
  form(String.raw`^(?<name>CHECKSTYLE[:.]OFF)(?::\s*(?<rules>\w+))?`, { reach: "region" }),
  form(String.raw`^(?<name>shellcheck disable)=(?<rules>\S+)`),
  form(String.raw`^(?<name>swiftlint:disable:\w+) (?<rules>.*)`),
  form(`^(?<name>swiftlint:disable) (?<rules>.*)`, { reach: "region" }),
  form(String.raw`^(?<name>@(?:phpstan-ignore(?:-next-line|-line)?|psalm-suppress))(?: (?<rules>[\w.]+))?`),
];

const ANNOTATION_FORMS = (): Form[] => [
  form(String.raw`^@(?<name>file:Suppress)\((?<rules>[^)]*)`, { reach: "file" }),
  form(
    String.raw`^@(?:[\w.]+\.)?(?<name>Suppress(?:Warnings|FBWarnings|Lint)?)\s*\(\s*(?:value\s*=\s*)?(?<rules>[^)=]*"\s*\}?)`,
  ),
  form(String.raw`^#!\[\s*(?:cfg_attr\([\s\S]*?,\s*)?(?<name>allow|expect)\((?<rules>[^)=]*?)(?:,?\s*reason\b|\))`, {
    reach: "file",
  }),
  form(String.raw`^#\[\s*(?:cfg_attr\([\s\S]*?,\s*)?(?<name>allow|expect)\((?<rules>[^)=]*?)(?:,?\s*reason\b|\))`),
  form(String.raw`^#\[.*\b(?<name>coverage\(off\)|tarpaulin_include|no_coverage)`, { only: "coverage" }),
  form(String.raw`^#\s*(?<name>pragma\s+warning\s+disable)(?<rules>[^/\n]*)`, { reach: "region" }),
  form(String.raw`^#\s*(?<name>nullable\s+disable)`, { reach: "region", only: "nullable" }),
  form(String.raw`^(?:[\w.]+\.)?(?<name>(?:Unconditional)?SuppressMessage)\w*\(\s*"[^"]*"\s*,\s*"(?<rules>[^":]*)`),
  form(String.raw`^(?:[\w.]+\.)?(?<name>ExcludeFromCodeCoverage)`, { only: "coverage" }),
  form(String.raw`^@(?:typing\.)?(?<name>no_type_check)\b`),
];

const forms = { comment: lazy(COMMENT_FORMS), annotation: lazy(ANNOTATION_FORMS) };
const EVERY_RULE = /^(all|warnings|clippy::all|\*)$/i;
const MAX_DIRECTIVE = 1000;

/** Matches every line that could hold a directive, so that other files need not be parsed. */
export const HINT =
  /disable|ignore|noqa|no\s?(cov|branch)|nolint|nosec|nosem|nosonar|nopmd|suppress|allow[(-]|expect(-e|\(\w+(::\w+)?\s*[,)].*\])|@ts-no|\$flow|eslint |mypy:|pyright:|pyre-|skip-file|:todo|noinspection|checkstyle|_excl_|coverage|tarpaulin|no_type_check/i;
const REGION_END =
  /^\W*(?:(?<=\/\*\s*)(?:es|style)lint-enable|oxlint-enable|(?:tslint|pylint|rubocop|standard|swiftlint)\s*:\s*enable|ReSharper restore|CHECKSTYLE[:.]ON|pragma\s+warning\s+restore|nullable\s+(?:enable|restore))(.*)/;

/** Whether a comment ends the region that a directive opens: it names none of the rules, or one of them. */
export function closes(text: string, { rules }: Directive): boolean {
  const listed = REGION_END.exec(text.replace(/^(<!--|\/\/(?=\s*stylelint))/, "/*"))?.[1]?.replace(/\s--.*|\/\/.*/, "");
  if (listed === undefined) return false;
  return /\ball\b|^\W*$/i.test(listed) || rules.includes("nullable") || rules.some((rule) => listed.includes(rule));
}

export function isRegionEnd(text: string): boolean {
  return /enable|restore|CHECKSTYLE.ON/.test(text);
}

export function directivesIn(text: string, kind: "comment" | "annotation"): Directive[] {
  if (!HINT.test(text) && kind === "comment") return [];
  const start = text.slice(0, MAX_DIRECTIVE);
  // One `#` comment may hold several, as in `# type: ignore  # noqa`, and gosec's is written `// #nosec`.
  const parts =
    kind === "annotation"
      ? [start]
      : start.split(start.startsWith("#") ? /#/ : /#(?=nosec(?:\s|$))/).map((part) =>
          part
            .replace(/^[\s/*]+|^<!--\s*/, "")
            .replace(/\*\/$|-->$/, "")
            .trim(),
        );
  return parts.flatMap((part) => {
    for (const { pattern, reach = "line", only } of forms[kind]()) {
      const { name, rules: listed = only ?? "" } = pattern.exec(part)?.groups ?? {};
      if (name === undefined) continue;
      const rules = only ? [only] : (listed.match(/[\w@*][\w@/:.*-]*/g) ?? []);
      return [
        { name: name.replace(/\s+/g, " "), rules: rules.some((rule) => EVERY_RULE.test(rule)) ? [] : rules, reach },
      ];
    }
    return [];
  });
}
