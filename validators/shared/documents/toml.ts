import { parse as parseToml, TomlError } from "smol-toml";
import { type Parsed, SyntaxFault } from "./document.js";

export function parse(text: string): Parsed {
  try {
    return { value: parseToml(text) };
  } catch (thrown) {
    throw thrown instanceof TomlError ? new SyntaxFault(thrown.message, thrown.line) : thrown;
  }
}
