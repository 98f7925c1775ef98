import { toMarkdown } from "mdast-util-to-markdown";
import { oneLine, visible } from "./safe-text.js";

/** Invisible, and not white space, so a word that holds it no longer matches what a bot listens for. */
const JOINER = "\u2060";

/**
 * Breaks mentions, HTML comments (our markers) and slash commands. Agents and bots read a comment's raw text,
 * so a code span or a fence does not stop them. Scoped packages and e-mail addresses mention nobody in code.
 */
export function defuse(text: string): string {
  return visible(text)
    .replace(/(?<!\w)@(?=[a-z\d])(?![\w-]+\/)/gi, `@${JOINER}`)
    .replace(/@(?=(copilot|claude|codex|cursor|devin|jules|openhands))/gi, `@${JOINER}`)
    .replace(/<(?=!--)/g, `<${JOINER}`)
    .replace(/(?<![\w./-])\/(?=steergate\b)/gi, `/${JOINER}`);
}

function phrase(type: "text" | "inlineCode", value: string): string {
  return toMarkdown({ type: "paragraph", children: [{ type, value }] }, { unsafe: GFM_UNSAFE }).trimEnd();
}

/** What GitHub's dialect adds to CommonMark: strike-through, mathematics and tables. */
const GFM_UNSAFE = ["~", "$", "|"].map((character) => ({ character, inConstruct: "phrasing" as const }));

/** Untrusted text as one line of Markdown that shows exactly that text. */
export function inline(text: string): string {
  const inert = defuse(oneLine(text))
    .replace(/(?<!\w)@(?=[a-z\d])/gi, `@${JOINER}`)
    .replace(/(#|\bGH-)(?=\d)/gi, `$1${JOINER}`);
  return phrase("text", inert);
}

/** Untrusted text as a code span. */
export function code(text: string): string {
  return phrase("inlineCode", defuse(text).replaceAll("\n", "\\n") || " ");
}

/** Untrusted text as a code block that it cannot close. */
export function fenced(text: string, lang = "text"): string {
  return toMarkdown({ type: "code", lang, value: defuse(text).replace(/\n+$/, "") }).trimEnd();
}

/** A table of cells that are already safe Markdown. The first row is its header. */
export function table([header = [], ...rows]: readonly (readonly string[])[]): string {
  const cell = (text: string): string => text.replace(/\\?\|/g, "\\|");
  return [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}
