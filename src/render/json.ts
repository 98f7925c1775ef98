import { escaped } from "./safe-text.js";

/** Characters that JSON may leave bare, but that a terminal or a CI log would act on. */
const ACTIVE = /[\u007F-\u009F\u202A-\u202E\u2066-\u2069\u2028\u2029]|#(?=#(vso)?\[)/g;

/** JSON that is safe to print. It parses to the same value. */
export function renderJson(value: unknown, indent = 2): string {
  return `${JSON.stringify(value, undefined, indent).replace(ACTIVE, escaped)}\n`;
}
