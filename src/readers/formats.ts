import { BrokenReport, type Reader } from "./reading.js";

/** Each reader loads when first used, with its parser. */
const READERS = {
  sarif: async () => (await import("./sarif.js")).readSarif,
  checkstyle: async () => (await import("./checkstyle.js")).readCheckstyle,
  eslint: async () => (await import("./eslint.js")).readEslint,
  rdjson: async () => (await import("./rdjson.js")).readRdjson,
  rdjsonl: async () => (await import("./rdjson.js")).readRdjson,
  text: async () => (await import("./text.js")).readText,
  diff: async () => (await import("./diff.js")).readDiff,
  junit: async () => (await import("./junit.js")).readJunit,
  tap: async () => (await import("./tap.js")).readTap,
  lcov: async () => (await import("./lcov.js")).readLcov,
  cobertura: async () => (await import("./cobertura.js")).readCobertura,
};

type Format = keyof typeof READERS;

/** These have no other way to say that all is well. */
const SILENT_WHEN_CLEAN: readonly Format[] = ["text", "diff", "rdjsonl"];

/** The reader throws BrokenReport for a report that cannot be believed. */
export async function readerFor(format: Format): Promise<Reader> {
  const read = await READERS[format]();
  return (text, options) => {
    // What is left of UTF-16's byte-order mark. `text` and `diff` would find nothing in such a file, and pass.
    if (text.startsWith("\uFFFD\uFFFD")) throw new BrokenReport("is not UTF-8, but perhaps UTF-16");
    if (/\S/.test(text)) return read(text, options);
    if (SILENT_WHEN_CLEAN.includes(format)) return { diagnostics: [] };
    throw new BrokenReport("is empty");
  };
}
