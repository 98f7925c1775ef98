import type { BodyFacts, Change } from "../../../src/sdk/builtin.js";

/** Go's `var _ Reader = (*File)(nil)` and Rust's `assert_impl_all!(File: Send)`. Each captures the type that is asked for. */
const STATIC_CHECK = /^\s*(?:(?:var\s+)?_\s+(?:\w+\.)?([A-Z]\w*)\s*=|(?:\w+::)?assert_impl_\w+!\((\w+))/;

/** Whether the change makes the compiler check a type that a test used. */
export async function staticChecksIn({ files }: Change): Promise<(test: BodyFacts) => boolean> {
  const types = new Set<string | undefined>();
  for (const file of files.filter(({ path }) => /\.(go|rs)$/.test(path))) {
    for (const { text } of await file.addedLines()) {
      const [, go, rust] = STATIC_CHECK.exec(text) ?? [];
      types.add(go ?? rust);
    }
  }
  return ({ words }) => words.some((word) => types.has(word));
}
