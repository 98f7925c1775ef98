import { stripVTControlCharacters } from "node:util";

/** Control characters but tab and line feed, and those that reorder or break a line unseen. */
const HIDDEN = /(?![\t\n])[\p{Cc}\u202A-\u202E\u2066-\u2069\u2028\u2029]/gu;

export function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Text with no terminal escapes, and with hidden characters spelled out. */
export function visible(text: string): string {
  const coloured = text.includes("\u001B") || text.includes("\u009B");
  return (coloured ? stripVTControlCharacters(text) : text).replace(/\r\n?/g, "\n").replace(HIDDEN, escaped);
}

/** Untrusted text for a terminal or a CI log, in which it cannot act as a workflow command either. */
export function plain(text: string): string {
  return visible(text)
    .replace(/##(?=(vso)?\[)/g, "## ")
    .replace(/^([^\S\n]*):(?=:)/gm, "$1: ");
}

export function oneLine(text: string): string {
  return text.trim().split(/\s+/).join(" ");
}
