import { expect, test } from "vitest";
import { truncate } from "../../src/mcp/truncate.js";

test.each(["", "a\n".repeat(2000), "a".repeat(50 * 1024)])("leaves text within the limits whole (%#)", (text) => {
  expect(truncate(text)).toBe(text);
});

test.each(["a\n".repeat(2001), "a".repeat(50 * 1024 + 1), `a${"😀".repeat(20_000)}`])(
  "cuts with a note (%#)",
  (text) => {
    const cut = truncate(text);
    const [kept = "", note] = cut.split("\n\n");
    expect(note).toContain(`The whole was ${Buffer.byteLength(text)} bytes`);
    expect(text.startsWith(Buffer.from(kept).toString())).toBe(true);
    expect(kept.length).toBeGreaterThan(3000);
    expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(50 * 1024);
    expect(cut.split("\n").length).toBeLessThanOrEqual(2000);
  },
);
