import type { Parsed } from "./document.js";

/** Python's dialect, whose values continue on indented lines. The `ini` package reads npm's, which has none. */
export function parse(text: string): Parsed {
  const sections = new Map<string, Map<string, string>>();
  let section = new Map<string, string>();
  let open: { key: string; indent: number } | undefined;
  for (const line of text.split(/[\r\n]/)) {
    const content = line.replace(/(^|\s)[#;].*/, "").trim();
    if (content === "") continue;
    const indent = line.search(/\S/);
    if (open && indent > open.indent) {
      section.set(open.key, `${section.get(open.key)}\n${content}`.trimStart());
    } else if (content.startsWith("[") && content.includes("]")) {
      const name = content.slice(1, content.lastIndexOf("]")).trim();
      section = sections.get(name) ?? new Map();
      sections.set(name, section);
      open = undefined;
    } else {
      const [key = ""] = content.split(/[=:]/, 1);
      open = { key: key.trim().toLowerCase(), indent };
      section.set(open.key, content.slice(key.length + 1).trim());
    }
  }
  return { value: Object.fromEntries([...sections].map(([name, keys]) => [name, Object.fromEntries(keys)])) };
}
