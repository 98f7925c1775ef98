import { type Fields, isFields } from "../model/fields.js";
import { splitLines } from "../model/text.js";
import { BrokenReport, uncoloured } from "./reading.js";

const NOTHING: Fields = Object.freeze({});

/** A value of another type reads as absent. Checking a schema would copy every result of a large report. */
export const objectOf = (value: unknown): Fields => (isFields(value) ? value : NOTHING);
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown): string | undefined =>
  typeof value === "string" && value !== "" ? value : undefined;

const OPENING = /^(\[\s*([{\]]|$)|\{\s*(["}]|$))/;

/** Every JSON document in an output, which may have a package manager's chatter around them. */
export function jsonDocuments(text: string): unknown[] {
  const whole = parsed(text);
  if (whole !== undefined) return [whole];
  const documents: unknown[] = [];
  const lines = splitLines(uncoloured(text));
  for (let first = 0; first < lines.length; first++) {
    const line = lines[first] as string;
    if (!OPENING.test(line)) continue;
    let last = first;
    let document = parsed(line);
    if (document === undefined) {
      while (last < lines.length && !/^[\]}]+\s*$/.test(lines[last] as string)) last++;
      document = parsed(lines.slice(first, last + 1).join("\n"));
    }
    if (document === undefined) throw new BrokenReport(`is cut off, or is not valid JSON from line ${first + 1} on`);
    documents.push(document);
    first = last;
  }
  if (documents.length === 0) throw new BrokenReport("holds no JSON");
  return documents;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
