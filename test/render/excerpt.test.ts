import { expect, test } from "vitest";
import { failureExcerpt } from "../../src/render/excerpt.js";

const noise = Array.from({ length: 300 }, (_, index) => `Error: expected ${index}\n    at handle (app.js:1:1)\n`).join(
  "",
);

test.each([
  "not ok 3 - adds",
  "--- FAIL: TestAdds (0.00s)",
  "  ● cart › adds",
  "✖ adds (2ms)",
  " FAIL  a.test.ts > adds",
])("errors that passing tests log do not crowd out %j", (verdict) => {
  const excerpt = failureExcerpt(`${noise}${verdict}\n  190 !== 180\n${noise}done\n`, 4000);
  expect(excerpt).toContain(`${verdict}\n  190 !== 180`);
  expect(excerpt).toMatch(/^Error: expected 0\n.*\ndone$/s);
  expect(excerpt.length).toBeLessThanOrEqual(4000);
});
