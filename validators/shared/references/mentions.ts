import { splitLines } from "../../../src/sdk/builtin.js";

export interface Mention {
  target: string;
  line: number;
  /** A link or an import is surely a path. Text in backticks only looks like one. */
  certain: boolean;
}

const CODE = /`([^`]{1,300})`/g;
const LINK = /\]\(<?([^()\s<>]{1,300})>?(?:\s[^()]{0,300})?\)|^ {0,3}\[[^\]^]{1,200}\]:\s+(\S+)$/g;
const IMPORT = /(?:^|\s)@((?:\.{1,2}\/)?[\w./-]+\.md)\b/g;
const LOOKS_LIKE_PATH = /^[\w.@()[\]*/-]+$/;
const STAND_IN = /\b(foo|bar|your|my|example|xxx|path\/to|name)\b|\.{3}/i;

/** The paths that a Markdown file names, outside fenced blocks and comments. */
export function mentionsIn(markdown: string): Mention[] {
  const visible = markdown.replace(/<!--[\s\S]*?(-->|$)/g, (comment) => comment.replace(/[^\n]/g, ""));
  let fence: string | undefined;
  return splitLines(visible).flatMap((text, index): Mention[] => {
    const marks = /^\s*(`{3,}|~{3,})/.exec(text)?.[1];
    if (marks !== undefined) fence = fence === undefined ? marks : marks.startsWith(fence) ? undefined : fence;
    if (fence !== undefined || marks !== undefined) return [];
    const prose = text.replace(CODE, "");
    const linked = [...prose.matchAll(LINK), ...prose.matchAll(IMPORT)]
      .map((match) => (match[1] ?? match[2] ?? "").replace(/[#?].*/, "").replaceAll("%20", " "))
      .filter((target) => target !== "" && !/^([a-z][\w+.-]*:|\/\/|~)|[{$]/i.test(target));
    const quoted = [...text.matchAll(CODE)]
      .map(([, code = ""]) => code.replace(/(:\d+)+$|#\w+$/, ""))
      .filter(
        (code) => LOOKS_LIKE_PATH.test(code) && /[/.]/.test(code) && !code.startsWith("/") && !STAND_IN.test(code),
      );
    const line = index + 1;
    return [
      ...linked.map((target) => ({ target, line, certain: true })),
      ...quoted.map((target) => ({ target, line, certain: false })),
    ];
  });
}
