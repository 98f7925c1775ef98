import { clip, type Finding } from "../../../src/sdk/builtin.js";
import { sourceOf } from "./code.js";
import type { Document } from "./document.js";

/** Names texts from the change in a message: the first few, each in backticks. */
export type Quote = (...texts: readonly string[]) => string;

const MOST_SHOWN = 4;

export function quoter(redact: (text: string) => string): Quote {
  return (...texts) => {
    const shown = texts
      .slice(0, MOST_SHOWN)
      .map((text) => `\`${clip(redact(sourceOf(text)).replace(/[\s`]+/g, " "), 80)}\``);
    return shown.join(", ") + (texts.length > MOST_SHOWN ? ` and ${texts.length - MOST_SHOWN} more` : "");
  };
}

export function unreadable(path: string, { cause, line }: NonNullable<Document["fault"]>, quote: Quote): Finding {
  return {
    path,
    line,
    rule: "unreadable",
    message: `This file cannot be parsed: ${quote(cause)}. Correct that, so that it can be checked.`,
  };
}
